// What the product by two of four reads, beside the dense operand.
#pragma once

#include "Kernels/CUDA/Core/GroupProduct.cuh"
#include "sparse-mlir/Kernels/Tiles/TwoOfFour.h"

namespace sparse_mlir::kernels::cuda::two_of_four {

/// A strip has the rows of two warpgroups.
constexpr int kStripRows = 2 * kGroupRows, kStripThreads = 2 * kGroupThreads;
/// A step multiplies this many columns of a strip.
constexpr int kStepColumns = kWordBits;
/// Each needs a register of its own, so the steps come in whole sets of so many.
constexpr int kStepsInFlight = 2;

inline int stepsFor(int64_t columnCount) {
  return static_cast<int>(roundUp(ceilDiv(columnCount, kStepColumns), kStepsInFlight));
}

inline Strips stripsFor(const PatternView &pattern, int64_t members) {
  return {members, pattern.rowCount / members, pattern.columnCount, kStripRows};
}

/// `TwoOfFourPlan::places` is `[strips, steps]` of these.
struct alignas(16) StepPlaces {
  unsigned ofThreads[kStripThreads];
};

/// `[rows, columns]`: two values for every four columns of the pattern.
struct KeptValues {
  const void *data;
  int64_t columns;
};
KeptValues keepValues(Stream &stream, const SpmmProblem &problem, const TwoOfFourPlan &plan);

/// Where the sums of a row's surplus are, by the first of its entries.
struct SurplusSums {
  __device__ float *of(int64_t copy, int64_t first) const {
    return data + (copy * surplus.counts.entries + first) * features;
  }

  Surplus surplus;
  int64_t features;
  float *data;
};

SurplusSums addSurplus(Stream &stream, const SpmmProblem &problem, const Surplus &surplus);

} // namespace sparse_mlir::kernels::cuda::two_of_four
