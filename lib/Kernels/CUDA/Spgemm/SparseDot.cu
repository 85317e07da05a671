// Dot products of sparse rows, each by a few lanes.
#include "Kernels/CUDA/Core/Launch.cuh"
#include "Kernels/Common/Spgemm/Spgemm.h"

namespace sparse_mlir::kernels::cuda {
namespace {

constexpr int kLanes = 8;

template <class T, class Index>
__global__ void multiplyRows(CompressedRows<Index> lhs, CompressedRows<Index> rhs,
                             const Index *rows, const Index *columns, int64_t nnz,
                             ProductValues values) {
  int64_t element = threadIndex() / kLanes;
  int lane = threadIdx.x % kLanes;
  bool isActive = element < values.heads * nnz;
  Accumulator<T> sum{};
  if (isActive) {
    int64_t head = element < nnz ? 0 : element / nnz;
    int64_t entry = element - head * nnz;
    const SparseRow<T, Index> a(lhs, values.lhs, head, rows[entry]);
    const SparseRow<T, Index> b(rhs, values.rhs, head, columns[entry]);
    sum = isLongDot(a, b) ? dotBySearch<true>(a, b, lane, kLanes)
                          : dotBySearch<false>(a, b, lane, kLanes);
  }
  sum = warpReduce(sum, [](auto a, auto b) -> Accumulator<T> { return a + b; }, kLanes);
  if (isActive && lane == 0)
    static_cast<T *>(values.result.data)[element] = narrow<T>(sum);
}

struct Kernels final : SparseDotKernels {
  void multiply(Stream &stream, const ProductPatterns &patterns,
                const ProductValues &values) const override {
    const PatternView &mask = patterns.result;
    dispatchProduct(patterns, values, [&]<class T, class Index>() {
      launch(stream, multiplyRows<T, Index>, threads(values.heads * mask.nnz * kLanes),
             CompressedRows<Index>(patterns.lhs), CompressedRows<Index>(patterns.rhs),
             mask.rows.as<Index>(), mask.columns.as<Index>(), mask.nnz, values);
    });
  }
};

[[maybe_unused]] const bool registered = kernelTable().add<Kernels>();

} // namespace
} // namespace sparse_mlir::kernels::cuda
