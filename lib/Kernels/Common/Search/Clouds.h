// Beside the usual functions, `Loops` has `add(word, amount)`, an atomic sum of `int64_t`.
#pragma once

#include "Distance.h"
#include "Kernels/Common/Core/Loops.h"
#include "sparse-mlir/Support/Arithmetic.h"

namespace sparse_mlir::kernels {

/// Bits that ascend as the numbers do. Steps between them are relative, so a cluster stays resolved
/// beside a far outlier.
SPARSE_INLINE uint64_t ascendingBits(double value) {
  constexpr uint64_t kSign = uint64_t{1} << 63;
  auto bits = bitCast<uint64_t>(value);
  return bits & kSign ? kSign - (bits ^ kSign) : bits | kSign;
}

SPARSE_INLINE int32_t widthInBits(uint64_t number) {
#ifdef __CUDA_ARCH__
  return 64 - __clzll(static_cast<long long>(number));
#else
  return static_cast<int32_t>(std::bit_width(number));
#endif
}

/// Where the low end of a node's box lies in `SearchTree::boxes`. The high end is `kFanOut`
/// further.
SPARSE_INLINE int64_t boxAt(int64_t node, int dims, int axis) {
  return ((node >> kFanOutBits) * dims + axis) * 2 * kFanOut + (node & (kFanOut - 1));
}

/// Where a coordinate lies in `SearchTree::coordinates`.
SPARSE_INLINE int64_t coordinateAt(int64_t place, int dims, int axis) {
  return ((place >> kFanOutBits) * dims + axis) * kFanOut + (place & (kFanOut - 1));
}

struct TreeLevel {
  double *boxes;
  int32_t *lowest;
};

/// How the points of a run get their keys.
struct RunAxis {
  uint64_t lowBits;
  int32_t axis;
  int32_t shift;
};

template <class Loops>
struct CommonCloudKernels final : CloudKernels {
  CloudCensus findClouds(Stream &stream, Array batch, int32_t count, int32_t k, bool loops,
                         PlaceRange *ranges, Check negative) const override {
    auto *census = stream.scratch<CloudCensus>(1);
    stream.setBytes(census, 0, sizeof(CloudCensus));
    takeCensus(stream, batch, count, k, loops ? 0 : 1, ranges, negative, census);
    return stream.read(census);
  }

  void sortBatch(Stream &stream, Array batch, int32_t count, int bits, int32_t *order,
                 Array sorted) const override {
    sortNumbers(stream, batch, count, bits, order, sorted.as<int64_t>());
  }

  void countNearest(Stream &stream, const Clouds &clouds, int32_t k, bool loops,
                    const PatternView &graph) const override {
    bool isEven = graph.nnz == int64_t{k} * clouds.count;
    int64_t *starts = isEven ? nullptr : scanDegrees(stream, clouds, k, loops ? 0 : 1);
    writeOffsets(stream, starts, k, clouds.count, graph.offsets);
  }

  void fillTree(Stream &stream, const Clouds &clouds, const SearchTree &tree,
                Check badPoint) const override {
    fillLeaves(stream, clouds, tree.coordinates, tree.points, badPoint);
    TreeLevel below = {tree.coordinates, tree.points};
    for (int level = 0; level < tree.levelCount; ++level) {
      TreeLevel filled = {tree.boxes[level], tree.lowest[level]};
      fillLevel(stream, below, level == 0 ? 1 : 2, nodesOf({0, clouds.count}, level).end,
                clouds.dims, filled);
      below = filled;
    }
  }

  void sortRuns(Stream &stream, const Clouds &clouds, const SearchTree &tree, int runBits,
                int32_t *order) const override {
    // Enough to tell all numbers of `f32` apart.
    constexpr int kMostKeyBits = 35;
    int64_t runs = ceilDiv(clouds.count, int64_t{1} << runBits);
    int partBits = bitsFor(clouds.ranges ? clouds.count : runs);
    int keyBits = std::min(kMostKeyBits, 64 - partBits);
    int level = std::min(runBits / kFanOutBits, tree.levelCount) - 1;
    auto *axes = stream.scratch<RunAxis>(runs);
    chooseAxes(stream, tree.boxes[level], nodesOf({0, clouds.count}, level).end,
               runBits - SearchTree::spanBits(level), clouds.dims, keyBits, runs, axes);
    sortAlong(stream, clouds, tree, axes, runBits, {keyBits, keyBits + partBits}, order);
  }

