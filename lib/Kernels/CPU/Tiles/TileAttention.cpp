// Attention on dense tiles, as in FlashAttention. A task takes one strip of one head. The strip's
// rows lie in lanes, so scores and weights are `[columns, height]`, and sums `[features, height]`.
#include "Kernels/Common/Core/Summation.h"
#include "Kernels/Common/Tiles/TilePass.h"
#include "sparse-mlir/Support/Dispatch.h"

#include "Kernels/CPU/Core/EachTarget.h"

#include "StripLanes.h"

HWY_BEFORE_NAMESPACE();
namespace sparse_mlir::kernels::cpu::HWY_NAMESPACE {
namespace {

template <class T>
class alignas(64) Worker {
  using A = Accumulator<T>;
  using Tag = hn::ScalableTag<A>;
  using Vector = hn::Vec<Tag>;
  using Bits = hwy::MakeUnsigned<A>;
  static constexpr int kBitsPerLane = 8 * sizeof(Bits);
  static constexpr Tag d{};

public:
  Worker(Stream &stream, const TilePass<T> &pass)
      : pass_(pass), height_(static_cast<int>(pass.tiles.strips.height)),
        heads_(pass.problem.heads), keyFeatures_(pass.problem.keyFeatures),
        valueFeatures_(pass.problem.valueFeatures), byKeys_(pass.kind == SweepKind::ByKeys),
        isDropping_(pass.isDropping()), factors_(stream.scratch<GatheredRows<A>>(1)),
        payloads_(stream.scratch<GatheredRows<A>>(1)) {
    auto rows = [&](int64_t count) { return stream.scratch<A>(count * height_); };
    ownFactors_ = rows(keyFeatures_);
    ownPayloads_ = rows(valueFeatures_);
    for (A **tile : {&weights_, &products_, &kept_})
      *tile = rows(kTileColumns);
    int64_t factorRows = pass.kind == SweepKind::Forward ? 0 : roundUp(keyFeatures_, 2);
    int64_t payloadRows = pass.kind == SweepKind::ByQueries ? 0 : roundUp(valueFeatures_, 2);
    sumRows_ = factorRows + payloadRows + 1;
    sums_ = rows(sumRows_);
    earlierSums_ = rows(sumRows_);
    payloadSums_ = sums_ + factorRows * height_;
    totals_ = payloadSums_ + payloadRows * height_;
  }

  HWY_NOINLINE void run(int64_t copy, int64_t head, int64_t stripNumber) {
    copy_ = copy;
    head_ = head;
    strip_ = pass_.tiles.strips[stripNumber];
    ownPlace_ = pass_.ownPlace(copy, strip_, head);
    otherPlace_ = pass_.otherPlace(copy, strip_, head);
    loadStrip();
    int64_t first = pass_.tiles.firstTiles[stripNumber];
    int64_t end = pass_.tiles.firstTiles[stripNumber + 1];
    for (number_ = first; number_ < end; ++number_) {
      if (number_ > first && (number_ - first) % kLongestRun == 0)
        endRun(number_ - first == kLongestRun);
      findScores();
      if (pass_.kind == SweepKind::Forward)
        attend();
      else
        pullBack();
    }
    if (end - first > kLongestRun) {
      endRun(false);
      std::copy_n(earlierSums_, sumRows_ * height_, sums_);
    }
    finishStrip();
  }

private:
  /// Calls `body(place, lane, at)` for each vector of the tile. `at` is its position in a buffer.
  template <class Body>
  HWY_INLINE void forEachVector(const Body &body) const {
    const int width = tile_.width, height = height_;
    for (int place = 0, at = 0; place < width; ++place)
      for (int lane = 0; lane < height; lane += kLanes<A>, at += kLanes<A>)
        body(place, lane, at);
  }

  /// Calls `body(entry, at)` for each entry that the tile stores.
  template <class Body>
  HWY_INLINE void forEachEntry(const Body &body) const {
    for (int row = 0; row < strip_.rows; ++row)
      for (uint64_t bits = pass_.tiles.mask(tile_, row); bits != 0; bits &= bits - 1)
        body(pass_.entryAt(copy_, strip_, number_, row, lowestBit(bits)),
             lowestBit(bits) * height_ + row);
  }

  /// Only for a tile that is not full.
  HWY_INLINE auto isStored(int place, int lane) const {
    hn::RebindToUnsigned<Tag> words;
    return hn::RebindMask(d, hn::TestBit(hn::LoadU(words, masks_[place / kBitsPerLane] + lane),
                                         hn::Set(words, Bits{1} << place % kBitsPerLane)));
  }

