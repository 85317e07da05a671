// Points in the order in which a search reads them, and a tree over them.
#pragma once

#include "sparse-mlir/Kernels/Core/IndexArray.h"
#include "sparse-mlir/Kernels/Core/Indices.h"

namespace sparse_mlir::kernels {

struct PlaceRange {
  int32_t begin;
  int32_t end;

  SPARSE_INLINE int32_t size() const { return end - begin; }
};

/// Points in an order that keeps each cloud together. A *place* is a position in that order.
struct Clouds {
  /// `[count, dims]` of a float type, as the user gave them.
  Array coordinates;
  int32_t count;
  int32_t dims;
  /// The point at each place. Null for 0, 1, 2, ...
  const int32_t *order;
  /// For each place, those of its cloud. Null if there is one cloud.
  const PlaceRange *ranges;
  /// The size of the largest cloud.
  int32_t largest;

  SPARSE_INLINE int32_t pointAt(int32_t place) const { return order ? order[place] : place; }
  SPARSE_INLINE PlaceRange cloudAt(int32_t place) const {
    return ranges ? ranges[place] : PlaceRange{0, count};
  }
};

struct CloudCensus {
  /// Unless the batch ascends, only `numberBits` means anything.
  int32_t isUnsorted;
  int32_t hasNegative;
  /// How many bits the clouds' numbers use.
  int32_t numberBits;
  int32_t largest;
  /// The sum of the squares of the clouds' sizes.
  int64_t pairs;
  /// The entries of the graph of nearest neighbours.
  int64_t nearestPairs;
};

/// How many places a leaf has, and how many children any other node.
constexpr int kFanOutBits = 5, kFanOut = 1 << kFanOutBits;

/// A balanced k-d tree, stored so that vector lanes or a warp take a node's children in one step.
/// Level 0 has the leaves, and node `i` of level `l` covers the places from `i << spanBits(l)`. So
/// the shape follows from the count alone, however the points lie. Each array is padded to whole
/// groups of `kFanOut` with copies of its last member.
struct SearchTree {
  static constexpr int kMostLevels = 6;
  SPARSE_INLINE static constexpr int spanBits(int level) { return (level + 1) * kFanOutBits; }

  /// `[leaves, dims, kFanOut]`.
  double *coordinates;
  /// The point at each place.
  int32_t *points;
  /// The last has one group. With none there are only points, and a search reads whole clouds.
  int32_t levelCount;
  /// `[groups, dims, 2, kFanOut]`: the low and the high end of each node's box.
  double *boxes[kMostLevels];
  /// The lowest point of each node, by which a search skips those that could only tie and lose.
  int32_t *lowest[kMostLevels];
};

struct CloudKernels : KernelFamily {
  static constexpr const char *kName = "cloud";

  /// Fills `ranges` if the batch ascends. Waits for the device.
  virtual CloudCensus findClouds(Stream &stream, Array batch, int32_t count, int32_t k, bool loops,
                                 PlaceRange *ranges, Check negative) const = 0;
  /// A stable sort. `sorted` is of `i64`.
  virtual void sortBatch(Stream &stream, Array batch, int32_t count, int bits, int32_t *order,
                         Array sorted) const = 0;
  /// Fills the offsets of the graph of nearest neighbours.
  virtual void countNearest(Stream &stream, const Clouds &clouds, int32_t k, bool loops,
                            const PatternView &graph) const = 0;

  /// Fills the tree in the order of `clouds`. NaN and Inf are reported, and read as 0.
  virtual void fillTree(Stream &stream, const Clouds &clouds, const SearchTree &tree,
                        Check badPoint) const = 0;
  /// Writes the order in which each run of `1 << runBits` places is sorted, cloud by cloud, along
  /// the axis on which it is widest.
  virtual void sortRuns(Stream &stream, const Clouds &clouds, const SearchTree &tree, int runBits,
                        int32_t *order) const = 0;
};

} // namespace sparse_mlir::kernels