  static void takeCensus(Stream &stream, IndexArray batch, int32_t count, int32_t k, int32_t self,
                         PlaceRange *ranges, Check negative, CloudCensus *census) {
    Loops::forEachRun(stream, count, [=] SPARSE_DEVICE(int64_t first, int64_t last) {
      CloudCensus own = {};
      PlaceRange cloud = {0, 0};
      for (auto i = static_cast<int32_t>(first); i < last; ++i) {
        int64_t number = batch[i], before = i == 0 ? -1 : batch[i - 1];
        if (number < 0)
          Loops::report(negative, i, number);
        own.hasNegative |= number < 0 ? 1 : 0;
        own.isUnsorted |= number < before ? 1 : 0;
        if (i >= cloud.end) {
          auto isEarlier = [&](int32_t j) { return batch[j] < number; };
          cloud = {number == before ? partitionPoint(0, i, isEarlier) : i,
                   partitionPoint(i + 1, count, [&](int32_t j) { return batch[j] <= number; })};
        }
        ranges[i] = cloud;
        if (number == before)
          continue;
        int32_t size = cloud.size(), bits = widthInBits(number);
        own.numberBits = bits > own.numberBits ? bits : own.numberBits;
        own.largest = size > own.largest ? size : own.largest;
        own.pairs += int64_t{size} * size;
        own.nearestPairs += int64_t{size} * (k < size - self ? k : size - self);
      }
      Loops::raise(census->isUnsorted, own.isUnsorted);
      Loops::raise(census->hasNegative, own.hasNegative);
      Loops::raise(census->numberBits, own.numberBits);
      Loops::raise(census->largest, own.largest);
      if (own.pairs > 0) {
        Loops::add(census->pairs, own.pairs);
        Loops::add(census->nearestPairs, own.nearestPairs);
      }
    });
  }

  static void sortNumbers(Stream &stream, IndexArray batch, int32_t count, int bits, int32_t *order,
                          int64_t *sorted) {
    auto keyOf = [=] SPARSE_DEVICE(int64_t i) { return static_cast<uint64_t>(batch[i]); };
    auto take = [=] SPARSE_DEVICE(int64_t i, uint64_t key) {
      sorted[i] = static_cast<int64_t>(key);
    };
    Loops::template sort<uint64_t>(stream, count, {0, bits}, keyOf, order, take);
  }

  static int64_t *scanDegrees(Stream &stream, Clouds clouds, int32_t k, int32_t self) {
    auto *starts = stream.scratch<int64_t>(clouds.count + 1);
    Loops::forEach(stream, clouds.count, [=] SPARSE_DEVICE(int64_t place) {
      int32_t others = clouds.cloudAt(place).size() - self;
      starts[clouds.pointAt(place)] = k < others ? k : others;
      if (place == 0)
        starts[clouds.count] = 0;
    });
    Loops::scan(stream, starts, clouds.count + 1);
    return starts;
  }

  static void writeOffsets(Stream &stream, const int64_t *starts, int32_t k, int32_t count,
                           IndexArray offsets) {
    Loops::forEach(stream, count + 1,
                   [=] SPARSE_DEVICE(int64_t i) { offsets.set(i, starts ? starts[i] : i * k); });
  }

  static void fillLeaves(Stream &stream, Clouds clouds, double *coordinates, int32_t *points,
                         Check badPoint) {
    [[maybe_unused]] int64_t pointBytes = clouds.dims * sizeOf(clouds.coordinates.dtype);
    auto fill = [=] SPARSE_DEVICE(int64_t place) {
      int32_t point = clouds.pointAt(place < clouds.count ? place : clouds.count - 1);
      points[place] = point;
#ifndef __CUDACC__
      if (constexpr int kAhead = 24; place + kAhead < clouds.count)
        __builtin_prefetch(clouds.coordinates.as<char>() +
                           clouds.pointAt(place + kAhead) * pointBytes);
#endif
      for (int axis = 0; axis < clouds.dims; ++axis) {
        double value = coordinateOf(clouds, point, axis);
        if (!(std::fabs(value) < kInfinity)) {
          Loops::report(badPoint, int64_t{point} * clouds.dims + axis, bitCast<int64_t>(value));
          value = 0;
        }
        coordinates[coordinateAt(place, clouds.dims, axis)] = value;
      }
    };
    Loops::forEach(stream, roundUp(clouds.count, kFanOut), fill, 2 + int64_t{2} * clouds.dims);
  }

