#include "Kernels/Common/Attention/Attention.h"

#include "sparse-mlir/Support/Dispatch.h"

#include "Kernels/CPU/Core/EachTarget.h"

#include "AttentionTile.h"

HWY_BEFORE_NAMESPACE();
namespace sparse_mlir::kernels::cpu::HWY_NAMESPACE {
namespace {

/// Small enough that the keys of a tile are still in a core's cache for their second use.
constexpr int64_t kTileSize = 512;

/// One thread's state. It applies the weights of a tile to the rows that they point to.
template <class T>
class alignas(kCacheLine) Worker {
  using A = Accumulator<T>;

public:
  Worker(Stream &stream, const AttentionPass<T> &pass, const T *zeros)
      : pass_(pass), heads_(pass.problem.heads), keyFeatures_(pass.problem.keyFeatures),
        valueFeatures_(pass.problem.valueFeatures), byKeys_(pass.kind == SweepKind::ByKeys),
        streams_(pass.ownPlace(pass.problem.copies, 0, 0) * valueFeatures_ >=
                 kStreamingBytes / int64_t{sizeof(T)}),
        tile_(stream, pass, zeros), factorSums_(stream, heads_, keyFeatures_),
        payloadSums_(stream, heads_, valueFeatures_) {
    for (Quad<A> **buffer : {&products_, &totals_, &termTotals_}) {
      *buffer = stream.scratch<Quad<A>>(heads_);
      std::fill_n(*buffer, heads_, Quad<A>{});
    }
  }

  void run(int64_t copy, int64_t tileNumber) {
    Tile tile = pass_.schedule.tile(tileNumber);
    chunk_ = tile.startsWithChunk ? pass_.chunk(copy, tileNumber, 0) : nullptr;
    tile_.load(copy, tile);
    if (pass_.kind == SweepKind::Forward)
      attend();
    else if (valueFeatures_ > kLongestHead<T>)
      pullBack<true>();
    else
      pullBack<false>();
    if (streams_)
      hwy::FlushStream();
  }

private:
  template <class D>
  HWY_INLINE static void addTo(D d, A *totals, hn::Vec<D> more) {
    hn::StoreU(hn::Add(hn::LoadU(d, totals), more), d, totals);
  }

  HWY_INLINE static A takeSum(Quad<A> &totals) {
    A sum = (totals[0] + totals[1]) + (totals[2] + totals[3]);
    totals.fill(0);
    return sum;
  }

  /// Null unless the group's row is the tile's chunk.
  HWY_INLINE A *chunkOf(const EntryGroup &group, int64_t head) const {
    return chunk_ && group.row == 0 ? chunk_ + head * pass_.chunkWidth() : nullptr;
  }

  HWY_INLINE static T *rowIn(void *matrix, int64_t place, int64_t features) {
    return matrix ? static_cast<T *>(matrix) + place * features : nullptr;
  }

  HWY_NOINLINE void attend() const {
    const int64_t heads = heads_;
    A *totals = numbersOf(totals_);
    for (int64_t index = 0; index < tile_.groupCount; ++index) {
      const EntryGroup &group = tile_.groups[index];
      Quad<A> *quads = tile_.weights + index * heads;
      A *weights = numbersOf(quads);
      const A *kept = tile_.kept ? numbersOf(tile_.kept + index * heads) : nullptr;
      forQuads<A>(heads, [&](auto d, int64_t at) HWY_ATTR {
        auto weight = hn::LoadU(d, weights + at);
        addTo(d, totals + at, weight);
        if (kept)
          hn::StoreU(hn::Mul(weight, hn::LoadU(d, kept + at)), d, weights + at);
      });
      payloadSums_.add(tile_.rowsOf(group, pass_.other.payloads, valueFeatures_), quads,
                       tile_.upcoming(index, pass_.other.payloads, valueFeatures_));
      if (group.endsRow)
        finishResults(group);
    }
  }

  HWY_NOINLINE void finishResults(const EntryGroup &group) const {
    for (int64_t head = 0, place = group.ownPlace; head < heads_; ++head, ++place) {
      A largest = tile_.largest[group.row * heads_ + head][0];
      A sum = takeSum(totals_[head]);
      if (A *chunk = chunkOf(group, head)) {
        payloadSums_.take(head, 1, chunk);
        chunk[valueFeatures_] = largest;
        chunk[valueFeatures_ + 1] = sum;
      } else {
        payloadSums_.take(head, pass_.finishNormalizer(place, largest, sum),
                          rowIn(pass_.problem.result, place, valueFeatures_), streams_);
      }
    }
  }

