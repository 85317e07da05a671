// A tile is copied to padded buffers, where a row is read and written in whole vectors; each row
// overwrites what the previous one wrote past its end. Each step is a loop of its own over the
// tile, so that no row waits for its own total, and `exp` and the division vectorise across rows.
#include "sparse-mlir/Kernels/Softmax/RowSoftmax.h"

#include "Kernels/Common/Core/Summation.h"
#include "sparse-mlir/Support/Dispatch.h"

#include <bit>
#include <span>
#include <utility>

#include "Kernels/CPU/Core/EachTarget.h"

#include "Kernels/CPU/Matmul/ProductVectors.h"

HWY_BEFORE_NAMESPACE();
namespace sparse_mlir::kernels::cpu::HWY_NAMESPACE {
namespace {

/// The elements of an average tile; its buffers fit the first-level cache.
constexpr int64_t kTileElements = 2048;

/// Columns are taken a few at a time, as a *slab*. Its width divides the vector's, so that each
/// lane always holds the same column.
template <class Wide>
int64_t slabWidthFor(int64_t width) {
  return std::min<int64_t>(std::bit_ceil<uint64_t>(width), hn::Lanes(hn::ScalableTag<Wide>()));
}

/// Prefetches, during the arithmetic, the tile's results and the next tile's operands.
struct Lookahead {
  uintptr_t values, gradient, result;
  int64_t elementBytes;

  Lookahead(const RowSoftmax &problem, const Tile &tile)
      : elementBytes(sizeOf(problem.values.dtype)) {
    auto address = [&](Array array, int64_t entry) {
      return reinterpret_cast<uintptr_t>(array.data) + entry * problem.width * elementBytes;
    };
    values = address(problem.values, tile.endEntry);
    gradient = problem.gradient ? address(problem.gradient, tile.endEntry) : values;
    result = address(problem.result, tile.firstEntry);
  }

  HWY_INLINE void fetch(int64_t element) const {
    for (uintptr_t first : {values, gradient, result})
      __builtin_prefetch(reinterpret_cast<const void *>(first + element * elementBytes), 0, 2);
  }
};

/// The arithmetic on one slab of one tile, in the accumulator type.
template <class Wide>
class TileSoftmax {
public:
  using Tag = hn::ScalableTag<Wide>;
  using Vector = hn::Vec<Tag>;
  static constexpr int64_t kLanes = hn::MaxLanes(Tag());
  /// Rows go by in steps of this many elements, so that a short one takes no branch.
  static constexpr int kStep = kLanes < 16 ? 2 * kLanes : kLanes;

  /// The maximum and the sum of a row or a chunk, for each lane. The gradient has only a sum.
  struct Totals {
    Wide max[kLanes];
    Wide sum[kLanes];

    void merge(const Totals &other) {
      Tag d;
      Vector mine = hn::LoadU(d, max);
      Vector theirs = hn::LoadU(d, other.max);
      Vector both = hn::Max(mine, theirs);
      Vector kept = hn::Mul(hn::LoadU(d, sum), exponential(d, hn::Sub(mine, both)));
      Vector added = hn::Mul(hn::LoadU(d, other.sum), exponential(d, hn::Sub(theirs, both)));
      hn::StoreU(both, d, max);
      hn::StoreU(hn::Add(kept, added), d, sum);
    }
  };

  /// If the first row is a chunk, its totals go to `chunk`; with `isMerged`, its row's come from
  /// there.
  TileSoftmax(const RowSoftmax &problem, const Tile &tile, Totals *chunk, bool isMerged)
      : lookahead_(problem, tile), slabWidth_(slabWidthFor<Wide>(problem.width)),
        isLog_(problem.isLog), chunk_(chunk), isMerged_(isMerged),
        rowCount_(tile.endSegment - tile.firstSegment),
        size_((tile.endEntry - tile.firstEntry) * slabWidth_) {
    const IndexArray offsets = problem.schedule.offsets;
    const int shift = std::countr_zero<unsigned>(slabWidth_);
    starts_[0] = 0;
    for (int64_t row = 1, rows = rowCount_, first = tile.firstSegment; row < rows; ++row)
      starts_[row] = static_cast<uint16_t>(offsets[first + row] - tile.firstEntry) << shift;
    std::fill_n(starts_ + rowCount_, kGroup, size_);
  }

  int64_t slabWidth() const { return slabWidth_; }
  /// The first entry in `results`. Earlier ones are already stored, or in a chunk that must wait.
  int64_t firstBuffered() const { return starts_[firstBufferedRow_] / slabWidth_; }

