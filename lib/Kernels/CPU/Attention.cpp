// A tile's entries go in groups of four, padded at the end of each row. Scores and weights are made
// for the whole tile, in loops that do not care where rows end; then the groups gather their rows.
#include "../Common/Attention.h"

#include "Family.h"
#include "Prefetch.h"
#include "sparse-mlir/Support/Dispatch.h"

#include <span>
#include <utility>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "Attention.cpp"
#include <hwy/foreach_target.h>

#include "AttentionVectors.h"

HWY_BEFORE_NAMESPACE();
namespace sparse_mlir::kernels::cpu::HWY_NAMESPACE {
namespace {

/// Small enough that the keys of a tile are still in a core's cache for their second use.
constexpr int64_t kTileSize = 512;
/// How many groups ahead rows are asked for.
constexpr int64_t kAhead = 4;

/// Places are those of head 0.
struct Group {
  /// Past `count` the last one repeats.
  Quad<int64_t> otherPlaces;
  int64_t ownPlace;
  int64_t firstEntry;
  /// Counts from the tile's first.
  int32_t row;
  /// An empty row has one group with no entries.
  int16_t count;
  bool endsRow;
};

/// One thread's buffers and its work on a tile. A *slot* numbers a (group, head).
template <class T>
class alignas(kCacheLine) Worker {
  using A = Accumulator<T>;

public:
  /// `zeros` is a row of them.
  Worker(Stream &stream, const AttentionPass<T> &pass, const T *zeros)
      : pass_(pass), heads_(pass.problem.heads), keyFeatures_(pass.problem.keyFeatures),
        valueFeatures_(pass.problem.valueFeatures), zeros_(zeros),
        byKeys_(pass.kind == SweepKind::ByKeys),
        streams_(pass.ownPlace(pass.problem.copies, 0, 0) * valueFeatures_ >=
                 kStreamingBytes / int64_t{sizeof(T)}),
        factorSums_(stream, heads_, keyFeatures_), payloadSums_(stream, heads_, valueFeatures_) {
    const ScheduleView &schedule = pass.schedule;
    int64_t groups = std::min(2 * schedule.tileSize, schedule.segmentCount + schedule.entryCount);
    groups_ = stream.scratch<Group>(groups);
    for (Quad<A> **buffer : {&weights_, &gains_, &kept_, &overlaps_, &largest_})
      *buffer = stream.scratch<Quad<A>>(groups * heads_ + kGroup);
    for (Quad<A> **buffer : {&products_, &totals_, &termTotals_}) {
      *buffer = stream.scratch<Quad<A>>(heads_);
      std::fill_n(*buffer, heads_, Quad<A>{});
    }
  }

  void run(int64_t copy, int64_t tileNumber) {
    Tile tile = pass_.schedule.tile(tileNumber);
    copy_ = copy;
    chunk_ = tile.startsWithChunk ? pass_.chunk(copy, tileNumber, 0) : nullptr;
    listGroups(tile);
    findScores();
    if (pass_.isDropping())
      forEachEntry([&](const Group &group, int k, int64_t head, int64_t slot) {
        kept_[slot][k] = pass_.kept(weightNumber(group, k, head));
      });
    if (pass_.kind == SweepKind::Forward) {
      weighByLargest(tile.endSegment - tile.firstSegment);
      attend();
    } else {
      weighBySummaries();
      pullBack();
    }
    if (streams_)
      hwy::FlushStream();
  }

private:
  void listGroups(const Tile &tile) {
    const IndexArray columns{pass_.columns};
    Group *next = groups_;
    int64_t entry = tile.firstEntry;
    for (int64_t row = tile.firstSegment; row < tile.endSegment; ++row) {
      int64_t end = std::min(pass_.schedule.offset(row + 1), tile.endEntry);
      int64_t own = pass_.ownPlace(copy_, row, 0);
      int64_t other = pass_.otherPlace(copy_, row, 0);
      do {
        int64_t stop = std::min(entry + kGroup, end);
        auto place = [&](int k) {
          return other + columns[std::max<int64_t>(std::min(entry + k, stop - 1), 0)] * heads_;
        };
        *next++ = {quadOf(place),
                   own,
                   entry,
                   static_cast<int32_t>(row - tile.firstSegment),
                   static_cast<int16_t>(stop - entry),
                   stop == end};
        entry = stop;
      } while (entry < end);
    }
    groupCount_ = next - groups_;
  }

