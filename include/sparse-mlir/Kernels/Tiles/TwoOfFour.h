// Some tensor cores skip half of a matrix, if it stores at most two of every four columns of a row.
// Weights are often pruned that way, and any scattered pattern nearly is. A third or fourth entry
// among four columns is a *surplus*, which is added by itself.
#pragma once

#include "sparse-mlir/Kernels/Tiles/TileProducts.h"

namespace sparse_mlir::kernels {

struct SurplusCounts {
  int32_t entries;
  int32_t mostInRow;
};

struct SurplusEntry {
  int32_t entry;
  int32_t row;
  int32_t column;
};

struct Surplus {
  SurplusCounts counts;
  /// `[rows + 1]`.
  int32_t *offsets;
  SurplusEntry *entries;
};

struct TwoOfFourPlan {
  /// From `DenseProductKernels::selectEntries`.
  const SelectionWord *stored;
  Surplus surplus;
  /// See `ProductKind`.
  int64_t members;
  /// Which two of each four columns are taken, as the device wants to be told.
  uint32_t *places;
};

struct TwoOfFourPlanKernels : KernelFamily {
  static constexpr const char *kName = "two of four plan";

  /// Fills `Surplus::offsets`. Waits for the device.
  virtual SurplusCounts countSurplus(Stream &stream, const PatternView &pattern,
                                     const SelectionWord *stored, int32_t *offsets) const = 0;
  virtual int64_t wordsOfPlaces(const PatternView &pattern, int64_t members) const = 0;
  /// Fills the places, and the entries of the surplus.
  virtual void fill(Stream &stream, const PatternView &pattern,
                    const TwoOfFourPlan &plan) const = 0;
};

/// For sums with one head.
struct TwoOfFourKernels : KernelFamily {
  static constexpr const char *kName = "two of four";

  /// Its time over that of the kernel for rows; infinite if it does not take the problem.
  virtual double cost(const ProductKind &kind, SurplusCounts surplus) const = 0;
  virtual void multiply(Stream &stream, const SpmmProblem &problem,
                        const TwoOfFourPlan &plan) const = 0;
};

} // namespace sparse_mlir::kernels