  /// Writes rows straight to `to`, except the last few, whose vectors would reach past the tile.
  void writeDirectlyTo(Wide *to) {
    direct_ = to;
    for (int firstRow = std::exchange(firstBufferedRow_, rowCount_);
         firstBufferedRow_ > firstRow && starts_[firstBufferedRow_] + kStep > size_;)
      --firstBufferedRow_;
  }

  /// `operand` is `values`, or other memory that can be read `kStep` beyond the tile.
  void softmax(const Wide *operand) {
    Tag d;
    Wide *shifted = gradients;
    // A finite floor under the maximum spares a row of only -Inf the difference of two infinities.
    reduceRows(operand, std::numeric_limits<Wide>::lowest(), chunk_ ? chunk_->max : nullptr,
               [](auto a, auto b) HWY_ATTR { return hn::Max(a, b); });
    mapRows(shifted, 0, rowCount_, [=](int64_t at, Vector max) HWY_ATTR {
      return hn::Sub(hn::LoadU(d, operand + at), max);
    });
    mapTile(values, [&](int64_t at) HWY_ATTR {
      return exponentialOfNonPositive(d, hn::Load(d, shifted + at));
    });
    sumRows(values);
    for (int at = 0, end = rowCount_ * slabWidth_; at < end; at += kLanes) {
      Vector sum = hn::Load(d, totals_ + at);
      sum = hn::IfThenElse(hn::Eq(sum, hn::Zero(d)), hn::Set(d, 1), sum);
      hn::Store(isLog_ ? logarithm(d, sum) : hn::Div(hn::Set(d, 1), sum), d, totals_ + at);
    }
    if (isLog_)
      finishRows([&](int64_t at, Vector offset)
                     HWY_ATTR { return hn::Sub(hn::LoadU(d, shifted + at), offset); });
    else
      finishRows([&](int64_t at, Vector scale)
                     HWY_ATTR { return hn::Mul(hn::LoadU(d, values + at), scale); });
  }

  /// From `values` and `gradients` to `results`.
  void differentiate() {
    Tag d;
    auto value = [&](int64_t at) HWY_ATTR { return hn::LoadU(d, values + at); };
    auto gradient = [&](int64_t at) HWY_ATTR { return hn::LoadU(d, gradients + at); };
    if (chunk_ && !isMerged_)
      hn::StoreU(hn::Zero(d), d, chunk_->max);
    if (isLog_) {
      mapTile(values, [&](int64_t at) HWY_ATTR { return exponential(d, value(at)); });
      sumRows(gradients);
      finishRows([&](int64_t at, Vector sum)
                     HWY_ATTR { return hn::Sub(gradient(at), hn::Mul(value(at), sum)); });
    } else {
      mapTile(results, [&](int64_t at) HWY_ATTR { return hn::Mul(value(at), gradient(at)); });
      sumRows(results);
      finishRows([&](int64_t at, Vector sum)
                     HWY_ATTR { return hn::Mul(value(at), hn::Sub(gradient(at), sum)); });
    }
  }

  /// The padding also avoids 4K aliasing between a load from one buffer and a store to the next.
  static constexpr int64_t kCapacity = 2 * kTileElements + 1280 / sizeof(Wide);
  alignas(64) Wide values[kCapacity];
  alignas(64) Wide gradients[kCapacity];
  alignas(64) Wide results[kCapacity];

private:
  /// Fills `to` with `body(at)`, whatever the rows.
  template <class Body>
  HWY_INLINE void mapTile(Wide *to, const Body &body) {
    const Lookahead lookahead = lookahead_;
    for (int64_t at = 0, end = size_; at < end; at += kStep) {
      lookahead.fetch(at);
      for (int part = 0; part < kStep; part += kLanes)
        hn::Store(body(at + part), Tag(), to + at + part);
    }
  }

