#include "Kernels/CUDA/Core/Launch.cuh"
#include "sparse-mlir/Kernels/Selection/Copy.h"
#include "sparse-mlir/Support/Dispatch.h"

namespace sparse_mlir::kernels::cuda {
namespace {

/// The units that a thread has in flight.
constexpr int kBatch = 4;

/// `Index` can count all units; 32 bits divide several times faster.
template <class Unit, class Index>
__global__ void __launch_bounds__(kBlockSize) copyUnits(StridedCopy copy, int64_t total) {
  auto width = static_cast<Index>(copy.width / sizeof(Unit));
  auto count = static_cast<Index>(copy.count);
  int64_t first = int64_t{blockIdx.x} * kBatch * kBlockSize + threadIdx.x;
  Unit units[kBatch];
  Unit *targets[kBatch];
#pragma unroll
  for (int k = 0; k < kBatch; ++k) {
    auto unit = static_cast<Index>(std::min(first + k * kBlockSize, total - 1));
    Index block = unit / width;
    Index outer = count == 1 ? block : block / count;
    auto at = [&](const StridedCopy::Side &side) {
      char *start = side.data + static_cast<int64_t>(outer) * side.outerStride +
                    static_cast<int64_t>(block - outer * count) * side.stride;
      return reinterpret_cast<Unit *>(start) + (unit - block * width);
    };
    units[k] = *at(copy.from);
    targets[k] = at(copy.to);
  }
#pragma unroll
  for (int k = 0; k < kBatch; ++k)
    if (first + k * kBlockSize < total)
      *targets[k] = units[k];
}

struct Kernels final : CopyKernels {
  void copy(Stream &stream, int64_t outer, std::span<const StridedCopy> copies) const override {
    for (const StridedCopy &copy : copies)
      dispatchSize(copy.unitBytes(), [&]<class Unit>() {
        int64_t total = outer * copy.count * (copy.width / static_cast<int64_t>(sizeof(Unit)));
        launch(stream, total <= UINT_MAX ? copyUnits<Unit, uint32_t> : copyUnits<Unit, uint64_t>,
               threads(ceilDiv(total, kBatch)), copy, total);
      });
  }
};

[[maybe_unused]] const bool registered = kernelTable().add<Kernels>();

} // namespace
} // namespace sparse_mlir::kernels::cuda