  template <class Body>
  HWY_INLINE void forEachSlot(const Body &body) const {
    for (int64_t index = 0, slot = 0; index < groupCount_; ++index) {
      const Group group = groups_[index];
#pragma GCC unroll 1
      for (int64_t head = 0; head < heads_; ++head, ++slot)
        body(group, head, slot);
    }
  }

  template <class Body>
  HWY_INLINE void forEachEntry(const Body &body) const {
    forEachSlot([&](const Group &group, int64_t head, int64_t slot) HWY_ATTR {
#pragma GCC unroll 1
      for (int k = 0; k < group.count; ++k)
        body(group, k, head, slot);
    });
  }

  int64_t weightNumber(const Group &group, int k, int64_t head) const {
    return pass_.weightNumber(copy_, group.firstEntry + k, head);
  }

  /// The rows of `matrix` for a group; zeros for its padding.
  HWY_INLINE Quad<const T *> rowsOf(const Group &group, const T *matrix, int64_t features) const {
    return quadOf(
        [&](int k) { return k < group.count ? matrix + group.otherPlaces[k] * features : zeros_; });
  }

  /// Asks for the rows that a later group will gather.
  template <class Element>
  HWY_INLINE void prefetch(int64_t index, const Element *matrix, int64_t features) const {
    for (int64_t place : groups_[std::min(index + kAhead, groupCount_ - 1)].otherPlaces)
      prefetchRow(matrix + place * features, 0, heads_ * features * int64_t{sizeof(Element)});
  }

  /// Dot products or sums, into `weights_`.
  void findRawScores() const {
    const T *own = pass_.own.factors;
    const T *other = pass_.other.factors;
    if (pass_.problem.isAdditive)
      return forEachSlot([&](const Group &group, int64_t head, int64_t slot) HWY_ATTR {
        A term = widen(own[group.ownPlace + head]);
        weights_[slot] =
            quadOf([&](int k) { return term + widen(other[group.otherPlaces[k] + head]); });
      });
    for (int64_t index = 0; index < groupCount_; ++index) {
      const Group &group = groups_[index];
      prefetch(index, other, keyFeatures_);
      dotEach(own + group.ownPlace * keyFeatures_, rowsOf(group, other, keyFeatures_), heads_,
              keyFeatures_, weights_ + index * heads_);
    }
  }

  /// Into `weights_`, with -Inf for padding; and `gains_`.
  void findScores() const {
    findRawScores();
    hn::ScalableTag<A> d;
    const auto factor = hn::Set(d, pass_.factor);
    const auto ofPositive = hn::Set(d, pass_.gain(1));
    auto *scores = reinterpret_cast<A *>(weights_);
    auto *gains = reinterpret_cast<A *>(gains_);
    for (size_t first = 0, end = groupCount_ * heads_ * kGroup; first < end;
         first += hn::Lanes(d)) {
      auto raw = hn::LoadU(d, scores + first);
      auto gain = hn::IfThenElse(hn::Gt(raw, hn::Zero(d)), ofPositive, factor);
      hn::StoreU(gain, d, gains + first);
      hn::StoreU(hn::Mul(raw, gain), d, scores + first);
    }
    if (pass_.problem.keyBias)
      forEachEntry([&](const Group &group, int k, int64_t head, int64_t slot) {
        weights_[slot][k] +=
            pass_.keyBias((byKeys_ ? group.ownPlace : group.otherPlaces[k]) + head);
      });
    if (pass_.problem.bias)
      forEachEntry([&](const Group &group, int k, int64_t head, int64_t slot) {
        weights_[slot][k] += pass_.bias(weightNumber(group, k, head));
      });
    forEachSlot([&](const Group &group, int64_t, int64_t slot) HWY_ATTR {
      Quad<A> quad = weights_[slot];
      weights_[slot] = quadOf(
          [&](int k) { return k < group.count ? quad[k] : -std::numeric_limits<A>::infinity(); });
    });
  }

  void exponentiateWeights() const {
    exponentiate(reinterpret_cast<A *>(weights_), groupCount_ * heads_ * kGroup);
  }