  /// A child has two `ends` on each axis, or one if it is a point.
  static void fillLevel(Stream &stream, TreeLevel below, int ends, int64_t nodes, int dims,
                        TreeLevel level) {
    auto fill = [=] SPARSE_DEVICE(int64_t item) {
      int64_t node = item / (dims + 1), copied = node < nodes ? node : nodes - 1;
      auto axis = static_cast<int>(item % (dims + 1));
      if (axis == dims) {
        const int32_t *points = below.lowest + copied * kFanOut;
        int32_t lowest = kNoPoint;
        for (int child = 0; child < kFanOut; ++child)
          lowest = points[child] < lowest ? points[child] : lowest;
        level.lowest[node] = lowest;
        return;
      }
      const double *lows = below.boxes + (copied * dims + axis) * ends * kFanOut;
      const double *highs = lows + (ends - 1) * kFanOut;
      double low = kInfinity, high = -kInfinity;
      for (int child = 0; child < kFanOut; ++child) {
        low = lows[child] < low ? lows[child] : low;
        high = highs[child] > high ? highs[child] : high;
      }
      level.boxes[boxAt(node, dims, axis)] = low;
      level.boxes[boxAt(node, dims, axis) + kFanOut] = high;
    };
    Loops::forEach(stream, roundUp(nodes, kFanOut) * (dims + 1), fill, kFanOut);
  }

  /// A run is made of `1 << nodeBits` of the nodes that have these boxes.
  static void chooseAxes(Stream &stream, const double *boxes, int64_t nodes, int nodeBits, int dims,
                         int keyBits, int64_t runs, RunAxis *axes) {
    auto choose = [=] SPARSE_DEVICE(int64_t run) {
      int64_t first = run << nodeBits, last = (run + 1) << nodeBits;
      double widest = -1;
      for (int axis = 0; axis < dims; ++axis) {
        double low = kInfinity, high = -kInfinity;
        for (int64_t node = first; node < last && node < nodes; ++node) {
          const double *box = boxes + boxAt(node, dims, axis);
          low = box[0] < low ? box[0] : low;
          high = box[kFanOut] > high ? box[kFanOut] : high;
        }
        if (high - low <= widest)
          continue;
        widest = high - low;
        int bits = widthInBits(ascendingBits(high) - ascendingBits(low));
        axes[run] = {ascendingBits(low), axis, bits > keyBits ? bits - keyBits : 0};
      }
    };
    Loops::forEach(stream, runs, choose, int64_t{dims} << nodeBits);
  }

  /// Above its coordinate a key has, in `partBits`, which part of a cloud and a run it is in.
  static void sortAlong(Stream &stream, Clouds clouds, const SearchTree &tree, const RunAxis *axes,
                        int runBits, BitRange partBits, int32_t *order) {
    const double *coordinates = tree.coordinates;
    const int32_t *points = tree.points;
    auto keyOf = [=] SPARSE_DEVICE(int64_t place) {
      int64_t run = place >> runBits, part = run;
      if (clouds.ranges) {
        part = clouds.ranges[place].begin;
        part = part < run << runBits ? run << runBits : part;
      }
      RunAxis along = axes[run];
      uint64_t bits = ascendingBits(coordinates[coordinateAt(place, clouds.dims, along.axis)]);
      return static_cast<uint64_t>(part) << partBits.begin | (bits - along.lowBits) >> along.shift;
    };
    auto take = [=] SPARSE_DEVICE(int64_t place, uint64_t) { order[place] = points[order[place]]; };
    Loops::template sort<uint64_t>(stream, clouds.count, {0, partBits.end}, keyOf, order, take);
  }
};

} // namespace sparse_mlir::kernels