  /// Fills `to` with `body(at, total)`, where each lane has the total of its row and column.
  template <class Body>
  HWY_INLINE void mapRows(Wide *to, int64_t firstRow, int64_t endRow, const Body &body) {
    Tag d;
    hn::RebindToSigned<Tag> indices;
    const int width = slabWidth_;
    auto columns =
        hn::IndicesFromVec(d, hn::And(hn::Iota(indices, 0), hn::Set(indices, width - 1)));
    auto map = [&](const auto &totalOf) HWY_ATTR {
      for (int64_t row = firstRow, end = starts_[row]; row < endRow; ++row) {
        Vector total = totalOf(row);
        int64_t at = std::exchange(end, starts_[row + 1]);
#pragma GCC unroll 1
        do {
          for (int part = 0; part < kStep; part += kLanes)
            hn::StoreU(body(at + part, total), d, to + at + part);
        } while ((at += kStep) < end);
      }
    };
    if (width == 1)
      map([&](int64_t row) HWY_ATTR { return hn::Set(d, totals_[row]); });
    else
      map([&](int64_t row) HWY_ATTR {
        return hn::TableLookupLanes(hn::LoadU(d, totals_ + row * width), columns);
      });
  }

  template <class Body>
  HWY_INLINE void finishRows(const Body &body) {
    mapRows(direct_, waitingRows(), firstBufferedRow_, body);
    mapRows(results, firstBufferedRow_, rowCount_, body);
  }

  int waitingRows() const { return chunk_ && !isMerged_ ? 1 : 0; }

  void sumRows(const Wide *terms) {
    reduceRows(terms, 0, chunk_ ? chunk_->sum : nullptr,
               [](auto a, auto b) HWY_ATTR { return hn::Add(a, b); });
  }

  /// Fills `totals_`. `ofChunk` is null if the first row is whole.
  template <class Combine>
  HWY_INLINE void reduceRows(const Wide *terms, Wide identity, Wide *ofChunk, Combine combine) {
    Tag d;
    hn::RebindToSigned<Tag> indices;
    auto inLanes = [&](int64_t row) HWY_ATTR {
      return reduceInLanes<kStep>(d, terms + starts_[row], starts_[row + 1] - starts_[row],
                                  hn::Set(d, identity), combine);
    };
    const int64_t rows = rowCount_;
    const int width = slabWidth_;
    int64_t row = 0;
#if HWY_TARGET != HWY_SCALAR
    if constexpr (kLanes >= kGroup)
      for (; width == 1 && row < rows; row += kGroup)
        hn::Store(combineEach(d,
                              {inLanes(row), inLanes(row + 1), inLanes(row + 2), inLanes(row + 3)},
                              combine),
                  hn::CappedTag<Wide, kGroup>(), totals_ + row);
#endif
    for (; row < rows; ++row) {
      Vector total = inLanes(row);
      for (int distance = kLanes / 2; distance > 0 && distance >= width; distance /= 2) {
        auto partners = hn::Xor(hn::Iota(indices, 0), hn::Set(indices, distance));
        total = combine(total, hn::TableLookupLanes(total, hn::IndicesFromVec(d, partners)));
      }
      hn::StoreU(total, d, totals_ + row * width);
    }
    if (ofChunk && isMerged_)
      std::copy_n(ofChunk, width, totals_);
    else if (ofChunk)
      for (int lane = 0; lane < kLanes; ++lane)
        ofChunk[lane] = totals_[lane & (width - 1)];
  }

  const Lookahead lookahead_;
  const int slabWidth_;
  const bool isLog_;
  Totals *const chunk_;
  const bool isMerged_;
  const int rowCount_;
  const int size_;
  int firstBufferedRow_ = waitingRows();
  Wide *direct_ = nullptr;
  /// The totals of each row, one for each column of the slab.
  alignas(64) Wide totals_[kCapacity];
  /// Where each row starts in the buffers. Empty rows fill the last group.
  uint16_t starts_[2 * kTileElements + kGroup];
};

/// One slab of a run of entries: `entries` rows of `columns` elements, `stride` apart.
struct Slab {
  int64_t entries, columns, stride, paddedColumns;

  template <class T>
  void load(const T *from, Accumulator<T> *to) const {
    WideTag<T> d;
    constexpr int64_t kLanes = hn::MaxLanes(d);
    int64_t count = entries * paddedColumns;
    if (stride == paddedColumns) {
      int64_t at = 0;
      for (; at + kLanes <= count; at += kLanes)
        hn::Store(loadWide(d, from + at), d, to + at);
      hn::Store(loadWideFirst(d, from + at, count - at), d, to + at);
      return;
    }
    for (int64_t entry = 0; entry < entries; ++entry)
      hn::StoreU(loadWideFirst(d, from + entry * stride, columns), d, to + entry * paddedColumns);
  }

