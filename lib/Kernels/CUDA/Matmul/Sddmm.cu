// A group of lanes takes as many entries as it has lanes. All its lanes work on each dot product,
// and one exchange at the end leaves each lane with the sum for its own entry.
#include "sparse-mlir/Kernels/Matmul/Sddmm.h"

#include "Kernels/Common/Core/Summation.h"
#include "PaddedRows.h"
#include "SddmmPieces.cuh"
#include "sparse-mlir/Support/Dispatch.h"

#include <bit>

namespace sparse_mlir::kernels::cuda {
namespace {

constexpr int kLeastResidentBlocks = 3;

template <int Width, class T, int Lanes, class Index>
__device__ __forceinline__ void
addProducts(Accumulator<T> (&sums)[Lanes], const T *lhs, const Index (&rows)[Lanes], const T *rhs,
            const Index (&columns)[Lanes], Index rowBytes, LaneMask busyLanes) {
  LoadedPack<T, Width> gathered[Lanes];
  LoadedPack<T, Width> row = loadFactors<Width>(rowAddress(lhs, rows[0], rowBytes));
#pragma unroll
  for (int k = 0; k < Lanes; ++k)
    gathered[k] = loadFactors<Width>(rowAddress(rhs, columns[k], rowBytes));
  // Without this barrier the compiler saves registers by finishing each gather before the next.
  warpSync(busyLanes);
#pragma unroll
  for (int k = 0; k < Lanes; ++k) {
    if (k > 0 && rows[k] != rows[k - 1])
      row = loadFactors<Width>(rowAddress(lhs, rows[k], rowBytes));
#pragma unroll
    for (int lane = 0; lane < Width; ++lane)
      sums[k] = sums[k] + row[lane] * gathered[k][lane];
  }
}

/// Neighbouring blocks take the heads of the same entries. `Index` holds any row of an operand.
/// Unless `kIsLong`, a lane has at most a run of products for each entry.
template <class T, int Width, int Lanes, class Index, bool kIsLong = false>
__global__ void __launch_bounds__(kBlockSize, kLeastResidentBlocks)
    multiplyRows(const __grid_constant__ SddmmProblem problem) {
  using A = Accumulator<T>;
  const PatternView &pattern = problem.pattern;
  auto heads = static_cast<unsigned>(problem.shape.heads);
  auto features = static_cast<Index>(problem.shape.features);
  auto width = static_cast<Index>(problem.shape.width());
  unsigned head = blockIdx.x % heads;
  int64_t entry = int64_t{blockIdx.x / heads} * kBlockSize + threadIdx.x;

  // Lanes past the end repeat the last entry, for they have to take part in the exchanges.
  auto ownRow = static_cast<Index>(IndexArray{pattern.rows}[min(entry, pattern.nnz - 1)]);
  auto ownColumn = static_cast<Index>(IndexArray{pattern.columns}[min(entry, pattern.nnz - 1)] +
                                      problem.rhs.firstRowFor(ownRow));
  Index rows[Lanes];
  Index columns[Lanes];
#pragma unroll
  for (int k = 0; k < Lanes; ++k) {
    rows[k] = shuffleFrom(ownRow, k, Lanes);
    columns[k] = shuffleFrom(ownColumn, k, Lanes);
  }

  A sums[Lanes] = {};
  Total<A, kIsLong> total{};
  int steps = 0;
  const T *lhs = static_cast<const T *>(problem.lhs) + head * features;
  const T *rhs = static_cast<const T *>(problem.rhs.data) + head * features;
  for (int64_t copy = 0; copy < problem.shape.copies; ++copy) {
#pragma unroll 1
    for (Index first = 0; first < features; first += Lanes * Width) {
      Index feature = first + threadIdx.x % Lanes * Width;
      LaneMask busy = warpBallot(feature < features);
      if (feature < features)
        addProducts<Width>(sums, lhs + feature, rows, rhs + feature, columns,
                           static_cast<Index>(width * sizeof(T)), busy);
      if (kIsLong && ++steps == kLongestRun / Width) {
        total.add(transposeAndSum(sums));
        steps = 0;
#pragma unroll
        for (A &sum : sums)
          sum = {};
      }
    }
    lhs += pattern.rowCount * width;
    rhs += problem.rhs.rowCount * width;
  }
  total.add(transposeAndSum(sums));
  if (entry < pattern.nnz)
    static_cast<T *>(problem.result.data)[entry * heads + head] = narrow<T>(total.value());
}

template <class T, int Width>
auto tunedKernel(int64_t copies, int64_t features) {
  // For each copy a lane takes two packs, or at most a quarter of them.
  if (copies * std::max<int64_t>(ceilDiv(features, 4 * Width), 2) * Width > kLongestRun)
    return multiplyRows<T, Width, kLineLanes, int32_t, true>;
  if (features <= 2 * Width)
    return multiplyRows<T, Width, 1, int32_t>;
  // Wide groups read whole cache lines, unless they would leave many lanes idle.
  int64_t packs = features / Width;
  return roundUp(packs, 4) < roundUp(packs, kLineLanes) && packs < 3 * kLineLanes
             ? multiplyRows<T, Width, 4, int32_t>
             : multiplyRows<T, Width, kLineLanes, int32_t>;
}

template <class T>
auto kernelFor(const SddmmProblem &problem) {
  auto [copies, heads, features] = problem.shape;
  if constexpr (kIsFloat<T>) {
    if (std::max({problem.pattern.rowCount, problem.rhs.rowCount, heads * features}) <
        INT_MAX / 16) {
      if (features % kPackWidth<T> == 0)
        return tunedKernel<T, kPackWidth<T>>(copies, features);
      if constexpr (kIsHalf<T>)
        if (features % 4 == 0)
          return tunedKernel<T, 4>(copies, features);
      return tunedKernel<T, 1>(copies, features);
    }
  }
  return multiplyRows<T, 1, 4, int64_t, true>;
}

int64_t paddedFeaturesOf(const SddmmProblem &problem) {
  return paddedFeatures(problem.result.dtype, problem.shape.features,
                        problem.pattern.rowCount + problem.rhs.rowCount, problem.pattern.nnz);
}

SddmmProblem withPaddedOperands(Stream &stream, SddmmProblem problem) {
  RowShape &shape = problem.shape;
  int64_t padded = paddedFeaturesOf(problem);
  auto pad = [&](const void *data, int64_t rows) {
    return padRows(stream, problem.result.dtype, data, shape.copies * rows * shape.heads,
                   shape.features, padded);
  };
  if (padded != shape.features) {
    problem.lhs = pad(problem.lhs, problem.pattern.rowCount);
    problem.rhs.data = pad(problem.rhs.data, problem.rhs.rowCount);
    shape.features = padded;
  }
  return problem;
}

template <class T>
void launchAlongPieces(Stream &stream, const SddmmProblem &problem) {
  uint64_t packs = problem.shape.features / kPackWidth<T>;
  bool takesTwo = packs > kLineLanes;
  auto lanes = static_cast<int64_t>(takesTwo ? std::bit_ceil(packs) / 2 : kLineLanes);
  LaunchShape shape = blocks(ceilDiv(problem.pieces.count, kBlockSize / lanes));
  shape.grid.y = problem.shape.heads;
  shape.block = dim3(lanes, kBlockSize / lanes);
  launch(stream, takesTwo ? multiplyAlongPieces<T, 2> : multiplyAlongPieces<T, 1>, shape, problem);
}

struct Kernels final : SddmmKernels {
  bool needsPieces(const SddmmProblem &problem) const override {
    // A smaller pattern has too few pieces to fill the device, and a short row shares little.
    constexpr int64_t kFewestEntries = 1 << 20;
    constexpr int64_t kFewestPerRow = 6;
    constexpr int64_t kMostHeads = 1 << 10;
    constexpr int64_t kPackBytes = kPackWidth<std::byte>;
    const PatternView &pattern = problem.pattern;
    int64_t bytes = paddedFeaturesOf(problem) * sizeOf(problem.result.dtype);
    // Half types would widen a row again for each entry, which costs more than idle lanes do.
    int64_t fewestPacks = kLineLanes / 2 + (isHalf(problem.result.dtype) ? 0 : 1);
    return isFloat(problem.result.dtype) && pattern.indexType() == DType::I32 &&
           pattern.nnz >= kFewestEntries && pattern.nnz / kFewestPerRow >= pattern.rowCount &&
           problem.shape.copies == 1 && problem.rhs.rowsPerMember == 0 &&
           problem.shape.heads <= kMostHeads && bytes % kPackBytes == 0 &&
           bytes / kPackBytes >= fewestPacks && bytes / kPackBytes <= 2 * kWarpSize &&
           GatherPipeline::reaches(pattern.columnCount, problem.shape.heads * bytes);
  }

  void multiply(Stream &stream, const SddmmProblem &given) const override {
    SddmmProblem problem = withPaddedOperands(stream, given);
    if (problem.pieces.pieces)
      return dispatch<FloatTypes>(problem.result.dtype,
                                  [&]<class T>() { launchAlongPieces<T>(stream, problem); });
    dispatch(problem.result.dtype, [&]<class T>() {
      launch(stream, kernelFor<T>(problem),
             blocks(ceilDiv(problem.pattern.nnz, kBlockSize) * problem.shape.heads), problem);
    });
  }
};

[[maybe_unused]] const bool registered = kernelTable().add<Kernels>();

} // namespace
} // namespace sparse_mlir::kernels::cuda
