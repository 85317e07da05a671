#pragma once

#include "Kernels/Common/Core/Loops.h"
#include "sparse-mlir/Kernels/Convolution/Neighbours.h"
#include "sparse-mlir/Support/Arithmetic.h"

namespace sparse_mlir::kernels {

/// The key of the first position in row `row` of the box.
SPARSE_INLINE int64_t keyOfRow(const KeyMap &map, int64_t row) {
  int64_t key = map.origin;
  for (int64_t axis = map.rank - 2; axis > 0; --axis) {
    key += row % map.sizes[axis] * map.steps[axis];
    row /= map.sizes[axis];
  }
  return key + row * map.steps[0];
}

/// A galloping search for the first key from `cursor` on that is at least `wanted`. The key at
/// `last` must be such a key.
SPARSE_INLINE int64_t seek(const int64_t *keys, int64_t cursor, int64_t last, int64_t wanted) {
  int64_t step = 1;
  for (; cursor + step <= last && keys[cursor + step - 1] < wanted; step *= 2)
    cursor += step;
  return partitionPoint<int64_t>(cursor, std::min(cursor + step - 1, last),
                                 [=](int64_t i) { return keys[i] < wanted; });
}

/// Fills one row of the window's taps for the targets in `[first, end)`, as a merge of two lists.
SPARSE_INLINE void searchRow(const int64_t *keys, const int64_t *corners, const KeyMap &taps,
                             const NeighbourTable &table, int64_t row, int64_t first, int64_t end) {
  int64_t width = taps.sizes[taps.rank - 1];
  int64_t step = taps.steps[taps.rank - 1];
  int64_t offset = keyOfRow(taps, row);
  int64_t last = table.sourceCount;
  int32_t *sources = table.ofTap(row * width);
  int64_t start = partitionPoint<int64_t>(
      0, last, [=](int64_t i) { return keys[i] < corners[first] + offset; });
  for (int64_t target = first; target < end; ++target) {
    int64_t corner = corners[target] + offset;
    // The cursor mostly advances by a site or two, which these lines do without a branch.
    start += keys[start] < corner ? 1 : 0;
    start += keys[start] < corner ? 1 : 0;
    start = seek(keys, start, last, corner);
    for (int64_t tap = 0, cursor = start; tap < width; ++tap) {
      int64_t wanted = corner + tap * step;
      if (step > 1)
        cursor = seek(keys, cursor, last, wanted);
      int32_t isFound = keys[cursor] == wanted ? 1 : 0;
      static_assert(NeighbourTable::kAbsent == -1);
      sources[tap * table.targetCount + target] = static_cast<int32_t>(cursor) | (isFound - 1);
      cursor += isFound;
    }
  }
}

/// The key of window position number `slot`, among those that cover the site `key`. If there is
/// none, or `key` is the volume of its grid, it is the volume of the output grid.
SPARSE_INLINE int64_t placeSeeing(const AxisSlide &slide, int64_t key, int64_t slot) {
  const WindowAxis &window = slide.window;
  int64_t line = key / slide.inner;
  int64_t outer = line / slide.size;
  int64_t position = line - outer * slide.size + window.before;
  int64_t tap = window.dilation == 1 ? position % window.stride + slot * window.stride : slot;
  int64_t corner = position - tap * window.dilation;
  int64_t place = corner / window.stride;
  if (outer >= slide.outer || tap >= window.size || corner < 0 || place * window.stride != corner ||
      place >= slide.places)
    return slide.outer * slide.places * slide.inner;
  return (outer * slide.places + place) * slide.inner + (key - line * slide.inner);
}

template <class Loops>
struct CommonNeighbourKernels final : NeighbourKernels {
  /// The cost of an item that takes a few divisions.
  static constexpr int64_t kDividing = 8;

  void makeKeys(Stream &stream, const PatternView &pattern, const KeyMap &map, int64_t last,
                int64_t *keys) const override {
    IndexArray rows(pattern.rows);
    IndexArray columns(pattern.columns);
    int64_t count = pattern.nnz;
    int64_t step = map.steps[map.rank - 1];
    auto make = [=] SPARSE_DEVICE(int64_t i) {
      keys[i] = i == count ? last : keyOfRow(map, rows[i]) + columns[i] * step;
    };
    Loops::forEach(stream, count + 1, make, kDividing);
  }

