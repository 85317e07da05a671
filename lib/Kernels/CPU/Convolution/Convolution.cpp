// A task owns a tile of targets. For each tap it lists the targets that have a neighbour there, and
// multiplies those neighbours' rows in place: nothing is copied, and absent sites cost nothing.

#include "Kernels/Common/Convolution/Convolution.h"
#include "Kernels/CPU/Core/Loops.h"
#include "Kernels/CPU/Core/Prefetch.h"

#include <span>

#include "Kernels/CPU/Core/EachTarget.h"

#include "Kernels/CPU/Core/WideLoops.h"
#include "Kernels/CPU/Matmul/RegisterTile.h"

HWY_BEFORE_NAMESPACE();
namespace sparse_mlir::kernels::cpu::HWY_NAMESPACE {
namespace {

constexpr int kTileTargets = 256;

/// The targets of a tile that have a neighbour at one tap, and those neighbours.
struct Pairs {
  Pairs(const NeighbourTable &table, int64_t tap, int64_t firstTarget, int targetCount) {
    const int32_t *column = table.ofTap(tap) + firstTarget;
    hn::ScalableTag<int32_t> d;
    int found = 0;
    int target = 0;
    for (; target + kLanes<int32_t> <= targetCount; target += kLanes<int32_t>) {
      auto neighbours = hn::LoadU(d, column + target);
      auto isPresent = hn::Gt(neighbours, hn::Set(d, NeighbourTable::kAbsent));
      hn::CompressStore(neighbours, isPresent, d, sources + found);
      found += hn::CompressStore(hn::Iota(d, target), isPresent, d, targets + found);
    }
    for (; target < targetCount; ++target) {
      sources[found] = column[target];
      targets[found] = target;
      found += column[target] >= 0 ? 1 : 0;
    }
    prefetchRow(column, 1, kTileTargets * sizeof(int32_t));
    count = found;
    // The rest of the last strip adds to a spare row.
    std::fill_n(sources + count, kStripRows, sources[std::max(count - 1, 0)]);
    std::fill_n(targets + count, kStripRows, kTileTargets);
  }

  int count;
  int32_t sources[kTileTargets + kStripRows];
  /// Counted from the tile's first.
  int32_t targets[kTileTargets + kStripRows];
};

template <class A>
struct Rows {
  A *data;
  int64_t stride;

  A *operator[](int64_t row) const { return data + row * stride; }
};

/// Adds each pair's source, times a panel `[depth, kPanelWidth]` of which `width` columns count, to
/// the sums of its target.
template <class A, int kVectors = kPanelVectors>
HWY_NOINLINE void convolvePanel(const Pairs &pairs, Rows<const A> values, const A *panel,
                                int64_t depth, int64_t width, Rows<A> sums) {
  if constexpr (kVectors > 1)
    if (width <= (kVectors - 1) * kLanes<A>)
      return convolvePanel<A, kVectors - 1>(pairs, values, panel, depth, width, sums);
  for (int first = 0; first < pairs.count; first += kStripRows) {
    const A *rows[kStripRows];
#pragma GCC unroll 6
    for (int row = 0; row < kStripRows; ++row)
      rows[row] = values[pairs.sources[first + row]];
    RegisterTile<A, kStripRows, kVectors> strip;
    for (int64_t in = 0; in < depth; ++in)
      strip.add([&](int row) { return rows[row][in]; }, panel + in * kPanelWidth<A>);
    strip.addTo([&](int row) { return sums[pairs.targets[first + row]]; });
  }
}

/// `correlate` copies this many channels of each pair's source side by side. In place, the rows of
/// a wide layer would fall into few sets of the cache.
constexpr int64_t kBlockChannels = 32;

/// Adds the outer products of `kRows` channels of each pair's row of a block with its target's row
/// of a panel.
template <class A, int kRows, int kVectors = kPanelVectors>
HWY_NOINLINE void correlateStrip(const Pairs &pairs, const A *block, int64_t first, const A *panel,
                                 int64_t width, Rows<A> sums) {
  if constexpr (kVectors > 1)
    if (width <= (kVectors - 1) * kLanes<A>)
      return correlateStrip<A, kRows, kVectors - 1>(pairs, block, first, panel, width, sums);
  RegisterTile<A, kRows, kVectors> strip;
  const A *source = block + first;
  for (int pair = 0; pair < pairs.count; ++pair, source += kBlockChannels)
    strip.add([&](int row) { return source[row]; }, panel + pairs.targets[pair] * kPanelWidth<A>);
  strip.addTo([&](int row) { return sums[first + row]; });
}

template <class A>
void correlatePanel(const Pairs &pairs, const A *block, int64_t depth, const A *panel,
                    int64_t width, Rows<A> sums) {
  // Short strips are slow, so 8 rows are two of 4.
  int64_t row = 0;
  for (; row + kStripRows <= depth && row + 8 != depth; row += kStripRows)
    correlateStrip<A, kStripRows>(pairs, block, row, panel, width, sums);
  for (; row + 4 <= depth; row += 4)
    correlateStrip<A, 4>(pairs, block, row, panel, width, sums);
  for (; row < depth; ++row)
    correlateStrip<A, 1>(pairs, block, row, panel, width, sums);
}

/// Fills a block with `depth` channels of each pair's source.
template <class T>
HWY_NOINLINE void gatherBlock(const Pairs &pairs, Rows<const T> values, int64_t depth,
                              Accumulator<T> *block) {
  for (int pair = 0; pair < pairs.count; ++pair, block += kBlockChannels)
    if (depth == kBlockChannels)
      widenPadded(values[pairs.sources[pair]], kBlockChannels, block);
    else
      widenPadded(values[pairs.sources[pair]], depth, block);
}

/// A source is read many times, so one of 16 bits is converted first.
template <class T>
const Accumulator<T> *widened(Stream &stream, const void *data, int64_t count) {
  const T *values = static_cast<const T *>(data);
  if constexpr (kIsHalf<T>) {
    auto *wide = stream.scratch<float>(roundUp(count, kLanes<float>));
    parallelFor(stream, count, 4 * kTaskWork, [&](int64_t begin, int64_t end) HWY_ATTR {
      widenPadded(values + begin, end - begin, wide + begin);
    });
    return wide;
  } else {
    return values;
  }
}

/// A matrix `[rows, out]` for each group, cut into panels `[rows, kPanelWidth]`.
template <class A>
struct Panels {
  int64_t rows;
  Channels channels;