  /// Turns scores into `exp(score - largest)`, and keeps each row's largest in `largest_`.
  void weighByLargest(int64_t rows) const {
    auto all = [](A number) { return Quad<A>{number, number, number, number}; };
    std::fill_n(largest_, rows * heads_, all(AttentionPass<T>::kLowest));
    forEachSlot([&](const Group &group, int64_t head, int64_t slot) HWY_ATTR {
      Quad<A> &largest = largest_[group.row * heads_ + head];
      largest = quadOf([&](int k) { return std::max(largest[k], weights_[slot][k]); });
    });
    for (Quad<A> &quad : std::span(largest_, rows * heads_))
      quad = all(std::max(std::max(quad[0], quad[1]), std::max(quad[2], quad[3])));
    forEachSlot([&](const Group &group, int64_t head, int64_t slot) HWY_ATTR {
      const Quad<A> &largest = largest_[group.row * heads_ + head];
      weights_[slot] = quadOf([&](int k) { return weights_[slot][k] - largest[k]; });
    });
    exponentiateWeights();
  }

  /// Turns scores into the weights of the forward sweep, and fills `overlaps_`.
  void weighBySummaries() const {
    auto forEachSummary = [&](const auto &body) HWY_ATTR {
      forEachSlot([&](const Group &group, int64_t head, int64_t slot) HWY_ATTR {
        if (byKeys_)
          body(slot, quadOf([&](int k) { return &pass_.summary(group.otherPlaces[k] + head); }));
        else
          body(slot, quadOf([&](int) { return &pass_.summary(group.ownPlace + head); }));
      });
    };
    if (byKeys_)
      for (int64_t index = 0; index < groupCount_; ++index)
        prefetch(index - kAhead, &pass_.summary(0), 1);
    forEachSummary([&](int64_t slot, Quad<const QuerySummary<A> *> of) HWY_ATTR {
      weights_[slot] = quadOf([&](int k) { return weights_[slot][k] - of[k]->normalizer.largest; });
    });
    exponentiateWeights();
    forEachSummary([&](int64_t slot, Quad<const QuerySummary<A> *> of) HWY_ATTR {
      weights_[slot] =
          quadOf([&](int k) { return weights_[slot][k] * of[k]->normalizer.inverseSum; });
      overlaps_[slot] = quadOf([&](int k) { return of[k]->overlap; });
    });
  }

  /// What dropout leaves of `numbers`.
  HWY_INLINE Quad<A> dropped(Quad<A> numbers, const Group &group, int64_t slot) const {
    return quadOf([&](int k) { return k < group.count ? numbers[k] * kept_[slot][k] : 0; });
  }

  HWY_INLINE static void addTo(Quad<A> &totals, Quad<A> more) {
    totals = quadOf([&](int k) { return totals[k] + more[k]; });
  }

  HWY_INLINE static A takeSum(Quad<A> &totals) {
    Quad<A> parts = std::exchange(totals, {});
    return (parts[0] + parts[1]) + (parts[2] + parts[3]);
  }

  /// Null unless the group's row is the tile's chunk.
  HWY_INLINE A *chunkOf(const Group &group, int64_t head) const {
    return chunk_ && group.row == 0 ? chunk_ + head * pass_.chunkWidth() : nullptr;
  }

  HWY_INLINE static T *rowIn(void *matrix, int64_t place, int64_t features) {
    return matrix ? static_cast<T *>(matrix) + place * features : nullptr;
  }

  void attend() const {
    const bool isDropping = pass_.isDropping();
    for (int64_t index = 0; index < groupCount_; ++index) {
      const Group &group = groups_[index];
      prefetch(index, pass_.other.payloads, valueFeatures_);
#pragma GCC unroll 1
      for (int64_t head = 0, slot = index * heads_; head < heads_; ++head, ++slot) {
        addTo(totals_[head], weights_[slot]);
        if (isDropping)
          weights_[slot] = dropped(weights_[slot], group, slot);
      }
      payloadSums_.add(rowsOf(group, pass_.other.payloads, valueFeatures_),
                       weights_ + index * heads_);
      for (int64_t head = 0; group.endsRow && head < heads_; ++head)
        finishResult(group, head);
    }
  }

