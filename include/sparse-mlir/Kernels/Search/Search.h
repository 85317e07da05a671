// Two ways to find neighbours. Both give the same graph, the one that the distance in
// `lib/Kernels/Common/Search/Distance.h` defines.
#pragma once

#include "sparse-mlir/Kernels/Search/Clouds.h"
#include "sparse-mlir/Support/FunctionRef.h"

namespace sparse_mlir::kernels {

struct SearchQuery {
  /// Of rank 0, or null in a search for the `k` nearest.
  Array radius;
  /// Below the size of the largest cloud, or with `loops` at most that.
  int32_t k;
  int32_t loops;
  Check badPoint;
  Check badRadius;
  /// What the memory limit can hold. A search stops once it has counted more, and keeps its
  /// scratch memory well below that.
  int64_t mostPairs;

  /// How many of the nearest a point has in a cloud of `size`.
  SPARSE_INLINE int32_t nearestIn(int32_t size) const {
    int32_t others = loops ? size : size - 1;
    return k < others ? k : others;
  }
};

enum class SearchOutcome : uint8_t {
  Done,
  TooManyPairs,
  /// A kernel has reported bad data, or a filter is of no use.
  Stopped,
};

/// Allocates the graph, with offsets. The kernel fills it.
using AllocateGraph = FunctionRef<PatternView(int64_t nnz)>;

/// Walks a tree, which spares most pairs where the points lie in few dimensions.
struct TreeSearchKernels : KernelFamily {
  static constexpr const char *kName = "tree search";

  /// Whether it pays to sort the points and give the tree levels. `pairs` is as in the census.
  virtual bool wantsLevels(const Clouds &clouds, int64_t pairs) const = 0;
  /// How many leaves and groups of boxes a search reads on average, by a few rows. Each of those
  /// stops at `mostSteps`. Waits for the device.
  virtual int64_t estimateSteps(Stream &stream, const Clouds &clouds, const SearchTree &tree,
                                const SearchQuery &query, int32_t mostSteps) const = 0;
  /// Fills the columns of a graph that has its offsets.
  virtual void findNearest(Stream &stream, const Clouds &clouds, const SearchTree &tree,
                           const SearchQuery &query, const PatternView &graph) const = 0;
  /// Waits for the device.
  virtual SearchOutcome findWithin(Stream &stream, const Clouds &clouds, const SearchTree &tree,
                                   const SearchQuery &query, AllocateGraph allocate) const = 0;
};

/// Bounds the distances of all pairs by a dense product in low precision, and measures only those
/// that the bounds leave open. It stops if they are so many that a tree would be quicker.
/// The points of each cloud must be in the user's order. Both kernels wait for the device.
struct FilterSearchKernels : KernelFamily {
  static constexpr const char *kName = "filter search";

  /// About how many pairs the filter takes in the time that a tree takes for one.
  virtual int advantage(int32_t dims) const = 0;
  /// Up to this size of cloud, the filter is done before a tree is built.
  virtual int64_t smallCloud() const = 0;
  virtual SearchOutcome findNearest(Stream &stream, const Clouds &clouds, const SearchQuery &query,
                                    int64_t pairs, const PatternView &graph) const = 0;
  virtual SearchOutcome findWithin(Stream &stream, const Clouds &clouds, const SearchQuery &query,
                                   int64_t pairs, AllocateGraph allocate) const = 0;
};

} // namespace sparse_mlir::kernels
