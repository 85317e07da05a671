#include "Kernels/CUDA/Core/Loops.cuh"
#include "Kernels/CUDA/Matmul/FastDoubles.cuh"
#include "Kernels/Common/Tiles/StoredEntries.h"
#include "sparse-mlir/Kernels/Tiles/TileProducts.h"
#include "sparse-mlir/Support/Dispatch.h"

namespace sparse_mlir::kernels::cuda {
namespace {

struct Kernels final : DenseProductKernels {
  /// From times in picoseconds, as an H100 has them.
  double cost(const ProductKind &kind) const override {
    constexpr double kLaunches = 20e6, kScatteredEntry = 4, kByte = 0.4;
    if (kind.dtype == DType::F64)
      return INFINITY;
    auto bytes = static_cast<double>(sizeOf(kind.dtype));
    double sparseTerm = 0.1 * bytes;
    // The tensor cores of other GPUs are not as far ahead of their memory.
    double onTensorCores = 0.0015 * bytes * (hasFastDoubles() ? 1 : 4);
    double denseTerm = isHalf(kind.dtype) || kind.allowsTf32 ? onTensorCores : 0.04;
    auto width = static_cast<double>(kind.shape.copies * kind.shape.features);
    auto entries = static_cast<double>(kind.nnz);
    double dense = kLaunches + entries * kScatteredEntry +
                   kind.positions() * (2 * bytes * kByte + width * denseTerm);
    return dense / (entries * width * sparseTerm);
  }

  void recomputeNans(Stream &stream, const SpmmProblem &problem) const override {
    dispatch<TypeList<Half, BFloat16, float>>(problem.values.dtype, [&]<class T>() {
      recomputeAllNans<Loops, T, kPackWidth<T>>(stream, problem);
    });
  }
};

[[maybe_unused]] const bool registered = kernelTable().add<Kernels>();

} // namespace
} // namespace sparse_mlir::kernels::cuda