  HWY_INLINE void fillAbsent(A *buffer, A filler) const {
    if (!tile_.isFull())
      forEachVector([&](int place, int lane, int at) HWY_ATTR {
        hn::Store(
            hn::IfThenElse(isStored(place, lane), hn::Load(d, buffer + at), hn::Set(d, filler)), d,
            buffer + at);
      });
  }

  HWY_INLINE void multiplyByKept(A *buffer) const {
    if (isDropping_)
      forEachVector([&](int, int, int at) HWY_ATTR {
        hn::Store(hn::Mul(hn::Load(d, buffer + at), hn::Load(d, kept_ + at)), d, buffer + at);
      });
  }

  HWY_INLINE void addToTotals(const A *buffer) const {
    for (int lane = 0; lane < height_; lane += kLanes<A>) {
      Vector sum = hn::Zero(d);
      for (int place = 0; place < tile_.width; ++place)
        sum = hn::Add(sum, hn::Load(d, buffer + place * height_ + lane));
      hn::Store(hn::Add(hn::Load(d, totals_ + lane), sum), d, totals_ + lane);
    }
  }

  /// Multiplies each of `rows` of sums by one factor for each lane.
  HWY_INLINE void scale(A *sums, int64_t rows, int lane, Vector factor) const {
    for (A *at = sums + lane, *end = at + rows * height_; at < end; at += height_)
      hn::Store(hn::Mul(hn::Load(d, at), factor), d, at);
  }

  HWY_INLINE int64_t placeOfColumn(int place) const {
    return otherPlace_ + pass_.tiles.column(number_, tile_, place) * heads_;
  }

  HWY_NOINLINE void loadStrip() {
    auto load = [&](const T *matrix, int64_t features, A *lanes) HWY_ATTR {
      putInLanes(matrix + ownPlace_ * features, heads_ * features, strip_.rows, features, height_,
                 lanes);
    };
    load(pass_.own.factors, keyFeatures_, ownFactors_);
    if (pass_.kind != SweepKind::Forward)
      load(pass_.own.payloads, valueFeatures_, ownPayloads_);
    std::fill_n(sums_, sumRows_ * height_, 0);
    std::fill_n(largest_, height_, TilePass<T>::kLowest);
    for (int row = 0; row < strip_.rows; ++row) {
      if (byKeys_ && pass_.problem.keyBias)
        keyBiases_[row] = pass_.keyBias(ownPlace_ + row * heads_);
      if (pass_.kind == SweepKind::ByQueries)
        loadSummary(row, ownPlace_ + row * heads_);
    }
  }

  HWY_INLINE void loadSummary(int index, int64_t place) {
    const QuerySummary<A> &summary = pass_.summary(place);
    largest_[index] = summary.normalizer.largest;
    inverseSums_[index] = summary.normalizer.inverseSum;
    deltas_[index] = summary.delta;
  }

  /// Loads the next tile, and puts its scores in `weights_`, with -Inf where it has no entry.
  HWY_NOINLINE void findScores() {
    tile_ = pass_.tiles.tiles[number_];
    auto load = [&](GatheredRows<A> &to, const T *matrix, int64_t features) HWY_ATTR {
      to.load(pass_.tiles, number_, matrix + otherPlace_ * features, heads_ * features, features);
    };
    load(*factors_, pass_.other.factors, keyFeatures_);
    load(*payloads_, pass_.other.payloads, valueFeatures_);
    for (int row = 0; !tile_.isFull() && row < height_; ++row)
      for (int word = 0; word < kWordBits / kBitsPerLane; ++word)
        masks_[word][row] = static_cast<Bits>(pass_.tiles.mask(tile_, row) >> word * kBitsPerLane);

    A *scores = weights_;
    LaneProduct<A, false>{*factors_, ownFactors_, scores, height_, tile_.width, keyFeatures_, false}
        .run();
    Vector factor = hn::Set(d, pass_.factor);
    forEachVector([&](int, int, int at) HWY_ATTR {
      hn::Store(hn::Mul(hn::Load(d, scores + at), factor), d, scores + at);
    });
    if (pass_.problem.keyBias) {
      for (int place = 0; !byKeys_ && place < tile_.width; ++place)
        keyBiases_[place] = pass_.keyBias(placeOfColumn(place));
      forEachVector([&](int place, int lane, int at) HWY_ATTR {
        Vector bias = byKeys_ ? hn::LoadU(d, keyBiases_ + lane) : hn::Set(d, keyBiases_[place]);
        hn::Store(hn::Add(hn::Load(d, scores + at), bias), d, scores + at);
      });
    }
    if (pass_.problem.bias)
      forEachEntry([&](int64_t entry, int at) { scores[at] += pass_.bias(entry, head_); });
    fillAbsent(scores, -std::numeric_limits<A>::infinity());
    if (isDropping_) {
      std::fill_n(kept_, tile_.width * height_, 0);
      forEachEntry([&](int64_t entry, int at) HWY_ATTR { kept_[at] = pass_.kept(entry, head_); });
    }
  }

