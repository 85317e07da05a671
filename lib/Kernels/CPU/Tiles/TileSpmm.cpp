// SpMM on dense tiles, by the micro-kernel of the dense product. A task takes some strips and a
// *slice* of the dense operand: a few panels of one copy and head. It writes a strip's values out
// as a dense matrix, a run of columns at a time, and multiplies that by each panel.
#include "Kernels/CPU/Core/Prefetch.h"
#include "Kernels/CPU/Core/Shuffles.h"
#include "Kernels/Common/Tiles/StoredEntries.h"
#include "sparse-mlir/Kernels/Tiles/TileProducts.h"
#include "sparse-mlir/Support/Dispatch.h"

#include "Kernels/CPU/Core/EachTarget.h"

#include "Kernels/CPU/Matmul/ProductVectors.h"
#include "Kernels/CPU/Matmul/RegisterTile.h"

HWY_BEFORE_NAMESPACE();
namespace sparse_mlir::kernels::cpu::HWY_NAMESPACE {
namespace {

constexpr int kTallest = kPanelVectors == 4 ? 8 : 6;
constexpr int kRunTiles = 8;
constexpr int kRunColumns = kRunTiles * kTileColumns;
constexpr int kSliceWidth = 512;
/// These leave room for a last vector, and keep the rows in different sets of the cache.
constexpr int kValuePitch = kRunColumns + 16, kSumPitch = kSliceWidth + 16;
/// The strips of one row of blocks read the same dense rows, so they share a task.
constexpr int kRowsTogether = 48;
/// How many columns ahead a panel is prefetched. The hardware does not foresee the gaps.
constexpr int kAhead = 16;

constexpr int vectorsFor(int64_t height) { return height > kStripRows ? 2 : kPanelVectors; }

/// What is multiplied next for one strip.
template <class A>
struct alignas(64) Run {
  A values[kTallest][kValuePitch];
  A sums[kTallest][kSumPitch];
  /// For each column, where its row starts in a panel.
  int64_t starts[kRunColumns + kAhead];
  Strip strip;
  /// The strip's tiles that are still to come.
  int64_t nextTile, endTile;
  int columns;
  bool isFirst;
};

template <class T, int kRows, int kVectors>
HWY_NOINLINE void multiplyPanel(Run<Accumulator<T>> &run, const T *panel, int vectors,
                                int feature) {
  if constexpr (kVectors > 1)
    if (vectors < kVectors)
      return multiplyPanel<T, kRows, kVectors - 1>(run, panel, vectors, feature);
  RegisterTile<Accumulator<T>, kRows, kVectors> tile;
  for (int64_t k = 0, end = run.columns; k < end; ++k) {
    __builtin_prefetch(panel + run.starts[k + kAhead]);
    tile.add([&](int row) { return run.values[row][k]; }, panel + run.starts[k]);
  }
  auto rowOf = [&](int row) { return run.sums[row] + feature; };
  if (run.isFirst)
    tile.storeTo(rowOf);
  else
    tile.addTo(rowOf);
}

template <class T>
auto panelKernel(int64_t height) {
  if (height == kTallest)
    return multiplyPanel<T, kTallest, vectorsFor(kTallest)>;
  return height == kStripRows ? multiplyPanel<T, kStripRows, kPanelVectors>
                              : multiplyPanel<T, 4, kPanelVectors>;
}

/// Puts the values at the set bits of `mask`, and zeros between them.
template <class T>
HWY_INLINE void expandRow(const T *values, int64_t stride, uint64_t mask, int width,
                          Accumulator<T> *to) {
  if (stride == 1 && mask == firstBits(width))
    return widenPadded(values, width, to);
  if constexpr (kHasAvx && sizeof(Accumulator<T>) == 4)
    if (stride == 1) {
      HWY_ALIGN float packed[kTileColumns + kShuffleLanes];
      widenPadded(values, countBits(mask), packed);
      hn::CappedTag<float, kShuffleLanes> d;
      hn::RebindToSigned<decltype(d)> integers;
      const float *next = packed;
      for (int first = 0; first < width; first += kShuffleLanes, mask >>= kShuffleLanes) {
        uint64_t set = mask % kShuffleTable<1>.kSets;
        auto lanes = hn::Load(integers, kShuffleTable<1>.spread[set]);
        auto spread = hn::TableLookupLanes(
            hn::LoadU(d, next), hn::IndicesFromVec(d, hn::Max(lanes, hn::Zero(integers))));
        hn::StoreU(hn::AndNot(hn::BitCast(d, hn::BroadcastSignBit(lanes)), spread), d, to + first);
        next += countBits(set);
      }
      return;
    }
  std::fill_n(to, kTileColumns, 0);
  for (; mask != 0; mask &= mask - 1, values += stride)
    to[lowestBit(mask)] = widen(*values);
}

template <class T>
class Multiplication {
  using A = Accumulator<T>;

public:
  Multiplication(Stream &stream, const SpmmProblem &problem, const DenseTiles &tiles)
      : stream_(stream), problem_(problem), tiles_(tiles),
        panelWidth_(vectorsFor(tiles.strips.height) * kLanes<A>),
        slicesOfHead_(ceilDiv(problem.shape.features, kSliceWidth)) {}