  HWY_INLINE void finishResult(const Group &group, int64_t head) const {
    A largest = largest_[group.row * heads_ + head][0];
    A sum = takeSum(totals_[head]);
    int64_t place = group.ownPlace + head;
    if (A *chunk = chunkOf(group, head)) {
      payloadSums_.take(head, 1, chunk);
      chunk[valueFeatures_] = largest;
      chunk[valueFeatures_ + 1] = sum;
    } else {
      payloadSums_.take(head, pass_.finishNormalizer(place, largest, sum),
                        rowIn(pass_.problem.result, place, valueFeatures_), streams_);
    }
  }

  HWY_INLINE void pullBack(const Group &group, int64_t index, bool isDropping) const {
    Quad<const T *> payloads = rowsOf(group, pass_.other.payloads, valueFeatures_);
    dotEach(pass_.own.payloads + group.ownPlace * valueFeatures_, payloads, heads_, valueFeatures_,
            products_);
#pragma GCC unroll 1
    for (int64_t head = 0, slot = index * heads_; head < heads_; ++head, ++slot) {
      Quad<A> weights = weights_[slot];
      Quad<A> ofWeights = products_[head];
      if (isDropping) {
        ofWeights = dropped(ofWeights, group, slot);
        weights_[slot] = dropped(weights, group, slot);
      }
      Quad<A> ofScores =
          quadOf([&](int k) { return weights[k] * (ofWeights[k] - overlaps_[slot][k]); });
      Quad<A> ofRaw = quadOf([&](int k) { return ofScores[k] * gains_[slot][k]; });
      overlaps_[slot] = ofScores;
      products_[head] = ofRaw;
      addTo(totals_[head], ofScores);
      addTo(termTotals_[head], ofRaw);
    }
    if (!pass_.problem.isAdditive)
      factorSums_.add(rowsOf(group, pass_.other.factors, keyFeatures_), products_);
    if (byKeys_)
      payloadSums_.add(payloads, weights_ + index * heads_);
  }

  void pullBack() const {
    const bool isDropping = pass_.isDropping();
    for (int64_t index = 0; index < groupCount_; ++index) {
      const Group &group = groups_[index];
      prefetch(index, pass_.other.payloads, valueFeatures_);
      // Its places are another row's, whose summary may be NaN.
      if (group.count > 0)
        pullBack(group, index, isDropping);
      for (int64_t head = 0; group.endsRow && head < heads_; ++head)
        finishGradients(group, head);
    }
    if (pass_.biasGradient && !byKeys_)
      forEachEntry([&](const Group &group, int k, int64_t head, int64_t slot) {
        *rowIn(pass_.biasGradient, weightNumber(group, k, head), 1) = narrow<T>(overlaps_[slot][k]);
      });
  }

  HWY_INLINE void finishGradients(const Group &group, int64_t head) const {
    A *chunk = chunkOf(group, head);
    int64_t place = group.ownPlace + head;
    auto storeRow = [&](const RowSums<T> &sums, void *gradient, int64_t features, int64_t offset)
                        HWY_ATTR {
                          if (chunk)
                            sums.take(head, 1, chunk + offset);
                          else
                            sums.take(head, 1, rowIn(gradient, place, features), streams_);
                        };
    auto storeSum = [&](Quad<A> &totals, void *gradient, int64_t offset) HWY_ATTR {
      A sum = takeSum(totals);
      if (chunk)
        chunk[offset] = sum;
      else if (gradient)
        *rowIn(gradient, place, 1) = narrow<T>(sum);
    };
    if (pass_.problem.isAdditive)
      storeSum(termTotals_[head], pass_.factorGradient, 0);
    else
      storeRow(factorSums_, pass_.factorGradient, keyFeatures_, 0);
    if (byKeys_) {
      storeRow(payloadSums_, pass_.valueGradient, valueFeatures_, keyFeatures_);
      storeSum(totals_[head], pass_.biasGradient, keyFeatures_ + valueFeatures_);
    }
  }

  const AttentionPass<T> &pass_;
  const int64_t heads_, keyFeatures_, valueFeatures_;
  const T *zeros_;
  const bool byKeys_, streams_;