  /// Adds the gathered rows, each times its weights, which are 0 where the tile has no entry.
  HWY_NOINLINE void addWeighted(const GatheredRows<A> &gathered, int64_t features, const A *weights,
                                A *sums) const {
    if (tile_.isFull() || gathered.areFinite(tile_.width, features))
      return LaneProduct<A, true>{gathered, weights, sums, height_, features, tile_.width, true}
          .run();
    for (int64_t feature = 0; feature < features; ++feature, sums += height_)
      for (int lane = 0; lane < height_; lane += kLanes<A>) {
        Vector sum = hn::Zero(d);
        for (int place = 0; place < tile_.width; ++place)
          sum = hn::MulAdd(
              hn::IfThenElseZero(
                  isStored(place, lane),
                  hn::Set(d, gathered.elements[place * GatheredRows<A>::kPitch + feature])),
              hn::Load(d, weights + place * height_ + lane), sum);
        hn::Store(hn::Add(hn::Load(d, sums + lane), sum), d, sums + lane);
      }
  }

  HWY_NOINLINE void attend() {
    A *weights = weights_;
    for (int lane = 0; lane < height_; lane += kLanes<A>) {
      Vector before = hn::LoadU(d, largest_ + lane), peak = before;
      for (int place = 0; place < tile_.width; ++place)
        peak = hn::Max(hn::Load(d, weights + place * height_ + lane), peak);
      hn::StoreU(peak, d, largest_ + lane);
      if (!hn::AllTrue(d, hn::Eq(before, peak)))
        scale(sums_, sumRows_, lane, exponentialOfNonPositive(d, hn::Sub(before, peak)));
    }
    forEachVector([&](int, int lane, int at) HWY_ATTR {
      Vector shifted = hn::Sub(hn::Load(d, weights + at), hn::LoadU(d, largest_ + lane));
      hn::Store(exponentialOfNonPositive(d, shifted), d, weights + at);
    });
    addToTotals(weights);
    multiplyByKept(weights);
    addWeighted(*payloads_, valueFeatures_, weights, payloadSums_);
  }

  /// `products_` goes from the gradients of the weights to those of the scores.
  HWY_NOINLINE void pullBack() {
    A *weights = weights_, *products = products_;
    for (int place = 0; byKeys_ && place < tile_.width; ++place)
      loadSummary(place, placeOfColumn(place));
    LaneProduct<A, false>{*payloads_,  ownPayloads_,   products, height_,
                          tile_.width, valueFeatures_, false}
        .run();
    multiplyByKept(products);
    const bool byKeys = byKeys_;
    forEachVector([&](int place, int lane, int at) HWY_ATTR {
      auto ofQuery = [&](const A *numbers) HWY_ATTR {
        return byKeys ? hn::Set(d, numbers[place]) : hn::LoadU(d, numbers + lane);
      };
      Vector shifted = hn::Sub(hn::Load(d, weights + at), ofQuery(largest_));
      Vector weight = hn::Mul(exponentialOfNonPositive(d, shifted), ofQuery(inverseSums_));
      hn::Store(weight, d, weights + at);
      hn::Store(hn::Mul(weight, hn::Sub(hn::Load(d, products + at), ofQuery(deltas_))), d,
                products + at);
    });
    fillAbsent(products, 0);
    if (pass_.biasGradient && byKeys)
      addToTotals(products);
    else if (pass_.biasGradient)
      forEachEntry(
          [&](int64_t entry, int at) { pass_.storeBiasGradient(entry, head_, products[at]); });
    if (pass_.factorGradient)
      addWeighted(*factors_, keyFeatures_, products, sums_);
    if (pass_.valueGradient) {
      multiplyByKept(weights);
      fillAbsent(weights, 0);
      addWeighted(*payloads_, valueFeatures_, weights, payloadSums_);
    }
  }

  /// Moves the sums of a run of tiles to `earlierSums_`.
  HWY_NOINLINE void endRun(bool isFirst) {
    for (int lane = 0; lane < height_; lane += kLanes<A>) {
      Vector peak = hn::LoadU(d, largest_ + lane);
      if (!isFirst && pass_.kind == SweepKind::Forward)
        scale(earlierSums_, sumRows_, lane,
              exponentialOfNonPositive(d, hn::Sub(hn::LoadU(d, earlierLargest_ + lane), peak)));
      hn::StoreU(peak, d, earlierLargest_ + lane);
    }
    for (int64_t at = 0; at < sumRows_ * height_; ++at)
      earlierSums_[at] = (isFirst ? 0 : earlierSums_[at]) + std::exchange(sums_[at], 0);
  }

