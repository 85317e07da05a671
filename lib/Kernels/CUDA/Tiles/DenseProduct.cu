#include "Kernels/CUDA/Core/Loops.cuh"
#include "Kernels/CUDA/Matmul/FastDoubles.cuh"
#include "Kernels/Common/Tiles/DenseProduct.h"
#include "TileKernels.cuh"

namespace sparse_mlir::kernels::cuda {
namespace {

template <class T>
__global__ void writePacks(const SelectionWord *words, int64_t packs, const T *values, T *matrix) {
  if (threadIndex() >= packs)
    return;
  uint64_t first = threadIndex() * kPackWidth<T>;
  SelectionWord word = words[first / kWordBits];
  storePack(matrix + first, spreadPack(word.bits, first % kWordBits, values + word.rank, 1));
}

struct Kernels final : CommonDenseProductKernels<Loops> {
  double cost(const ProductKind &kind) const override {
    if (kind.dtype == DType::F64)
      return INFINITY;
    auto bytes = static_cast<double>(sizeOf(kind.dtype));
    // The tensor cores of other GPUs are not as far ahead of their memory.
    double onTensorCores = 0.00125 * bytes * (hasFastDoubles() ? 1 : 4);
    double denseTerm = isHalf(kind.dtype) || kind.allowsTf32 ? onTensorCores : 0.04;
    auto width = static_cast<double>(kind.shape.copies * kind.shape.features);
    return costOfWrittenOut(kind, bytes, kind.positions() * width * denseTerm);
  }

  void writeOut(Stream &stream, const SelectionWord *words, int64_t count, Array values,
                void *matrix) const override {
    dispatch<TileTypes>(values.dtype, [&]<class T>() {
      int64_t packs = count * kWordBits / kPackWidth<T>;
      launch(stream, writePacks<T>, threads(packs), words, packs, values.as<T>(),
             static_cast<T *>(matrix));
    });
  }
};

[[maybe_unused]] const bool registered = kernelTable().add<Kernels>();

} // namespace
} // namespace sparse_mlir::kernels::cuda
