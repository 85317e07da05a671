#include "Kernels/CPU/Core/Loops.h"
#include "Kernels/Common/Tiles/StoredEntries.h"
#include "sparse-mlir/Kernels/Tiles/TileProducts.h"
#include "sparse-mlir/Support/Dispatch.h"

namespace sparse_mlir::kernels::cpu {
namespace {

struct Kernels final : DenseProductKernels {
  double cost(const ProductKind &kind) const override {
    // Writing a full matrix out takes as long as multiplying it by this many columns.
    constexpr double kWriting = 256, kSpeedup = 3;
    auto width = static_cast<double>(kind.shape.copies * kind.shape.features);
    return (1 + kWriting * (1 + kind.density()) / 2 / width) / kSpeedup / kind.density();
  }

  void recomputeNans(Stream &stream, const SpmmProblem &problem) const override {
    dispatch<FloatTypes>(problem.values.dtype,
                         [&]<class T>() { recomputeAllNans<Loops, T, 256>(stream, problem); });
  }
};

[[maybe_unused]] const bool registered = kernelTable().add<Kernels>();

} // namespace
} // namespace sparse_mlir::kernels::cpu