  int64_t copy_ = 0;
  A *chunk_ = nullptr;
  Group *groups_ = nullptr;
  int64_t groupCount_ = 0;
  /// By slot. `overlaps_` ends up as the cotangents of the scores.
  Quad<A> *weights_ = nullptr, *gains_ = nullptr, *kept_ = nullptr, *overlaps_ = nullptr;
  /// By row and head.
  Quad<A> *largest_ = nullptr;
  /// By head. The totals are of the row so far: of its weights or their scores' cotangents, and of
  /// the cotangents of additive raw scores.
  Quad<A> *products_ = nullptr, *totals_ = nullptr, *termTotals_ = nullptr;
  RowSums<T> factorSums_, payloadSums_;
};

template <class T>
void finishCutRows(Stream &stream, const AttentionPass<T> &pass) {
  const ScheduleView &schedule = pass.schedule;
  std::vector<int64_t> firstTiles;
  for (int64_t tile = 0; tile < schedule.tileCount; ++tile)
    if (schedule.chunksFrom(tile) > 0)
      firstTiles.push_back(tile);
  int64_t rows = std::ssize(firstTiles);
  constexpr int64_t kGrain = 16;
  parallelFor(stream, pass.problem.copies * rows, kGrain, [&](int64_t begin, int64_t end) {
    for (int64_t index = begin; index < end; ++index) {
      int64_t tile = firstTiles[index % rows];
      int64_t count = schedule.chunksFrom(tile);
      for (int64_t head = 0; head < pass.problem.heads; ++head)
        for (int64_t position = 0; position < pass.chunkWidth(); ++position)
          pass.finishChunks(index / rows, tile, count, head, position);
    }
  });
}

template <class T>
void runSweep(Stream &stream, const AttentionProblem &problem, const AttentionSweep &sweep) {
  int64_t tiles = sweep.schedule.tileCount;
  AttentionPass<T> pass(stream, problem, sweep, sweep.memberColumns < kTileSize ? 0 : tiles);
  int64_t width = problem.heads * std::max(problem.keyFeatures, problem.valueFeatures);
  T *zeros = stream.scratch<T>(width);
  std::fill_n(zeros, width, T{});
  int64_t tasks = problem.copies * tiles;
  int64_t steps = std::min(kTileSize, sweep.schedule.segmentCount + sweep.schedule.entryCount);
  int64_t grain = ceilDiv(kTaskWork, steps * (8 * problem.heads + width / 4));
  std::vector<Worker<T>> workers;
  while (std::ssize(workers) < (tasks > grain ? threadCount(stream) : 1))
    workers.emplace_back(stream, pass, zeros);
  parallelTasks(stream, ceilDiv(tasks, grain), [&](int64_t task, int thread) {
    for (int64_t index = task * grain; index < std::min(tasks, (task + 1) * grain); ++index)
      workers[thread].run(index / tiles, index % tiles);
  });
  finishCutRows(stream, pass);
}

template <class T>
void summarizeQueries(const AttentionProblem &problem, int64_t begin, int64_t end) {
  int64_t features = problem.valueFeatures;
  for (int64_t place = begin; place < end; ++place) {
    const T *result = static_cast<const T *>(problem.result) + place * features;
    // Rounds as the cotangents of the weights do, so that a lone key's score gets exactly 0.
    Quad<Accumulator<T>> overlap;
    dotEach(static_cast<const T *>(problem.incoming) + place * features,
            {result, result, result, result}, 1, features, &overlap);
    storeSummary<T>(problem, place, overlap[0]);
  }
}

struct Kernels final : AttentionKernels {
  Needs needs(const AttentionProblem &, int64_t) const override { return {kTileSize, false}; }

  void summarize(Stream &stream, const AttentionProblem &problem) const override {
    dispatch<FloatTypes>(problem.dtype, [&]<class T>() {
      parallelFor(stream, problem.copies * problem.queryCount * problem.heads,
                  ceilDiv(kTaskWork, 8 + problem.valueFeatures),
                  [&](int64_t begin, int64_t end) { summarizeQueries<T>(problem, begin, end); });
    });
  }

  void run(Stream &stream, const AttentionProblem &problem,
           const AttentionSweep &sweep) const override {
    dispatch<FloatTypes>(problem.dtype, [&]<class T>() { runSweep<T>(stream, problem, sweep); });
  }
};

} // namespace

const KernelFamily *attentionKernels() { return instanceOf<Kernels>(); }

} // namespace sparse_mlir::kernels::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
SPARSE_REGISTER_CPU_KERNELS(AttentionKernels, attentionKernels)
#endif
