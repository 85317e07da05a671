// Multiplies in `f64`, as `TallGemm.cu` does. A warp sums one square of the result over a part of
// the depth, and reads both operands straight into registers. Adjacent warps read the same rows.
#include "DeepGemm.h"

#include "FastDoubles.cuh"
#include "Kernels/CUDA/Core/Launch.cuh"
#include "Kernels/CUDA/Core/Loads.cuh"
#include "Kernels/CUDA/Reduction/Partials.h"

namespace sparse_mlir::kernels::cuda {
namespace {

constexpr int kWarps = 16;
constexpr int kRun = kPackWidth<float>, kBytes = sizeof(float);
/// A step is as deep as one `mma`. Each of its rows is read by eight lanes, with a pack each.
constexpr int kStepDepth = 4, kSide = 8 * kRun;
/// So many steps are being loaded at any time.
constexpr int kAhead = 3;

/// Writes `[parts, rows, columns]`.
__global__ void __launch_bounds__(kWarps *kWarpSize, 1)
    multiplyDeepParts(const __grid_constant__ GemmProblem problem, int partDepth, float *parts) {
  const int rows = problem.rows, columns = problem.columns;
  int rest = static_cast<int>(threadIndex() / kWarpSize);
  const int left = takeDigit(rest, static_cast<int>(ceilDiv(columns, kSide))) * kSide;
  const int top = takeDigit(rest, static_cast<int>(ceilDiv(rows, kSide))) * kSide;
  if (int64_t{rest} * partDepth >= problem.depth)
    return;
  const int begin = rest * partDepth;
  const int end = min(begin + partDepth, static_cast<int>(problem.depth));
  const int ownDepth = laneNumber() % kStepDepth, ownFirst = laneNumber() / kStepDepth * kRun;
  // Past the side, a lane reads what exists, and its sums are not stored.
  const float *lhs =
      static_cast<const float *>(problem.lhs.data) + min(top + ownFirst, rows - kRun);
  const float *rhs =
      static_cast<const float *>(problem.rhs.data) + min(left + ownFirst, columns - kRun);

  Pack<float> lhsAhead[kAhead], rhsAhead[kAhead];
  int storedAhead[kAhead] = {};
  auto findRow = [&](int depth) { return storedRow(problem.lhsRows, min(depth, end - 1)); };
  auto load = [&](int slot, int depth) {
    lhsAhead[slot] = rhsAhead[slot] = {};
    if (depth < end) {
      lhsAhead[slot] = loadPackReadOnly<kRun>(rowAddress(lhs, storedAhead[slot], rows * kBytes));
      rhsAhead[slot] = loadPackReadOnly<kRun>(rowAddress(rhs, depth, columns * kBytes));
    }
    storedAhead[slot] = findRow(depth + kAhead * kStepDepth);
  };
#pragma unroll
  for (int slot = 0; slot < kAhead; ++slot) {
    storedAhead[slot] = findRow(begin + slot * kStepDepth + ownDepth);
    load(slot, begin + slot * kStepDepth + ownDepth);
  }

  double sums[kRun / 2][kRun][4] = {};
#pragma unroll 1
  for (int first = begin; first < end; first += kAhead * kStepDepth) {
    // Half the lanes prefetch later rows of each operand, unless those are gathered.
    if (int depth = first + 3 * kAhead * kStepDepth + laneNumber() % 16; depth < end)
      prefetchToL2(laneNumber() < 16 && !problem.lhsRows.data
                       ? rowAddress(lhs, depth, rows * kBytes)
                       : rowAddress(rhs, depth, columns * kBytes));
#pragma unroll
    for (int slot = 0; slot < kAhead; ++slot) {
      addOuterProducts(lhsAhead[slot], rhsAhead[slot], sums);
      load(slot, first + (kAhead + slot) * kStepDepth + ownDepth);
    }
  }

#pragma unroll
  for (int k = 0; k < kRun; ++k)
#pragma unroll
    for (int half = 0; half < 2; ++half) {
      int row = top + ownFirst + k, column = left + (2 * ownDepth + half) * kRun;
      Pack<float> result;
#pragma unroll
      for (int across = 0; across < kRun; ++across)
        result[across] = static_cast<float>(sums[k / 2][across][k % 2 * 2 + half]);
      if (row < rows && column < columns)
        storePack(parts + (int64_t{rest} * rows + row) * columns + column, result);
    }
}

bool isOfWholeRows(const void *data, int64_t stride, int64_t width) {
  return isAligned(data) && stride == width && width % kRun == 0 && width >= kSide / 2;
}

} // namespace

bool isDeep(const GemmProblem &problem) {
  constexpr int64_t kLeastDepth = 1 << 9, kMostDepth = 1 << 30, kMostElements = 1 << 16;
  return problem.result.dtype == DType::F32 && !problem.allowsTf32 && problem.batch == 1 &&
         !problem.addend && problem.depth >= kLeastDepth && problem.depth <= kMostDepth &&
         problem.rows * problem.columns <= kMostElements && problem.lhs.rowStride == 1 &&
         problem.rhs.columnStride == 1 &&
         isOfWholeRows(problem.lhs.data, problem.lhs.columnStride, problem.rows) &&
         isOfWholeRows(problem.rhs.data, problem.rhs.rowStride, problem.columns) &&
         hasFastDoubles();
}

void multiplyDeep(Stream &stream, const GemmProblem &problem) {
  // The parts fix the order of the sums, so their number must not depend on the actual GPU. One
  // wave fills the largest; a long product takes several, to keep a smaller GPU busy as well.
  constexpr int64_t kWave = int64_t{132} * kWarps, kShortestPart = 48, kLongPart = 1 << 12;
  int64_t squares = ceilDiv(problem.rows, kSide) * ceilDiv(problem.columns, kSide);
  int64_t waves = std::clamp<int64_t>(problem.depth * squares / (kWave * kLongPart), 1, 6);
  int64_t partDepth = std::max(
      roundUp(ceilDiv(problem.depth, waves * kWave / squares), kAhead * kStepDepth), kShortestPart);
  int64_t count = ceilDiv(problem.depth, partDepth), elements = problem.rows * problem.columns;
  float *parts = stream.scratch<float>(count * elements);
  launch(stream, multiplyDeepParts, threads(count * squares * kWarpSize, kWarps * kWarpSize),
         problem, partDepth, parts);
  reduce(stream, Reduction::Sum, {{parts, DType::F32}, {count, elements}},
         {problem.result, {1, elements}});
}

} // namespace sparse_mlir::kernels::cuda