  void run() {
    int64_t slices = problem_.shape.copies * problem_.shape.heads * slicesOfHead_;
    // Read in place, long rows fall into few sets of the cache. A copy must be used often.
    constexpr int64_t kLongRowBytes = 1024, kFewestUses = 16, kPackedBytes = 8 << 20;
    int64_t denseRows = problem_.dense.rowCount;
    bool isInPlace = problem_.shape.width() * int64_t{sizeof(T)} <= kLongRowBytes ||
                     tiles_.count * kTileColumns < kFewestUses * denseRows;
    abreast_ = isInPlace ? 1 : kRowsTogether / tiles_.strips.height;
    runs_ = stream_.scratch<Run<A>>(threadCount(stream_) * abreast_);
    if (isInPlace)
      return multiplySlices(0, slices);
    int64_t together = std::clamp<int64_t>(kPackedBytes / sizeof(A) / sliceElements(), 1, slices);
    packed_ = stream_.scratch<A>(together * sliceElements());
    for (int64_t first = 0; first < slices; first += together) {
      int64_t count = std::min(together, slices - first);
      parallelFor(stream_, denseRows, ceilDiv(kTaskWork, count * kSliceWidth),
                  [&](int64_t begin, int64_t end) { pack(first, count, begin, end); });
      multiplySlices(first, count);
    }
  }

private:
  struct Slice {
    int64_t copy, head, firstFeature;
    int width;
    /// `[panels, dense rows, panel width]`, or null.
    A *packed;
  };

  int64_t sliceElements() const {
    return problem_.dense.rowCount *
           std::min<int64_t>(kSliceWidth, roundUp(problem_.shape.features, panelWidth_));
  }

  Slice sliceAt(int64_t first, int64_t index) const {
    const RowShape &shape = problem_.shape;
    int64_t head = (first + index) / slicesOfHead_;
    int64_t feature = (first + index) % slicesOfHead_ * kSliceWidth;
    return {head / shape.heads, head % shape.heads, feature,
            static_cast<int>(std::min<int64_t>(kSliceWidth, shape.features - feature)),
            packed_ ? packed_ + index * sliceElements() : nullptr};
  }

  int64_t positionOf(const Slice &slice) const {
    return slice.head * problem_.shape.features + slice.firstFeature;
  }

  HWY_NOINLINE void pack(int64_t first, int64_t count, int64_t begin, int64_t end) const {
    int64_t rows = problem_.dense.rowCount, stride = problem_.shape.width();
    for (int64_t index = 0; index < count; ++index) {
      Slice slice = sliceAt(first, index);
      const T *from = problem_.denseFor<T>(slice.copy, 0) + positionOf(slice);
      // The panels fall into the same sets of the cache, so each gets several rows in turn.
      constexpr int64_t kRowsInTurn = 8;
      for (int64_t top = begin; top < end; top += kRowsInTurn)
        for (int64_t feature = 0; feature < slice.width; feature += panelWidth_)
          for (int64_t row = top; row < std::min(end, top + kRowsInTurn); ++row)
            widenPadded(from + row * stride + feature, std::min(panelWidth_, slice.width - feature),
                        slice.packed + feature * rows + row * panelWidth_);
    }
  }

