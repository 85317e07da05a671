#include "Kernels/Common/Solve/Multigrid.h"

#include "Kernels/CUDA/Core/Loops.cuh"

#include <bit>

namespace sparse_mlir::kernels::cuda {
namespace {

/// `1 << laneBits` lanes sum a row.
template <class T>
__global__ void updateRows(const __grid_constant__ OwnRows matrix, const T *vector,
                           const __grid_constant__ VectorUpdate update, int laneBits) {
  int64_t row = threadIndex() >> laneBits;
  int lanes = 1 << laneBits, lane = threadIdx.x & (lanes - 1);
  const auto *offsets = static_cast<const int32_t *>(matrix.offsets.array.data);
  const auto *columns = static_cast<const int32_t *>(matrix.columns.array.data);
  const T *values = static_cast<const T *>(matrix.values.data);
  bool isWriter = row < matrix.size && lane == 0;
  // These loads are under way while the row is summed.
  auto own = [&](const void *array) {
    return array && isWriter ? static_cast<const T *>(array)[row] : T{};
  };
  T start = own(update.start), diagonal = own(update.diagonal), plus = own(update.plus), sum{};
  if (row < matrix.size)
#pragma unroll 4
    for (int32_t entry = offsets[row] + lane, end = offsets[row + 1]; entry < end; entry += lanes)
      sum = sum + values[entry] * vector[columns[entry]];
  sum = warpReduce(sum, [](T a, T b) { return a + b; }, lanes);
  if (!isWriter)
    return;
  T difference = update.plus ? plus - sum : sum;
  static_cast<T *>(update.result.data)[row] =
      start +
      (update.diagonal ? fromComplex<T>({update.weight, 0}) * diagonal * difference : difference);
}

struct Kernels final : CommonMultigridKernels<Loops, kWarpSize> {
  /// The coarse levels are bound by launches. SpMM reads fewer bytes, and shares out long rows.
  bool joinsProducts(Stream &stream, const OwnRows &matrix) const override {
    constexpr int64_t kMostEntries = 1 << 22, kMostForLane = 32;
    return matrix.nnz <= kMostEntries && matrix.columns.array.dtype == DType::I32 &&
           !hasLongerRow(stream, matrix, kMostForLane * lanesFor(matrix));
  }

  void updateByProduct(Stream &stream, const OwnRows &matrix, const void *vector,
                       const VectorUpdate &update) const override {
    int lanes = lanesFor(matrix);
    dispatch<SolvableTypes>(matrix.values.dtype, [&]<class T>() {
      launch(stream, updateRows<T>, threads(matrix.size * lanes), matrix,
             static_cast<const T *>(vector), update, std::countr_zero(unsigned(lanes)));
    });
  }

  static bool hasLongerRow(Stream &stream, OwnRows matrix, int64_t length) {
    return Loops::any(stream, matrix.size,
                      [=] SPARSE_DEVICE(int64_t row) { return matrix.lengthOf(row) > length; });
  }
};

[[maybe_unused]] const bool registered = kernelTable().add<Kernels>();

} // namespace
} // namespace sparse_mlir::kernels::cuda
