#include "Kernels/Common/Tiles/DenseProduct.h"
#include "Kernels/CPU/Core/Loops.h"

namespace sparse_mlir::kernels::cpu {
namespace {

struct Kernels final : CommonDenseProductKernels<Loops> {
  double cost(const ProductKind &kind) const override {
    // Writing a full matrix out takes as long as multiplying it by this many columns.
    constexpr double kWriting = 256, kSpeedup = 3;
    auto width = static_cast<double>(kind.shape.copies * kind.shape.features);
    return (1 + kWriting * (1 + kind.density()) / 2 / width) / kSpeedup / kind.density();
  }

  void writeOut(Stream &stream, const SelectionWord *words, int64_t count, Array values,
                void *matrix) const override {
    dispatch<FloatTypes>(values.dtype, [&]<class T>() {
      auto write = [=](int64_t index) {
        auto [bits, rank] = words[index];
        const T *from = values.as<T>() + rank;
        T *to = static_cast<T *>(matrix) + index * kWordBits;
        std::fill_n(to, kWordBits, T{});
        for (; bits != 0; bits &= bits - 1)
          to[lowestBit(bits)] = *from++;
      };
      Loops::forEach(stream, count, write, kWordBits);
    });
  }
};

[[maybe_unused]] const bool registered = kernelTable().add<Kernels>();

} // namespace
} // namespace sparse_mlir::kernels::cpu
