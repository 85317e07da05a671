// A tile is copied into padded buffers, in which a row is read and written as whole vectors: each
// row overwrites what the one before spilled into it. `exp` runs over the tile, across its rows.
#include "sparse-mlir/Kernels/RowSoftmax.h"

#include "Family.h"
#include "Parallel.h"
#include "sparse-mlir/Support/Dispatch.h"

#include <bit>
#include <span>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "RowSoftmax.cpp"
#include <hwy/foreach_target.h>

#include "Vector.h"

HWY_BEFORE_NAMESPACE();
namespace sparse_mlir::kernels::cpu::HWY_NAMESPACE {
namespace {

/// The elements of an average tile; its buffers fit the first-level cache.
constexpr int64_t kTileElements = 2048;

/// Columns are taken a slab at a time. A slab's width divides the vector's, so that each lane
/// always holds the same column.
template <class Wide>
int64_t slabWidthFor(int64_t width) {
  return std::min<int64_t>(std::bit_ceil<uint64_t>(width), hn::Lanes(hn::ScalableTag<Wide>()));
}

/// Asks for the memory that the copies after the arithmetic will need: the tile's results, and the
/// next tile's operands.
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

  HWY_INLINE void fetch(int element) const {
    for (uintptr_t first : {values, gradient, result})
      __builtin_prefetch(reinterpret_cast<const void *>(first + element * elementBytes), 0, 2);
  }
};

/// The arithmetic on one slab of one tile, in the accumulator type.
template <class Wide>
class Window {
public:
  using Tag = hn::ScalableTag<Wide>;
  using Vector = hn::Vec<Tag>;
  static constexpr int64_t kLanes = hn::MaxLanes(Tag());

  /// What a row, or a chunk of it, comes to in each lane. The gradient has only a sum.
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

  /// If the first row is a chunk, `chunk` takes its totals; or with `isMerged` gives its row's.
  Window(const RowSoftmax &problem, const Tile &tile, Totals *chunk, bool isMerged)
      : lookahead_(problem, tile), slabWidth_(slabWidthFor<Wide>(problem.width)),
        isLog_(problem.isLog), chunk_(chunk), isMerged_(isMerged),
        rowCount_(tile.endSegment - tile.firstSegment) {
    for (int row = 0; row < rowCount_; ++row) {
      int64_t end = std::min(problem.schedule.offset(tile.firstSegment + row + 1), tile.endEntry);
      ends_[row] = static_cast<uint16_t>((end - tile.firstEntry) * slabWidth_);
    }
  }

  int64_t slabWidth() const { return slabWidth_; }
  int64_t firstRowLength() const { return ends_[0] / slabWidth_; }

  /// From `values` to `results`.
  void softmax() {
    Tag d;
    Wide *shifted = gradients;
    // A finite floor under the maximum spares a row of only -Inf the difference of two infinities.
    Vector lowest = hn::Set(d, std::numeric_limits<Wide>::lowest());
    forEachRow([&](int begin, int end, Totals *totals) HWY_ATTR {
      Vector max = reduce<true>(values, begin, end, lowest, totals ? totals->max : nullptr);
      for (int at = begin; at < end; at += kLanes)
        hn::StoreU(hn::Sub(hn::LoadU(d, values + at), max), d, shifted + at);
    });
    const Lookahead lookahead = lookahead_;
    for (int at = 0, end = ends_[rowCount_ - 1]; at < end; at += kLanes) {
      lookahead.fetch(at);
      hn::Store(exponentialOfNonPositive(d, hn::Load(d, shifted + at)), d, values + at);
    }
    forEachRow([&](int begin, int end, Totals *totals) HWY_ATTR {
      Vector sum = reduce<false>(values, begin, end, hn::Zero(d), totals ? totals->sum : nullptr);
      sum = hn::IfThenElse(hn::Eq(sum, hn::Zero(d)), hn::Set(d, 1), sum);
      if (isLog_) {
        Vector offset = logarithm(d, sum);
        for (int at = begin; at < end; at += kLanes)
          hn::StoreU(hn::Sub(hn::LoadU(d, shifted + at), offset), d, results + at);
      } else {
        Vector scale = hn::Div(hn::Set(d, 1), sum);
        for (int at = begin; at < end; at += kLanes)
          hn::StoreU(hn::Mul(hn::LoadU(d, values + at), scale), d, results + at);
      }
    });
  }

  /// From `values` and `gradients` to `results`.
  void differentiate() {
    Tag d;
    alignas(64) Wide products[kCapacity];
    const Lookahead lookahead = lookahead_;
    for (int at = 0, end = ends_[rowCount_ - 1]; at < end; at += kLanes) {
      Vector value = hn::Load(d, values + at);
      if (isLog_)
        hn::Store(exponential(d, value), d, values + at);
      else
        hn::Store(hn::Mul(value, hn::Load(d, gradients + at)), d, products + at);
    }
    const Wide *terms = isLog_ ? gradients : products;
    if (chunk_ && !isMerged_)
      hn::StoreU(hn::Zero(d), d, chunk_->max);
    forEachRow([&](int begin, int end, Totals *totals) HWY_ATTR {
      Vector sum = reduce<false>(terms, begin, end, hn::Zero(d), totals ? totals->sum : nullptr);
      for (int at = begin; at < end; at += kLanes) {
        lookahead.fetch(at);
        Vector weight = hn::LoadU(d, values + at);
        Vector gradient = hn::LoadU(d, gradients + at);
        hn::StoreU(isLog_ ? hn::Sub(gradient, hn::Mul(weight, sum))
                          : hn::Mul(weight, hn::Sub(gradient, sum)),
                   d, results + at);
      }
    });
  }