  void slide(Stream &stream, const PatternView &sites, const Slides &slides,
             const PatternView &places) const override {
    int64_t reach = slides.reach();
    auto spread = [=] SPARSE_DEVICE(int64_t i) {
      int64_t site = i / reach, slots = i % reach;
      int64_t key = site == sites.nnz ? sites.rowCount * sites.columnCount
                                      : IndexArray(sites.rows)[site] * sites.columnCount +
                                            IndexArray(sites.columns)[site];
      for (int64_t axis = 0; axis < slides.count; ++axis) {
        key = placeSeeing(slides.axes[axis], key, slots % slides.axes[axis].reach());
        slots /= slides.axes[axis].reach();
      }
      IndexArray(places.rows).set(i, key / places.columnCount);
      IndexArray(places.columns).set(i, key % places.columnCount);
    };
    Loops::forEach(stream, places.nnz, spread, slides.count * kDividing);
  }

  void keep(Stream &stream, const PatternView &entries, const SelectionView &selection,
            const PatternView &kept) const override {
    Loops::forEachSelected(stream, selection, [=] SPARSE_DEVICE(int64_t rank, int64_t entry) {
      if (rank >= kept.nnz)
        return;
      IndexArray(kept.rows).set(rank, IndexArray(entries.rows)[entry]);
      IndexArray(kept.columns).set(rank, IndexArray(entries.columns)[entry]);
    });
  }

  void search(Stream &stream, const int64_t *keys, const int64_t *corners, const KeyMap &taps,
              const NeighbourTable &table) const override {
    int64_t width = taps.sizes[taps.rank - 1];
    int64_t targets = table.targetCount;
    // A run starts with a binary search, which a few targets share even on a GPU.
    constexpr int64_t kShortestRun = 4;
    int64_t count = table.taps / width * targets;
    auto searchRun = [=] SPARSE_DEVICE(int64_t firstRun, int64_t endRun) {
      int64_t begin = firstRun * kShortestRun, end = std::min(endRun * kShortestRun, count);
      for (int64_t row = begin / targets; row * targets < end; ++row)
        searchRow(keys, corners, taps, table, row, std::max<int64_t>(begin - row * targets, 0),
                  std::min(end - row * targets, targets));
    };
    Loops::forEachRun(stream, ceilDiv(count, kShortestRun), searchRun, 2 * width * kShortestRun);
  }

  void reverse(Stream &stream, const NeighbourTable &table,
               const NeighbourTable &reversed) const override {
    Loops::forEach(stream, reversed.taps * reversed.targetCount,
                   [=] SPARSE_DEVICE(int64_t i) { reversed.sources[i] = NeighbourTable::kAbsent; });
    // Through one tap, no two targets see the same source.
    auto scatter = [=] SPARSE_DEVICE(int64_t target) {
      for (int64_t tap = 0; tap < table.taps; ++tap)
        if (int32_t source = table.ofTap(tap)[target]; source >= 0)
          reversed.ofTap(tap)[source] = static_cast<int32_t>(target);
    };
    Loops::forEach(stream, table.targetCount, scatter, table.taps);
  }

  PatternView classify(Stream &stream, const NeighbourTable &table) const override {
    // Targets are sorted only within stretches, whose sources fit a GPU's cache.
    constexpr int kStretchBits = 16;
    int taps = static_cast<int>(table.taps);
    int bits = std::min(taps, 27);
    auto *stretches = stream.scratch<int32_t>(table.targetCount);
    auto *classes = stream.scratch<int32_t>(table.targetCount);
    auto describe = [=] SPARSE_DEVICE(int64_t target) {
      int32_t mask = 0;
      for (int tap = 0; tap < taps; ++tap)
        mask |= (table.ofTap(tap)[target] >= 0 ? 1 : 0) << (tap * bits / taps);
      // In the order of the Gray code, masks that follow each other differ least.
      for (int shift = 1; shift < 32; shift *= 2)
        mask ^= mask >> shift;
      classes[target] = mask;
      stretches[target] = static_cast<int32_t>(target >> kStretchBits);
    };
    Loops::forEach(stream, table.targetCount, describe, taps);
    return {ceilDiv(table.targetCount, 1 << kStretchBits),
            int64_t{1} << bits,
            table.targetCount,
            {},
            {stretches},
            {classes}};
  }

  void reorder(Stream &stream, const NeighbourTable &table,
               const NeighbourTable &sorted) const override {
    auto take = [=] SPARSE_DEVICE(int64_t column) {
      int32_t target = sorted.order[column];
      for (int64_t tap = 0; tap < table.taps; ++tap)
        sorted.ofTap(tap)[column] = table.ofTap(tap)[target];
    };
    Loops::forEach(stream, table.targetCount, take, table.taps);
  }
};

} // namespace sparse_mlir::kernels
