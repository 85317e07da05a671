// The attention weights of one tile. Entries go in groups of four, padded at the end of each row,
// so that no loop here needs to know where rows end. Include it after `EachTarget.h`.
#include "AttentionVectors.h"
#include "Kernels/Common/Attention/Attention.h"

#include <numeric>

HWY_BEFORE_NAMESPACE();
namespace sparse_mlir::kernels::cpu::HWY_NAMESPACE {

/// Up to four entries of one row. Its places are those of head 0.
struct EntryGroup {
  /// Padding repeats the last entry's place; an empty row has any valid one.
  Quad<int64_t> otherPlaces;
  int64_t ownPlace;
  int64_t firstEntry;
  /// Counted from the tile's first row.
  int32_t row;
  /// An empty row has one group with no entries.
  int16_t count;
  bool endsRow;
};

/// A *slot* is the flat index of a (group, head). Each thread reuses one object for all its tiles.
template <class T>
class AttentionTile {
  using A = Accumulator<T>;

public:
  /// `zeros` points to a row of zeros, which padding gathers.
  AttentionTile(Stream &stream, const AttentionPass<T> &pass, const T *zeros)
      : pass_(pass), heads_(pass.problem.heads), zeros_(zeros),
        blocksPerEntry_(ceilDiv(heads_ + kWords - std::gcd(heads_, kWords), kWords)) {
    const ScheduleView &schedule = pass.schedule;
    int64_t most = std::min(2 * schedule.tileSize, schedule.segmentCount + schedule.entryCount);
    groups = stream.scratch<EntryGroup>(most);
    // Loops over a whole buffer run on to the end of a vector.
    int64_t slots = most * heads_ + hn::MaxLanes(WideTag<T>());
    for (Quad<A> **buffer : {&weights, &gains, &largest, &inverseSums_, &deltas})
      *buffer = stream.scratch<Quad<A>>(slots);
    if (pass.isDropping()) {
      kept = stream.scratch<Quad<A>>(slots);
      blockNumbers_ = stream.scratch<uint64_t>(most * kGroup * blocksPerEntry_);
      blocks_ = stream.scratch<PhiloxBlock>(most * kGroup * blocksPerEntry_);
    }
  }

  void load(int64_t copy, const Tile &tile) {
    copy_ = copy;
    listGroups(tile);
    if (pass_.problem.keyFeatures > kLongestHead<T>)
      findRawScores<true>();
    else
      findRawScores<false>();
    finishScores();
    if (pass_.kind == SweepKind::Forward)
      weighByLargest(tile.endSegment - tile.firstSegment);
    else
      weighBySummaries();
    if (kept)
      drawDropout();
  }

  /// The rows of `matrix` for a group; zeros for its padding.
  HWY_INLINE Quad<const T *> rowsOf(const EntryGroup &group, const T *matrix,
                                    int64_t features) const {
    Quad<const T *> rows;
#pragma GCC unroll 4
    for (int k = 0; k < kGroup; ++k)
      rows[k] = k < group.count ? matrix + group.otherPlaces[k] * features : zeros_;
    return rows;
  }

  /// The rows to prefetch while the group at `index` gathers from `matrix`.
  HWY_INLINE Upcoming<T> upcoming(int64_t index, const T *matrix, int64_t features) const {
    constexpr int64_t kAhead = 4;
    if (!isScattered_ || index + kAhead >= groupCount)
      return {};
    return {rowsOf(groups[index + kAhead], matrix, features)};
  }

  /// Calls `body(number, entry, head)` for each entry and head, with its number in `buffer`.
  template <class Body>
  void forEachWeight(Quad<A> *buffer, const Body &body) const {
    forEachSlot([&](const EntryGroup &group, int64_t head, int64_t slot) HWY_ATTR {
#pragma GCC unroll 1
      for (int k = 0; k < group.count; ++k)
        body(buffer[slot][k], pass_.entryNumber(copy_, group.firstEntry + k), head);
    });
  }