  template <class T>
  void store(const Accumulator<T> *from, T *to) const {
    if (stride == paddedColumns)
      return narrowRow(from, entries * paddedColumns, to);
    for (int64_t entry = 0; entry < entries; ++entry)
      for (int64_t column = 0; column < columns; ++column)
        to[entry * stride + column] = narrow<T>(from[entry * paddedColumns + column]);
  }
};

template <class T>
using TotalsOf = typename TileSoftmax<Accumulator<T>>::Totals;

/// Writes the results of a tile's whole rows and the totals of its chunk; or, once those are
/// merged, the results of the chunk.
template <class T>
void runSlab(const RowSoftmax &problem, Tile tile, int64_t slabIndex, TotalsOf<T> *chunk,
             bool isMerged) {
  if (isMerged) {
    tile.endSegment = tile.firstSegment + 1;
    tile.endEntry = std::min(tile.endEntry, problem.schedule.offset(tile.endSegment));
  }
  TileSoftmax<Accumulator<T>> buffers(problem, tile, chunk, isMerged);
  int64_t firstColumn = slabIndex * buffers.slabWidth();
  Slab slab{tile.endEntry - tile.firstEntry,
            std::min(buffers.slabWidth(), problem.width - firstColumn), problem.width,
            buffers.slabWidth()};
  int64_t first = tile.firstEntry * problem.width + firstColumn;
  const Accumulator<T> *operand = buffers.values;
  if constexpr (!kIsHalf<T>)
    if (slab.stride == slab.paddedColumns) {
      buffers.writeDirectlyTo(problem.result.as<T>() + first);
      // Beyond the tile, another thread might be writing its results over the operand.
      if (!problem.gradient && problem.values.data != problem.result.data &&
          tile.endEntry + buffers.kStep <= problem.schedule.entryCount)
        operand = problem.values.as<T>() + first;
    }
  if (operand == buffers.values)
    slab.load(problem.values.as<T>() + first, buffers.values);
  if (problem.gradient) {
    slab.load(problem.gradient.as<T>() + first, buffers.gradients);
    buffers.differentiate();
  } else {
    buffers.softmax(operand);
  }
  int64_t done = buffers.firstBuffered();
  slab.entries -= done;
  slab.store(buffers.results + done * slab.paddedColumns,
             problem.result.as<T>() + first + done * problem.width);
}

template <class T>
void runRows(Stream &stream, const RowSoftmax &problem) {
  constexpr int64_t kSlabsPerTask = kTaskWork / kTileElements / 2;
  const ScheduleView &schedule = problem.schedule;
  int64_t slabs = ceilDiv(problem.width, slabWidthFor<Accumulator<T>>(problem.width));
  int64_t slotCount = schedule.tileCount * slabs;
  auto *slots = problem.mayHaveChunks ? stream.scratch<TotalsOf<T>>(slotCount) : nullptr;
  parallelForEach(stream, slotCount, kSlabsPerTask, [&](int64_t slot, int) {
    Tile tile = schedule.tile(slot / slabs);
    runSlab<T>(problem, tile, slot % slabs, tile.startsWithChunk ? slots + slot : nullptr, false);
  });
  if (!problem.mayHaveChunks)
    return;

  auto *pending = stream.scratch<int64_t>(slotCount);
  int64_t pendingCount = 0;
  for (int64_t first = 0; first < slotCount; ++first) {
    int64_t chunks = schedule.chunksFrom(first / slabs);
    mergePairwise(chunks, [&](int64_t into, int64_t from) HWY_ATTR {
      slots[first + into * slabs].merge(slots[first + from * slabs]);
    });
    for (int64_t slot = first; slot < first + chunks * slabs; slot += slabs) {
      slots[slot] = slots[first];
      pending[pendingCount++] = slot;
    }
  }
  parallelFor(stream, pendingCount, kSlabsPerTask, [&](int64_t begin, int64_t end) {
    for (int64_t slot : std::span(pending + begin, pending + end))
      runSlab<T>(problem, schedule.tile(slot / slabs), slot % slabs, slots + slot, true);
  });
}

struct Kernels final : RowSoftmaxKernels {
  int64_t tileSize(DType dtype, int64_t width) const override {
    return kTileElements /
           (dtype == DType::F64 ? slabWidthFor<double>(width) : slabWidthFor<float>(width));
  }

  void run(Stream &stream, const RowSoftmax &problem) const override {
    dispatch<FloatTypes>(problem.values.dtype, [&]<class T>() { runRows<T>(stream, problem); });
  }
};

} // namespace
} // namespace sparse_mlir::kernels::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

SPARSE_REGISTER_EACH_TARGET(RowSoftmaxKernels, Kernels)