  /// The backward pass of the softmax for one group. `products_` goes from the weights' gradients
  /// to the raw scores', the scores' gradients replace the deltas, and the weights get their
  /// dropout.
  HWY_INLINE void pullBackSoftmax(int64_t firstSlot) const {
    A *products = numbersOf(products_);
    A *totals = numbersOf(totals_);
    A *termTotals = numbersOf(termTotals_);
    A *weights = numbersOf(tile_.weights + firstSlot);
    A *deltas = numbersOf(tile_.deltas + firstSlot);
    const A *gains = numbersOf(tile_.gains + firstSlot);
    const A *kept = tile_.kept ? numbersOf(tile_.kept + firstSlot) : nullptr;
    forQuads<A>(heads_, [&](auto d, int64_t at) HWY_ATTR {
      auto weight = hn::LoadU(d, weights + at);
      auto ofWeight = hn::LoadU(d, products + at);
      if (kept) {
        ofWeight = hn::Mul(ofWeight, hn::LoadU(d, kept + at));
        hn::StoreU(hn::Mul(weight, hn::LoadU(d, kept + at)), d, weights + at);
      }
      auto ofScore = hn::Mul(weight, hn::Sub(ofWeight, hn::LoadU(d, deltas + at)));
      auto ofRaw = hn::Mul(ofScore, hn::LoadU(d, gains + at));
      hn::StoreU(ofScore, d, deltas + at);
      hn::StoreU(ofRaw, d, products + at);
      addTo(d, totals + at, ofScore);
      addTo(d, termTotals + at, ofRaw);
    });
  }

  template <bool kHasLongHeads>
  HWY_NOINLINE void pullBack() const {
    for (int64_t index = 0; index < tile_.groupCount; ++index) {
      const EntryGroup &group = tile_.groups[index];
      // An empty row has loaded another row's summaries, which may be NaN.
      if (group.count > 0) {
        Quad<const T *> payloads = tile_.rowsOf(group, pass_.other.payloads, valueFeatures_);
        dotEach<kHasLongHeads>(pass_.own.payloads + group.ownPlace * valueFeatures_, payloads,
                               heads_, valueFeatures_, products_,
                               tile_.upcoming(index, pass_.other.payloads, valueFeatures_));
        pullBackSoftmax(index * heads_);
        if (byKeys_)
          payloadSums_.add(payloads, tile_.weights + index * heads_);
        if (!pass_.problem.isAdditive)
          factorSums_.add(tile_.rowsOf(group, pass_.other.factors, keyFeatures_), products_);
      }
      if (group.endsRow)
        finishGradients(group);
    }
    if (pass_.biasGradient && !byKeys_)
      tile_.forEachWeight(tile_.deltas, [&](A ofScore, int64_t entry, int64_t head) {
        static_cast<T *>(pass_.biasGradient)[entry * heads_ + head] = narrow<T>(ofScore);
      });
  }

  HWY_NOINLINE void finishGradients(const EntryGroup &group) const {
    for (int64_t head = 0, place = group.ownPlace; head < heads_; ++head, ++place) {
      A *chunk = chunkOf(group, head);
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
          static_cast<T *>(gradient)[place] = narrow<T>(sum);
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
  }

  const AttentionPass<T> &pass_;
  const int64_t heads_, keyFeatures_, valueFeatures_;
  const bool byKeys_, streams_;
  AttentionTile<T> tile_;
  A *chunk_ = nullptr;
  /// One for each head. `totals_` sums the row's weights, or backward its scores' gradients, and
  /// `termTotals_` the gradients of its raw scores.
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
  parallelForEach(stream, pass.problem.copies * rows, kGrain, [&](int64_t index, int) {
    int64_t tile = firstTiles[index % rows];
    int64_t count = schedule.chunksFrom(tile);
    for (int64_t head = 0; head < pass.problem.heads; ++head)
      for (int64_t position = 0; position < pass.chunkWidth(); ++position)
        pass.finishChunks(index / rows, tile, count, head, position);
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
  parallelForEach(stream, tasks, grain, [&](int64_t index, int thread) {
    workers[thread].run(index / tiles, index % tiles);
  });
  finishCutRows(stream, pass);
}

template <class T, bool kHasLongHeads>
void summarizeQueries(const AttentionProblem &problem, int64_t begin, int64_t end) {
  int64_t features = problem.valueFeatures;
  for (int64_t place = begin; place < end; ++place) {
    const T *result = static_cast<const T *>(problem.result) + place * features;
    // This rounds as the weights' gradients do, so the score of a row's only key gets exactly 0.
    Quad<Accumulator<T>> delta;
    dotEach<kHasLongHeads>(static_cast<const T *>(problem.incoming) + place * features,
                           {result, result, result, result}, 1, features, &delta);
    storeSummary<T>(problem, place, delta[0]);
  }
}

struct Kernels final : AttentionKernels {
  Needs needs(const AttentionProblem &, int64_t) const override { return {kTileSize, false}; }

  void summarize(Stream &stream, const AttentionProblem &problem) const override {
    dispatch<FloatTypes>(problem.dtype, [&]<class T>() {
      auto summarizeSome = problem.valueFeatures > kLongestHead<T> ? summarizeQueries<T, true>
                                                                   : summarizeQueries<T, false>;
      parallelFor(stream, problem.copies * problem.queryCount * problem.heads,
                  ceilDiv(kTaskWork, 8 + problem.valueFeatures),
                  [&](int64_t begin, int64_t end) { summarizeSome(problem, begin, end); });
    });
  }

  void run(Stream &stream, const AttentionProblem &problem,
           const AttentionSweep &sweep) const override {
    dispatch<FloatTypes>(problem.dtype, [&]<class T>() { runSweep<T>(stream, problem, sweep); });
  }
};

} // namespace
} // namespace sparse_mlir::kernels::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

SPARSE_REGISTER_EACH_TARGET(AttentionKernels, Kernels)