  EntryGroup *groups;
  int64_t groupCount = 0;
  /// By slot, and 0 for padding. Those of a forward sweep are yet to be divided by their sum.
  Quad<A> *weights;
  /// By slot: `AttentionPass::gain`, and for gradients the queries' deltas.
  Quad<A> *gains, *deltas;
  /// By slot, what dropout multiplies by; null without it.
  Quad<A> *kept = nullptr;
  /// In a forward sweep, by row and head: the largest score, four times over.
  Quad<A> *largest;

private:
  /// In a block of random bits.
  static constexpr int64_t kWords = sizeof(PhiloxBlock) / sizeof(uint32_t);

  HWY_NOINLINE void listGroups(const Tile &tile) {
    const IndexArray columns{pass_.columns};
    const int64_t heads = heads_;
    EntryGroup *group = groups;
    int64_t entry = tile.firstEntry;
    int64_t runs = 0;
    for (int64_t row = tile.firstSegment; row < tile.endSegment; ++row) {
      int64_t end = std::min(pass_.schedule.offset(row + 1), tile.endEntry);
      int64_t own = pass_.ownPlace(copy_, row, 0);
      int64_t other = pass_.otherPlace(copy_, row, 0);
      do {
        int64_t stop = std::min(entry + kGroup, end);
        int64_t last = std::max<int64_t>(stop - 1, 0);
#pragma GCC unroll 4
        for (int k = 0; k < kGroup; ++k)
          group->otherPlaces[k] = other + columns[std::min(entry + k, last)] * heads;
        group->ownPlace = own;
        group->firstEntry = entry;
        group->row = static_cast<int32_t>(row - tile.firstSegment);
        group->count = static_cast<int16_t>(stop - entry);
        group->endsRow = stop == end;
        runs += group->otherPlaces[1] == group->otherPlaces[0] + heads ? 1 : 0;
        entry = stop;
        ++group;
      } while (entry < end);
    }
    groupCount = group - groups;
    // The hardware prefetcher copes with consecutive columns, as in a mesh or a banded matrix.
    isScattered_ = runs < groupCount / 4;
  }

  template <class Body>
  HWY_INLINE void forEachSlot(const Body &body) const {
    const int64_t heads = heads_;
    int64_t slot = 0;
    for (const EntryGroup *group = groups, *end = group + groupCount; group < end; ++group) {
#pragma GCC unroll 1
      for (int64_t head = 0; head < heads; ++head, ++slot)
        body(*group, head, slot);
    }
  }

  /// Calls `body(d, first)` for the vectors that cover a buffer's slots.
  template <class Body>
  HWY_INLINE void forEachVectorOfSlots(const Body &body) const {
    WideTag<T> d;
    for (size_t first = 0, end = groupCount * heads_ * kGroup; first < end; first += hn::Lanes(d))
      body(d, first);
  }

  /// A loop that only prefetches keeps far more cache lines in flight than one that also computes.
  template <class Element>
  HWY_INLINE void prefetchAll(const Element *table) const {
    for (int64_t index = 0; isScattered_ && index < groupCount; ++index)
      for (int64_t place : groups[index].otherPlaces)
        __builtin_prefetch(table + place);
  }

  /// Dot products or sums, into `weights`.
  template <bool kHasLongHeads>
  HWY_NOINLINE void findRawScores() const {
    const T *own = pass_.own.factors;
    const T *other = pass_.other.factors;
    Quad<A> *raw = weights;
    const QuerySummary<A> *summaries =
        pass_.kind == SweepKind::ByKeys ? &pass_.summary(0) : nullptr;
    auto addTerms = [&](const auto &otherTerm) HWY_ATTR {
      forEachSlot([&](const EntryGroup &group, int64_t head, int64_t slot) HWY_ATTR {
        A term = widen(own[group.ownPlace + head]);
#pragma GCC unroll 4
        for (int k = 0; k < kGroup; ++k)
          raw[slot][k] = term + otherTerm(group.otherPlaces[k] + head);
      });
    };
    if (summaries)
      prefetchAll(summaries);
    if (pass_.problem.isAdditive && summaries)
      return addTerms([&](int64_t place) { return summaries[place].term; });
    if (pass_.problem.isAdditive) {
      prefetchAll(other);
      return addTerms([&](int64_t place) { return widen(other[place]); });
    }
    const int64_t features = pass_.problem.keyFeatures;
    for (int64_t index = 0; index < groupCount; ++index) {
      dotEach<kHasLongHeads>(own + groups[index].ownPlace * features,
                             rowsOf(groups[index], other, features), heads_, features,
                             raw + index * heads_, upcoming(index, other, features));
    }
  }

