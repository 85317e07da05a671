// The way out for a row of attention whose sums are not finite. On tiles an absent entry has the
// weight 0, which an Inf turns into NaN, and the gradient of a score may overflow `f16`. So a warp
// computes such a row again from its stored entries, in `f32`.
#pragma once

#include "Kernels/Common/Tiles/TilePass.h"
#include "TileKernels.cuh"

namespace sparse_mlir::kernels::cuda {

constexpr int kWidestHead = 128;

/// What one block of a sweep takes.
struct StripTask {
  int64_t copy, head, firstTile, endTile;
  Strip strip;
  /// As in `TilePass`.
  int64_t ownPlace, otherPlace;
};

/// A dense row, spread over a warp.
template <class T>
struct WarpRow {
  static constexpr int kEach = kWidestHead / kWarpSize;

  /// Zeros if `matrix` is null.
  __device__ WarpRow(const T *matrix, int64_t place, int64_t features) {
    for (int index = 0, feature = laneNumber(); index < kEach; ++index, feature += kWarpSize)
      values[index] = matrix && feature < features ? widen(matrix[place * features + feature]) : 0;
  }

  __device__ float dot(const WarpRow &other) const {
    float sum = 0;
    for (int index = 0; index < kEach; ++index)
      sum = fmaf(values[index], other.values[index], sum);
    return warpReduce(sum, Sum());
  }

  float values[kEach];
};

/// The weighted sum of such rows, for a result that may be null.
template <class T>
class WarpRowSum {
public:
  __device__ WarpRowSum(void *matrix, int64_t place, int64_t features)
      : to_(static_cast<T *>(matrix) + place * features), features_(matrix ? features : 0) {}

  __device__ void add(float weight, const WarpRow<T> &row) {
    for (int index = 0; index < WarpRow<T>::kEach; ++index)
      totals_[index].add(weight * row.values[index]);
  }

  /// Whether further terms could change this lane's part.
  __device__ bool isOpen() const {
    bool isOpen = false;
    for (int index = 0; index < WarpRow<T>::kEach; ++index)
      isOpen |= laneNumber() + index * kWarpSize < features_ && !isnan(totals_[index].value());
    return isOpen;
  }

  __device__ void store() const {
    for (int index = 0; index < WarpRow<T>::kEach; ++index)
      if (int feature = laneNumber() + index * kWarpSize; feature < features_)
        to_[feature] = narrow<T>(totals_[index].value());
  }

private:
  T *to_;
  int64_t features_;
  Total<float> totals_[WarpRow<T>::kEach] = {};
};

/// The whole warp calls it. In a forward sweep the row's normalizer has been stored.
template <class T>
__device__ __noinline__ void recomputeRow(const TilePass<T> &pass, StripTask task, int row) {
  const AttentionProblem &problem = pass.problem;
  bool isForward = pass.kind == SweepKind::Forward, byKeys = pass.kind == SweepKind::ByKeys;
  int64_t own = task.ownPlace + row * problem.heads;
  WarpRow<T> ownFactors(pass.own.factors, own, problem.keyFeatures);
  WarpRow<T> ownPayloads(pass.own.payloads, own, problem.valueFeatures);
  WarpRowSum<T> ofFactors(pass.factorGradient, own, problem.keyFeatures);
  WarpRowSum<T> ofPayloads(isForward ? problem.result : pass.valueGradient, own,
                           problem.valueFeatures);
  for (int64_t number = task.firstTile;
       number < task.endTile && warpAny(ofFactors.isOpen() || ofPayloads.isOpen()); ++number) {
    const DenseTile tile = pass.tiles.tiles[number];
    for (uint64_t bits = pass.tiles.mask(tile, row); bits != 0; bits &= bits - 1) {
      int place = lowestBit(bits);
      int64_t other = task.otherPlace + pass.tiles.column(number, tile, place) * problem.heads;
      int64_t query = byKeys ? other : own;
      int64_t entry = pass.entryAt(task.copy, task.strip, number, row, place);
      WarpRow<T> factors(pass.other.factors, other, problem.keyFeatures);
      WarpRow<T> payloads(pass.other.payloads, other, problem.valueFeatures);
      float score = ownFactors.dot(factors) * pass.factor;
      if (problem.keyBias)
        score += pass.keyBias(byKeys ? own : other);
      if (problem.bias)
        score += pass.bias(entry, task.head);
      auto [largest, inverseSum] =
          static_cast<const Normalizer<float> *>(problem.normalizers)[query];
      // The largest score was rounded in another way, so this one may be above it.
      float weight = expf(score - largest > 0 ? 0 : score - largest) * inverseSum;
      float kept = pass.isDropping() ? pass.kept(entry, task.head) : 1;
      ofPayloads.add(weight * kept, payloads);
      if (!isForward)
        ofFactors.add(weight * (ownPayloads.dot(payloads) * kept - pass.summary(query).delta) *
                          pass.factor,
                      factors);
    }
  }
  ofFactors.store();
  ofPayloads.store();
}

} // namespace sparse_mlir::kernels::cuda