  void multiplySlices(int64_t first, int64_t count) const {
    int64_t strips = tiles_.strips.count(), height = tiles_.strips.height;
    int64_t stripWork = (1 + tiles_.count * kTileColumns / strips) * height *
                        std::min<int64_t>(problem_.shape.features, kSliceWidth) / 16;
    int64_t together = roundUp(ceilDiv(kTaskWork, stripWork), kRowsTogether / height);
    int64_t tasks = ceilDiv(strips, together);
    parallelTasks(stream_, count * tasks, [&](int64_t task, int thread) {
      Slice slice = sliceAt(first, task / tasks);
      int64_t begin = task % tasks * together, end = std::min(strips, begin + together);
      for (int64_t number = begin; number < end; number += abreast_)
        multiplyStrips(slice, number,
                       std::span(runs_ + thread * abreast_, std::min(abreast_, end - number)));
    });
  }

  /// Takes a strip for each of `runs`.
  HWY_NOINLINE void multiplyStrips(const Slice &slice, int64_t number,
                                   std::span<Run<A>> runs) const {
    size_t count = 0;
    for (int64_t end = number + std::ssize(runs); number < end; ++number)
      count += startStrip(slice, number, runs[count]) ? 1 : 0;
    runs = runs.first(count);
    auto hasMore = [](const Run<A> &run) { return run.nextTile < run.endTile; };
    for (bool isFirst = true; std::ranges::any_of(runs, hasMore); isFirst = false) {
      for (Run<A> &run : runs) {
        run.isFirst = isFirst;
        loadRun(slice, run);
      }
      multiplyRuns(slice, runs);
    }
    for (const Run<A> &run : runs)
      for (int row = 0; row < run.strip.rows; ++row)
        finishRow(slice, run.strip.firstRow + row, run.sums[row]);
  }

  /// False if the strip is left to the kernel for rows.
  HWY_INLINE bool startStrip(const Slice &slice, int64_t number, Run<A> &run) const {
    const Strip strip = run.strip = tiles_.strips[number];
    run.nextTile = tiles_.firstTiles[number];
    run.endTile = tiles_.firstTiles[number + 1];
    if (run.nextTile == run.endTile) {
      if (offset(strip.firstRow + strip.rows) > offset(strip.firstRow))
        return false;
      for (A *sums : run.sums)
        std::fill_n(sums, roundUp(slice.width, kLanes<A>), 0);
    }
    for (int row = 0; row < strip.rows; ++row)
      prefetchRow(problem_.resultRow<T>(slice.copy, strip.firstRow + row) + positionOf(slice), 0,
                  slice.width * sizeof(T));
    return true;
  }

  HWY_INLINE int64_t offset(int64_t row) const { return IndexArray{problem_.pattern.offsets}[row]; }

  HWY_INLINE void loadRun(const Slice &slice, Run<A> &run) const {
    const Strip strip = run.strip;
    int64_t end = std::min(run.endTile, run.nextTile + kRunTiles);
    int64_t first = std::exchange(run.nextTile, end);
    int64_t heads = problem_.shape.heads;
    int64_t stride = slice.packed ? panelWidth_ : problem_.shape.width();
    run.columns = 0;
    for (int64_t number = first; number < end; ++number) {
      const DenseTile tile = tiles_.tiles[number];
      const int32_t *__restrict columns = tiles_.columns + number * kTileColumns;
      int64_t *__restrict starts = run.starts + run.columns;
      for (int place = 0; place < tile.width; ++place)
        starts[place] = columns[place] * stride;
      for (int row = 0; row < strip.rows; ++row) {
        int64_t entry = offset(strip.firstRow + row) + tiles_.rank(number, row);
        expandRow(problem_.values.as<T>() + entry * heads + slice.head, heads,
                  tiles_.mask(tile, row), tile.width, run.values[row] + run.columns);
      }
      run.columns += tile.width;
    }
    std::fill_n(run.starts + run.columns, kAhead, 0);
    for (int row = strip.rows; row < tiles_.strips.height; ++row)
      std::fill_n(run.values[row], run.columns, 0);
  }