  HWY_NOINLINE void finishScores() const {
    A *scores = numbersOf(weights);
    A *allGains = numbersOf(gains);
    const A ofPositive = pass_.gain(1), ofNegative = pass_.gain(-1);
    forEachVectorOfSlots([&](auto d, size_t first) HWY_ATTR {
      auto raw = hn::LoadU(d, scores + first);
      auto gain =
          hn::IfThenElse(hn::Gt(raw, hn::Zero(d)), hn::Set(d, ofPositive), hn::Set(d, ofNegative));
      hn::StoreU(gain, d, allGains + first);
      hn::StoreU(hn::Mul(raw, gain), d, scores + first);
    });
    if (pass_.problem.keyBias)
      forEachSlot([&](const EntryGroup &group, int64_t head, int64_t slot) HWY_ATTR {
        bool ownsKeys = pass_.kind == SweepKind::ByKeys;
        for (int k = 0; k < kGroup; ++k)
          weights[slot][k] +=
              pass_.keyBias((ownsKeys ? group.ownPlace : group.otherPlaces[k]) + head);
      });
    if (pass_.problem.bias)
      forEachWeight(weights, [&](A &score, int64_t entry, int64_t head) {
        score += pass_.bias(entry, head);
      });
  }

  /// A group's scores from `first` on, with -Inf for padding.
  template <class D>
  HWY_INLINE static auto padded(D d, const EntryGroup &group, const Quad<A> &scores, int first) {
    static constexpr A kPositions[kGroup] = {0, 1, 2, 3};
    auto isEntry = hn::Lt(hn::LoadU(d, kPositions + first), hn::Set(d, A(group.count)));
    return hn::IfThenElse(isEntry, hn::LoadU(d, &scores[first]),
                          hn::Set(d, -std::numeric_limits<A>::infinity()));
  }

  HWY_NOINLINE void weighByLargest(int64_t rows) const {
    const int64_t heads = heads_;
    Quad<A> *scores = weights;
    Quad<A> *peaks = largest;
    std::fill_n(numbersOf(peaks), rows * heads * kGroup, AttentionPass<T>::kLowest);
    forEachSlot([&](const EntryGroup &group, int64_t head, int64_t slot) HWY_ATTR {
      Quad<A> &peak = peaks[group.row * heads + head];
      forQuads<A>(1, [&](auto d, int k) HWY_ATTR {
        auto score = padded(d, group, scores[slot], k);
        hn::StoreU(hn::Max(score, hn::LoadU(d, &peak[k])), d, &peak[k]);
        hn::StoreU(score, d, &scores[slot][k]);
      });
    });
    for (Quad<A> *peak = peaks; peak < peaks + rows * heads; ++peak)
      peak->fill(std::max(std::max((*peak)[0], (*peak)[1]), std::max((*peak)[2], (*peak)[3])));
    forEachSlot([&](const EntryGroup &group, int64_t head, int64_t slot) HWY_ATTR {
      const Quad<A> &peak = peaks[group.row * heads + head];
      forQuads<A>(1, [&](auto d, int k) HWY_ATTR {
        A *score = &scores[slot][k];
        hn::StoreU(hn::Sub(hn::LoadU(d, score), hn::LoadU(d, &peak[k])), d, score);
      });
    });
    forEachVectorOfSlots([&](auto d, size_t first) HWY_ATTR {
      A *shifted = numbersOf(scores) + first;
      hn::StoreU(exponentialOfNonPositive(d, hn::LoadU(d, shifted)), d, shifted);
    });
  }