  int64_t groupSize() const { return rows * roundUp(channels.out, kPanelWidth<A>); }
  int64_t size() const { return channels.groups * groupSize(); }

  /// Calls `visit(group, first column, width, offset)` for each panel.
  template <class Visit>
  HWY_INLINE void forEach(const Visit &visit) const {
    for (int64_t group = 0; group < channels.groups; ++group)
      for (int64_t column = 0; column < channels.out; column += kPanelWidth<A>)
        visit(group, column, std::min(kPanelWidth<A>, channels.out - column),
              group * groupSize() + column * rows);
  }
};

/// How many tiles make a task that repays a thread, if each multiplies through `taps` taps.
int64_t tilesPerTask(const Channels &channels, int64_t taps) {
  return ceilDiv(kTaskWork, kTileTargets * taps * ceilDiv(channels.allIn() * channels.out, 32));
}

template <class T>
const Accumulator<T> *packWeights(Stream &stream, const ConvolveProblem &problem,
                                  const Panels<Accumulator<T>> &panels) {
  using A = Accumulator<T>;
  const WeightView &weights = problem.weights;
  A *packed = stream.scratch<A>(problem.table.taps * panels.size());
  auto packTap = [&](int64_t tap) {
    panels.forEach([&](int64_t group, int64_t column, int64_t width, int64_t offset) {
      A *to = packed + tap * panels.size() + offset;
      for (int64_t in = 0; in < panels.rows; ++in)
        for (int64_t lane = 0; lane < kPanelWidth<A>; ++lane)
          *to++ = lane < width ? widen(*weights.at<T>(tap, group, in, column + lane)) : 0;
    });
  };
  Loops::forEach(stream, problem.table.taps, packTap, panels.size());
  return packed;
}

template <class T>
void convolveTiles(Stream &stream, const ConvolveProblem &problem) {
  using A = Accumulator<T>;
  const NeighbourTable &table = problem.table;
  const Channels &channels = problem.channels;
  const Panels<A> panels{channels.in, channels};
  const A *weights = packWeights<T>(stream, problem, panels);
  const A *values = widened<T>(stream, problem.values, table.sourceCount * channels.allIn());
  const Panels<A> tile{kTileTargets + 1, channels};
  A *allSums = stream.scratch<A>(threadCount(stream) * tile.size());
  // A step adds a run of one tap's channels to the sums, and a run of steps goes into the totals.
  const bool hasManySteps = table.taps * ceilDiv(channels.in, kLongestRun) > kLongestRun;
  auto *allTotals = stream.scratch<Total<A>>(hasManySteps ? threadCount(stream) * tile.size() : 0);

  auto convolveTile = [&](int64_t number, int thread) HWY_ATTR {
    int64_t first = number * kTileTargets;
    int count = std::min<int64_t>(kTileTargets, table.targetCount - first);
    A *sums = allSums + thread * tile.size();
    std::span totals(allTotals + (hasManySteps ? thread * tile.size() : 0),
                     hasManySteps ? tile.size() : 0);
    std::fill_n(sums, tile.size(), 0);
    std::ranges::fill(totals, Total<A>{});
    auto endRun = [&] {
      for (size_t i = 0; i < totals.size(); ++i)
        totals[i].add(std::exchange(sums[i], 0));
    };
    for (int64_t tap = 0, steps = 0; tap < table.taps; ++tap) {
      Pairs pairs(table, tap, first, count);
      for (int64_t in = 0; in < channels.in; in += kLongestRun) {
        panels.forEach([&](int64_t group, int64_t column, int64_t width, int64_t offset) HWY_ATTR {
          convolvePanel<A>(pairs, {values + group * channels.in + in, channels.allIn()},
                           weights + tap * panels.size() + offset + in * kPanelWidth<A>,
                           std::min(kLongestRun, channels.in - in), width,
                           {sums + group * tile.groupSize() + column * tile.rows, kPanelWidth<A>});
        });
        if (++steps % kLongestRun == 0)
          endRun();
      }
    }
    endRun();
    std::ranges::transform(totals, sums, &Total<A>::value);
    T *result = static_cast<T *>(problem.result) + first * channels.allOut();
    tile.forEach([&](int64_t group, int64_t column, int64_t width, int64_t offset) HWY_ATTR {
      for (int row = 0; row < count; ++row)
        narrowRow(sums + offset + row * kPanelWidth<A>, width,
                  result + row * channels.allOut() + group * channels.out + column);
    });
  };
  parallelForEach(stream, ceilDiv(table.targetCount, kTileTargets),
                  tilesPerTask(channels, table.taps), convolveTile);
}

/// A task adds up some taps over one part of the targets.
template <class T>
void correlateTiles(Stream &stream, const CorrelateProblem &problem) {
  using A = Accumulator<T>;
  constexpr int64_t kTaskTaps = 9;
  constexpr int64_t kMostParts = 32;
  constexpr int64_t kMostSums = 1 << 23;
  constexpr int64_t kFewestTiles = 4;
  const NeighbourTable &table = problem.table;
  const Channels &channels = problem.channels;
  int64_t mostParts =
      std::min(kMostParts, ceilDiv(kMostSums, table.taps * channels.allIn() * channels.out));
  int64_t partTargets =
      kTileTargets * std::clamp(std::max(tilesPerTask(channels, kTaskTaps),
                                         ceilDiv(table.targetCount, kTileTargets * mostParts)),
                                kFewestTiles, kLongestRun);
  const PartialWeights<T> partials(stream, problem, ceilDiv(table.targetCount, partTargets),
                                   roundUp(channels.out, kLanes<A>));
  const T *values = static_cast<const T *>(problem.atSources);
  const Panels<A> panels{kTileTargets, channels};
  A *allPacked = stream.scratch<A>(threadCount(stream) * panels.size());
  A *allBlocks = stream.scratch<A>(threadCount(stream) * kTileTargets * kBlockChannels);

  int64_t tasksPerPart = ceilDiv(table.taps, kTaskTaps);
  parallelTasks(stream, partials.parts * tasksPerPart, [&](int64_t task, int thread) HWY_ATTR {
    int64_t part = task / tasksPerPart;
    int64_t firstTap = task % tasksPerPart * kTaskTaps;
    int64_t endTap = std::min(table.taps, firstTap + kTaskTaps);
    std::fill(partials.at(part, firstTap, 0, 0), partials.at(part, endTap, 0, 0), 0);
    A *packed = allPacked + thread * panels.size();
    A *block = allBlocks + thread * kTileTargets * kBlockChannels;
    int64_t end = std::min(table.targetCount, (part + 1) * partTargets);
    for (int64_t first = part * partTargets; first < end; first += kTileTargets) {
      int count = std::min<int64_t>(kTileTargets, end - first);
      const T *rows = static_cast<const T *>(problem.atTargets) + first * channels.allOut();
      panels.forEach([&](int64_t group, int64_t column, int64_t width, int64_t offset) HWY_ATTR {
        for (int row = 0; row < count; ++row)
          widenPadded(rows + row * channels.allOut() + group * channels.out + column, width,
                      packed + offset + row * kPanelWidth<A>);
      });
      for (int64_t tap = firstTap; tap < endTap; ++tap) {
        Pairs pairs(table, tap, first, count);
        if (pairs.count == 0)
          continue;
        for (int64_t in = 0; in < channels.in; in += kBlockChannels) {
          int64_t depth = std::min(kBlockChannels, channels.in - in);
          panels.forEach(
              [&](int64_t group, int64_t column, int64_t width, int64_t offset) HWY_ATTR {
                if (column == 0)
                  gatherBlock<T>(pairs, {values + group * channels.in + in, channels.allIn()},
                                 depth, block);
                correlatePanel<A>(pairs, block, depth, packed + offset, width,
                                  {partials.at(part, tap, in, group) + column, partials.rowSize()});
              });
        }
      }
    }
  });
  addParts<WideLoops>(stream, problem, partials);
}

struct Tiles {
  static bool needsSortedTable(DType, int64_t, const Channels &, bool) { return false; }

  static void convolve(Stream &stream, DType dtype, const ConvolveProblem &problem) {
    dispatch<FloatTypes>(dtype, [&]<class T>() { convolveTiles<T>(stream, problem); });
  }

  static void correlate(Stream &stream, DType dtype, const CorrelateProblem &problem) {
    dispatch<FloatTypes>(dtype, [&]<class T>() { correlateTiles<T>(stream, problem); });
  }
};

} // namespace
} // namespace sparse_mlir::kernels::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

SPARSE_REGISTER_EACH_TARGET(ConvolutionKernels, CommonConvolutionKernels<WideLoops, Tiles>)