  HWY_NOINLINE void finishStrip() const {
    auto store = [&](const A *sums, void *to, int64_t features) HWY_ATTR {
      if (to)
        takeFromLanes(sums, height_, strip_.rows, features,
                      static_cast<T *>(to) + ownPlace_ * features, heads_ * features);
    };
    if (pass_.kind != SweepKind::Forward) {
      for (int lane = 0; lane < height_; lane += kLanes<A>)
        scale(sums_, keyFeatures_, lane, hn::Set(d, pass_.factor));
      store(sums_, pass_.factorGradient, keyFeatures_);
      store(payloadSums_, pass_.valueGradient, valueFeatures_);
      store(totals_, byKeys_ ? pass_.biasGradient : nullptr, 1);
      return;
    }
    for (int row = 0; row < strip_.rows; ++row) {
      totals_[row] = totals_[row] == 0 ? 0 : 1 / totals_[row];
      static_cast<Normalizer<A> *>(pass_.problem.normalizers)[ownPlace_ + row * heads_] = {
          largest_[row], totals_[row]};
    }
    for (int lane = 0; lane < height_; lane += kLanes<A>)
      scale(payloadSums_, valueFeatures_, lane, hn::Load(d, totals_ + lane));
    store(payloadSums_, pass_.problem.result, valueFeatures_);
  }

  /// These are of queries or of keys, and so by lane in one kind of sweep and by place in another.
  A largest_[kTileColumns] = {}, inverseSums_[kTileColumns] = {}, deltas_[kTileColumns] = {};
  A keyBiases_[kTileColumns] = {};
  /// What `earlierSums_` are relative to, in a forward sweep.
  A earlierLargest_[kTileColumns] = {};
  /// The masks of the tile's rows, in words of a lane's size.
  Bits masks_[kWordBits / kBitsPerLane][kTileColumns] = {};

  const TilePass<T> &pass_;
  const int height_;
  const int64_t heads_, keyFeatures_, valueFeatures_;
  const bool byKeys_, isDropping_;
  GatheredRows<A> *factors_, *payloads_;
  A *ownFactors_ = nullptr, *ownPayloads_ = nullptr;
  A *weights_ = nullptr, *products_ = nullptr, *kept_ = nullptr;
  /// `sums_` holds those of the factors, then `payloadSums_`, and then `totals_`: the sum of the
  /// weights, or backward of the scores' gradients.
  A *sums_ = nullptr, *payloadSums_ = nullptr, *totals_ = nullptr, *earlierSums_ = nullptr;
  int64_t sumRows_ = 0;

  int64_t copy_ = 0, head_ = 0, ownPlace_ = 0, otherPlace_ = 0, number_ = 0;
  Strip strip_{};
  DenseTile tile_{};
};

struct Kernels final : TileAttentionKernels {
  TileRules rules(const AttentionProblem &problem, int64_t nnz,
                  bool /*allowsTf32*/) const override {
    if (std::max(problem.keyFeatures, problem.valueFeatures) > kMostFeatures)
      return {};
    // Moving a strip into lanes and back shows beside short rows with wide heads.
    double shortness = 1 + static_cast<double>(problem.queryCount *
                                               (problem.keyFeatures + problem.valueFeatures)) /
                               16 / static_cast<double>(nnz);
    TileRules all;
    for (int height = kTileColumns; height > 0; height -= kHeightStep)
      all.push_back({height, (height + 4) * 0.3 * shortness});
    return all;
  }

  void run(Stream &stream, const AttentionProblem &problem, const TileSweep &sweep) const override {
    dispatch<FloatTypes>(problem.dtype, [&]<class T>() {
      TilePass<T> pass(problem, sweep);
      std::vector<Worker<T>> workers;
      while (std::ssize(workers) < threadCount(stream))
        workers.emplace_back(stream, pass);
      int64_t strips = sweep.tiles.strips.count();
      // The longest strips come first, so that threads end together. Under a causal mask those are
      // the last queries, and the first keys.
      bool isReversed = sweep.kind != SweepKind::ByKeys;
      parallelTasks(stream, problem.copies * problem.heads * strips, [&](int64_t task, int thread) {
        int64_t head = task / strips, strip = task % strips;
        workers[thread].run(head / problem.heads, head % problem.heads,
                            isReversed ? strips - 1 - strip : strip);
      });
    });
  }
};

} // namespace
} // namespace sparse_mlir::kernels::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

SPARSE_REGISTER_EACH_TARGET(TileAttentionKernels, Kernels)