  HWY_NOINLINE void weighBySummaries() const {
    const QuerySummary<A> *summaries = &pass_.summary(0);
    Quad<A> *scores = weights, *inverses = inverseSums_, *dots = deltas;
    auto spread = [&](const auto &placeOf) HWY_ATTR {
      forEachSlot([&](const EntryGroup &group, int64_t head, int64_t slot) HWY_ATTR {
        Quad<Quad<A>> fields;
#pragma GCC unroll 4
        for (int k = 0; k < kGroup; ++k)
          std::memcpy(&fields[k], summaries + placeOf(group, k) + head, sizeof(*summaries));
        forQuads<A>(1, [&](auto d, int k) HWY_ATTR {
          hn::Vec<decltype(d)> peak, inverse, delta, term;
          hn::LoadInterleaved4(d, numbersOf(&fields[k]), peak, inverse, delta, term);
          hn::StoreU(hn::Sub(padded(d, group, scores[slot], k), peak), d, &scores[slot][k]);
          hn::StoreU(inverse, d, &inverses[slot][k]);
          hn::StoreU(delta, d, &dots[slot][k]);
        });
      });
    };
    if (pass_.kind == SweepKind::ByKeys)
      spread([](const EntryGroup &group, int k) { return group.otherPlaces[k]; });
    else
      spread([](const EntryGroup &group, int) { return group.ownPlace; });
    forEachVectorOfSlots([&](auto d, size_t first) HWY_ATTR {
      A *shifted = numbersOf(scores) + first;
      auto power = exponentialOfNonPositive(d, hn::LoadU(d, shifted));
      hn::StoreU(hn::Mul(power, hn::LoadU(d, numbersOf(inverses) + first)), d, shifted);
    });
  }

  /// The heads of an entry share blocks of random bits, and all blocks are drawn in one loop, which
  /// the compiler vectorises.
  HWY_NOINLINE void drawDropout() const {
    auto forEachEntry = [&](const auto &body) HWY_ATTR {
      for (int64_t index = 0, block = 0; index < groupCount; ++index)
        for (int k = 0; k < kGroup; ++k, block += blocksPerEntry_) {
          int64_t entry = std::min(groups[index].firstEntry + k, pass_.schedule.entryCount - 1);
          body(index, k, block, pass_.randomPosition(pass_.entryNumber(copy_, entry), 0));
        }
    };
    forEachEntry([&](int64_t, int, int64_t block, uint64_t weight) {
      std::iota(blockNumbers_ + block, blockNumbers_ + block + blocksPerEntry_, weight / kWords);
    });
    const uint64_t seed = *pass_.problem.random.seed, stream = pass_.problem.random.stream;
    const uint64_t *__restrict numbers = blockNumbers_;
    PhiloxBlock *__restrict blocks = blocks_;
    for (int64_t block = 0, end = groupCount * kGroup * blocksPerEntry_; block < end; ++block)
      blocks[block] = philox(seed, stream, numbers[block]);
    // Looking a factor up spares a branch that nothing could predict.
    const DropoutRule rule = pass_.problem.dropout;
    const A factors[] = {0, static_cast<A>(rule.scale)};
    forEachEntry([&](int64_t index, int k, int64_t block, uint64_t weight) {
      const char *words = reinterpret_cast<const char *>(blocks + block);
#pragma GCC unroll 1
      for (int64_t head = 0; head < heads_; ++head) {
        uint32_t word;
        std::memcpy(&word, words + (weight % kWords + head) * sizeof(word), sizeof(word));
        kept[index * heads_ + head][k] = factors[word >= rule.threshold];
      }
    });
  }

  const AttentionPass<T> &pass_;
  const int64_t heads_;
  const T *zeros_;
  /// The most blocks that the words for the heads of one entry reach into.
  const int64_t blocksPerEntry_;
  int64_t copy_ = 0;
  bool isScattered_ = false;
  Quad<A> *inverseSums_;
  uint64_t *blockNumbers_ = nullptr;
  PhiloxBlock *blocks_ = nullptr;
};

} // namespace sparse_mlir::kernels::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