  /// In place, a last partial vector ends where the features do, and so repeats some.
  HWY_INLINE void multiplyRuns(const Slice &slice, std::span<Run<A>> runs) const {
    int64_t height = tiles_.strips.height;
    auto step = static_cast<int>(panelWidth_);
    if (slice.packed) {
      for (int feature = 0; feature < slice.width; feature += step)
        for (Run<A> &run : runs)
          if (run.columns > 0)
            panelKernel<A>(height)(run,
                                   slice.packed + feature * problem_.dense.rowCount +
                                       problem_.dense.firstRowFor(run.strip.firstRow) * step,
                                   ceilDiv(slice.width - feature, kLanes<A>), feature);
      return;
    }
    Run<A> &run = runs.front();
    const T *dense = problem_.denseFor<T>(slice.copy, run.strip.firstRow) + positionOf(slice);
    int whole = slice.width / kLanes<A> * kLanes<A>;
    for (int feature = 0; feature < whole; feature += step)
      panelKernel<T>(height)(run, dense + feature, (whole - feature) / kLanes<A>, feature);
    if (whole < slice.width)
      panelKernel<T>(height)(run, dense + slice.width - kLanes<A>, 1, whole);
  }

  HWY_INLINE void finishRow(const Slice &slice, int64_t row, const A *sums) const {
    WideTag<T> d;
    int64_t length = offset(row + 1) - offset(row), position = positionOf(slice);
    T *result = problem_.resultRow<T>(slice.copy, row) + position;
    bool divides = problem_.reduction == RowReduction::Mean && length > 0;
    auto nans = hn::FirstN(d, 0);
    int feature = 0;
    for (; feature + kLanes<A> <= slice.width; feature += kLanes<A>) {
      auto sum = hn::Load(d, sums + feature);
      nans = hn::Or(nans, hn::IsNaN(sum));
      if (divides)
        sum = hn::Div(sum, hn::Set(d, static_cast<A>(length)));
      storeNarrow(applyEpilogue<T>(d, problem_.epilogue, sum, slice.firstFeature + feature), d,
                  result + feature);
    }
    bool hasNan = !hn::AllFalse(d, nans);
    for (sums += slice.packed ? 0 : feature + kLanes<A> - slice.width; feature < slice.width;
         ++feature) {
      hasNan |= std::isnan(sums[feature]);
      result[feature] = problem_.finish<T>(sums[feature], length, slice.firstFeature + feature);
    }
    for (feature = 0; hasNan && feature < slice.width; ++feature)
      if (std::isnan(widen(result[feature])))
        result[feature] = fromStoredEntries<T>(problem_, slice.copy, row, position + feature);
  }

  Stream &stream_;
  const SpmmProblem &problem_;
  const DenseTiles &tiles_;
  const int64_t panelWidth_, slicesOfHead_;
  /// How many strips take turns at a panel, while it is in the cache.
  int64_t abreast_ = 1;
  Run<A> *runs_ = nullptr;
  A *packed_ = nullptr;
};

struct Kernels final : TileSpmmKernels {
  TileRules rules(const ProductKind &kind) const override {
    if (kind.shape.features < 16)
      return {};
    // Laying a strip's values out takes as long as multiplying them by 16 features.
    double layingOut = 1 + 16 / static_cast<double>(kind.shape.features);
    // A strip has its own overhead, and the kernel for rows finds a short one in its first cache.
    double shortness = 1 + 64 / kind.rowLength();
    TileRules all;
    for (int height = kTallest; height >= 4; height -= 2)
      all.push_back({height, (height + 3) * 0.24 * layingOut * shortness});
    return all;
  }

  void multiply(Stream &stream, const SpmmProblem &problem, const DenseTiles &tiles,
                bool /*allowsTf32*/) const override {
    dispatch<FloatTypes>(problem.values.dtype,
                         [&]<class T>() { Multiplication<T>(stream, problem, tiles).run(); });
  }
};

} // namespace
} // namespace sparse_mlir::kernels::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

SPARSE_REGISTER_EACH_TARGET(TileSpmmKernels, Kernels)