  static constexpr int64_t kCapacity = 2 * kTileElements + 2 * kLanes;
  alignas(64) Wide values[kCapacity];
  alignas(64) Wide gradients[kCapacity];
  alignas(64) Wide results[kCapacity];

private:
  template <class Body>
  HWY_INLINE void forEachRow(const Body &body) {
    Totals *totals = chunk_;
    for (int row = 0, begin = 0, rows = rowCount_; row < rows; ++row) {
      int end = ends_[row];
      body(begin, end, totals);
      begin = end;
      totals = nullptr;
    }
  }

  /// Gives each lane the total of its column; `ofChunk` is null for a whole row.
  template <bool kIsMax>
  HWY_INLINE Vector reduce(const Wide *terms, int begin, int end, Vector identity,
                           Wide *ofChunk) const {
    Tag d;
    hn::RebindToSigned<Tag> indices;
    if (HWY_UNLIKELY(ofChunk && isMerged_))
      return hn::LoadU(d, ofChunk);
    auto combine = [](Vector a, Vector b)
                       HWY_ATTR { return kIsMax ? hn::Max(a, b) : hn::Add(a, b); };
    Vector total = identity;
    for (; begin + kLanes < end; begin += kLanes)
      total = combine(total, hn::LoadU(d, terms + begin));
    Vector last = hn::IfThenElse(hn::FirstN(d, end - begin), hn::LoadU(d, terms + begin), identity);
    total = combine(total, last);
    for (int64_t distance = kLanes / 2; distance > 0; distance /= 2) {
      if (distance < slabWidth_)
        break;
      auto partners = hn::Xor(hn::Iota(indices, 0), hn::Set(indices, distance));
      total = combine(total, hn::TableLookupLanes(total, hn::IndicesFromVec(d, partners)));
    }
    if (HWY_UNLIKELY(ofChunk))
      hn::StoreU(total, d, ofChunk);
    return total;
  }

  const Lookahead lookahead_;
  const int64_t slabWidth_;
  const bool isLog_;
  Totals *const chunk_;
  const bool isMerged_;
  const int rowCount_;
  /// Where each row ends in the buffers.
  uint16_t ends_[2 * kTileElements];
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
    WideTag<T> d;
    constexpr int64_t kLanes = hn::MaxLanes(d);
    if (stride == paddedColumns) {
      int64_t count = entries * paddedColumns;
      int64_t at = 0;
      for (; at + kLanes <= count; at += kLanes)
        storeNarrow(hn::LoadU(d, from + at), d, to + at);
      storeNarrowFirst(hn::LoadU(d, from + at), d, to + at, count - at);
      return;
    }
    for (int64_t entry = 0; entry < entries; ++entry)
      for (int64_t column = 0; column < columns; ++column)
        to[entry * stride + column] = narrow<T>(from[entry * paddedColumns + column]);
  }
};

template <class T>
using TotalsOf = typename Window<Accumulator<T>>::Totals;

/// Writes the results of a tile's whole rows and the totals of its chunk; or, once those are
/// merged, the results of the chunk.
template <class T>
void runSlab(const RowSoftmax &problem, Tile tile, int64_t slabIndex, TotalsOf<T> *chunk,
             bool isMerged) {
  if (isMerged) {
    tile.endSegment = tile.firstSegment + 1;
    tile.endEntry = std::min(tile.endEntry, problem.schedule.offset(tile.endSegment));
  }
  Window<Accumulator<T>> window(problem, tile, chunk, isMerged);
  int64_t firstColumn = slabIndex * window.slabWidth();
  Slab slab{tile.endEntry - tile.firstEntry,
            std::min(window.slabWidth(), problem.width - firstColumn), problem.width,
            window.slabWidth()};
  int64_t first = tile.firstEntry * problem.width + firstColumn;
  slab.load(problem.values.as<T>() + first, window.values);
  if (problem.gradient) {
    slab.load(problem.gradient.as<T>() + first, window.gradients);
    window.differentiate();
  } else {
    window.softmax();
  }
  int64_t pending = chunk && !isMerged ? window.firstRowLength() : 0;
  slab.entries -= pending;
  slab.store(window.results + pending * slab.paddedColumns,
             problem.result.as<T>() + first + pending * problem.width);
}

template <class T>
void runRows(Stream &stream, const RowSoftmax &problem) {
  constexpr int64_t kSlabsPerTask = kTaskWork / kTileElements / 2;
  const ScheduleView &schedule = problem.schedule;
  int64_t slabs = ceilDiv(problem.width, slabWidthFor<Accumulator<T>>(problem.width));
  int64_t slotCount = schedule.tileCount * slabs;
  auto *slots = problem.mayHaveChunks ? stream.scratch<TotalsOf<T>>(slotCount) : nullptr;
  parallelFor(stream, slotCount, kSlabsPerTask, [&](int64_t slot, int64_t end) {
    for (; slot < end; ++slot) {
      Tile tile = schedule.tile(slot / slabs);
      runSlab<T>(problem, tile, slot % slabs, tile.startsWithChunk ? slots + slot : nullptr, false);
    }
  });
  if (!problem.mayHaveChunks)
    return;

  auto *pending = stream.scratch<int64_t>(slotCount);
  int64_t pendingCount = 0;
  for (int64_t first = 0; first < slotCount; ++first) {
    int64_t end = first + schedule.chunksFrom(first / slabs) * slabs;
    for (int64_t slot = first + slabs; slot < end; slot += slabs)
      slots[first].merge(slots[slot]);
    for (int64_t slot = first; slot < end; slot += slabs) {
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

const KernelFamily *rowSoftmaxKernels() { return instanceOf<Kernels>(); }

} // namespace sparse_mlir::kernels::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
SPARSE_REGISTER_CPU_KERNELS(RowSoftmaxKernels, rowSoftmaxKernels)
#endif
