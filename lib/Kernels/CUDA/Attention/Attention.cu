#include "AttentionTeam.cuh"
#include "Kernels/CUDA/Core/RoughExp.cuh"
#include "sparse-mlir/Support/Dispatch.h"

#include <numeric>

namespace sparse_mlir::kernels::cuda::attention {
namespace {

template <class T>
__device__ __forceinline__ Accumulator<T> exponential(Accumulator<T> x) {
  if constexpr (kIsHalf<T>)
    return roughExp(x);
  else
    return exp(x);
}

/// The forward pass, with an online softmax: when the largest score rises, the sums are rescaled.
template <class T, bool kPacked, int kSlice, bool kIsAdditive>
__global__ void __launch_bounds__(kThreads)
    attend(const __grid_constant__ AttentionPass<T> pass, const __grid_constant__ Layout layout) {
  using A = Accumulator<T>;
  using Slice = LoadedPack<T, kSlice>;
  const AttentionProblem &problem = pass.problem;
  Team<T, kPacked, kSlice> team(pass, layout);
  auto queries = team.own(pass.own.factors, problem.keyFeatures);
  auto keys = team.other(pass.other.factors, problem.keyFeatures);
  auto values = team.other(pass.other.payloads, problem.valueFeatures);
  Slice query = kIsAdditive ? Slice{} : queries.load(0);
  A term = kIsAdditive ? widen(pass.own.factors[team.ownPlace]) : 0;
  bool isDropping = pass.isDropping();

  Pack<A, kSlice> weighted = {};
  A largest = AttentionPass<T>::kLowest;
  A sum = 0;
  team.forEachStep([&](const auto &step) {
    [[maybe_unused]] Slice keySlices[kStep], valueSlices[kStep];
    int64_t place = team.otherPlace(step);
    A raw = kIsAdditive ? term + widen(pass.other.factors[place]) : 0;
    if constexpr (!kIsAdditive)
      team.gather(keys, step, keySlices);
    team.gather(values, step, valueSlices);
    if constexpr (!kIsAdditive)
      raw = team.dot(queries, query, keys, keySlices, step);
    A score = team.score(raw, place, step);

    A next = warpReduce(fmax(largest, score), [](A a, A b) { return fmax(a, b); }, kStep);
    A shrinking = exponential<T>(largest - next);
    A weight = exponential<T>(score - next);
    largest = next;
    sum = sum * shrinking + weight;
    if (isDropping && step.isInside())
      weight *= team.kept(step);
#pragma unroll
    for (int k = 0; k < kSlice; ++k)
      weighted[k] *= shrinking;
    team.addWeighted(weighted, weight, valueSlices);
  });

  sum = warpReduce(sum, Sum(), kStep);
  if (team.isRow()) {
    A inverse = pass.finishNormalizer(team.ownPlace, largest, sum, team.isFirstLane());
#pragma unroll
    for (int k = 0; k < kSlice; ++k)
      weighted[k] *= inverse;
  } else if (team.isChunk() && team.isFirstLane()) {
    team.chunk()[problem.valueFeatures] = largest;
    team.chunk()[problem.valueFeatures + 1] = sum;
  }
  team.store(weighted, problem.result, problem.valueFeatures, 0);
}

template <class T, bool kPacked, int kSlice, bool kIsAdditive, bool kByKeys>
__global__ void __launch_bounds__(kThreads)
    pullBack(const __grid_constant__ AttentionPass<T> pass, const __grid_constant__ Layout layout) {
  using A = Accumulator<T>;
  using Slice = LoadedPack<T, kSlice>;
  const AttentionProblem &problem = pass.problem;
  Team<T, kPacked, kSlice> team(pass, layout);
  auto ownFactors = team.own(pass.own.factors, problem.keyFeatures);
  auto ownPayloads = team.own(pass.own.payloads, problem.valueFeatures);
  auto factors = team.other(pass.other.factors, problem.keyFeatures);
  auto payloads = team.other(pass.other.payloads, problem.valueFeatures);
  Slice factor = kIsAdditive ? Slice{} : ownFactors.load(0);
  Slice payload = ownPayloads.load(0);
  A term = kIsAdditive ? widen(pass.own.factors[team.ownPlace]) : 0;
  QuerySummary<A> summary = kByKeys ? QuerySummary<A>{} : pass.summary(team.ownPlace);
  bool isDropping = pass.isDropping();

  Pack<A, kSlice> ofFactor = {}, ofValue = {};
  A ofTerm = 0, ofKeyBias = 0;
  team.forEachStep([&](const auto &step) {
    [[maybe_unused]] Slice factorSlices[kStep], payloadSlices[kStep];
    int64_t place = team.otherPlace(step);
    if constexpr (kByKeys)
      summary =
          bitCast<QuerySummary<A>>(loadRun<4>(reinterpret_cast<const A *>(&pass.summary(place))));
    A raw = kIsAdditive ? term + (kByKeys ? summary.term : widen(pass.other.factors[place])) : 0;
    if constexpr (!kIsAdditive)
      team.gather(factors, step, factorSlices);
    team.gather(payloads, step, payloadSlices);
    if constexpr (!kIsAdditive)
      raw = team.dot(ownFactors, factor, factors, factorSlices, step);
    A ofWeight = team.dot(ownPayloads, payload, payloads, payloadSlices, step);

    A score = team.score(raw, kByKeys ? team.ownPlace : place, step);
    A weight = exponential<T>(score - summary.normalizer.largest) * summary.normalizer.inverseSum;
    A kept = isDropping && step.isInside() ? team.kept(step) : 1;
    A ofScore = step.isInside() ? weight * (kept * ofWeight - summary.delta) : 0;
    if constexpr (kIsAdditive)
      ofTerm += ofScore * pass.gain(raw);
    else
      team.addWeighted(ofFactor, ofScore * pass.factor, factorSlices);
    if constexpr (kByKeys) {
      team.addWeighted(ofValue, step.isInside() ? weight * kept : 0, payloadSlices);
      ofKeyBias += ofScore;
    } else if (pass.biasGradient && step.isInside() && team.firstFeature < kStep * kSlice) {
      static_cast<T *>(pass.biasGradient)[team.entryNumber(step) * problem.heads + team.head] =
          narrow<T>(ofScore);
    }
  });

  if constexpr (kIsAdditive)
    team.storeSum(ofTerm, pass.factorGradient, 0);
  else
    team.store(ofFactor, pass.factorGradient, problem.keyFeatures, 0);
  if constexpr (kByKeys) {
    team.store(ofValue, pass.valueGradient, problem.valueFeatures, problem.keyFeatures);
    team.storeSum(ofKeyBias, pass.biasGradient, problem.keyFeatures + problem.valueFeatures);
  }
}

template <class T>
__global__ void finishCutRows(const __grid_constant__ AttentionPass<T> pass) {
  int64_t rest = threadIndex();
  int64_t position = takeDigit(rest, pass.chunkWidth());
  int64_t head = takeDigit(rest, pass.problem.heads);
  Piece piece = pass.pieces.pieces[takeDigit(rest, pass.pieces.leadingCount)];
  if (rest >= pass.problem.copies || piece.kind() != Piece::Chunk)
    return;
  if (int64_t count = pass.schedule.chunksFrom(piece.owner()); count > 0)
    pass.finishChunks(rest, piece.owner(), count, head, position);
}

template <class T, bool kPacked, int kSlice>
__global__ void summarizeQueries(const __grid_constant__ AttentionProblem problem, Layout layout,
                                 int64_t places) {
  int64_t place = min(layout.team(), places - 1);
  auto rowOf = [&](const void *matrix) {
    return Rows<T, kPacked, kSlice>(static_cast<const T *>(matrix), place, 1, problem.valueFeatures,
                                    layout.lane() * kSlice);
  };
  auto result = rowOf(problem.result);
  auto incoming = rowOf(problem.incoming);
  auto delta = warpReduce(result.dot(0, result.load(0), incoming, incoming.load(0), layout), Sum(),
                          layout.lanes);
  if (layout.lane() == 0 && layout.team() < places)
    storeSummary<T>(problem, place, delta);
}

/// Calls `body.template operator()<kPacked, kSlice>(layout)` for rows of up to so many `features`.
/// `divisor` divides the length of every row.
template <class T, class Body>
void dispatchSlices(int64_t features, int64_t divisor, bool fitsInt, const Body &body) {
  auto canPack = [&](int slice) {
    return fitsInt && divisor % slice == 0 && features <= kWarpSize * slice;
  };
  if constexpr (sizeof(T) <= 4)
    if (canPack(kWideSlice) && features > kStep * kNarrowSlice)
      return body.template operator()<true, kWideSlice>(Layout::covering(features, kWideSlice));
  Layout layout = Layout::covering(features, kNarrowSlice);
  // A slice of `f64` is too wide for one load.
  if constexpr (kNarrowSlice <= kPackWidth<T>)
    if (canPack(kNarrowSlice))
      return body.template operator()<true, kNarrowSlice>(layout);
  body.template operator()<false, kNarrowSlice>(layout);
}

template <class T, bool kPacked, int kSlice, bool kIsAdditive = false>
auto kernelFor(SweepKind kind, bool isAdditive) {
  if constexpr (!kIsAdditive)
    if (isAdditive)
      return kernelFor<T, kPacked, kSlice, true>(kind, true);
  if (kind == SweepKind::Forward)
    return attend<T, kPacked, kSlice, kIsAdditive>;
  return kind == SweepKind::ByKeys ? pullBack<T, kPacked, kSlice, kIsAdditive, true>
                                   : pullBack<T, kPacked, kSlice, kIsAdditive, false>;
}

/// With few heads at a time, L2 holds more of the most often gathered rows. That repays reading the
/// pattern again only if there are hubs, which are rows long enough to be cut.
int64_t adjacentHeads(const AttentionProblem &problem, bool hasHubs) {
  constexpr int64_t kLeastRunBytes = 256;
  int64_t heads = problem.heads;
  while (hasHubs && heads % 2 == 0 &&
         heads / 2 * problem.valueFeatures * sizeOf(problem.dtype) >= kLeastRunBytes)
    heads /= 2;
  return heads;
}

template <class T>
void runSweep(Stream &stream, const AttentionProblem &problem, AttentionSweep sweep) {
  if (sweep.memberColumns < sweep.schedule.tileSize)
    sweep.pieces.leadingCount = 0;
  bool hasHubs = sweep.pieces.leadingCount > 0;
  AttentionPass<T> pass(stream, problem, sweep, hasHubs ? sweep.schedule.tileCount : 0);
  int64_t features = std::max(problem.keyFeatures, problem.valueFeatures);
  int64_t teams = problem.copies * problem.heads * sweep.pieces.count;
  bool fitsInt = sweep.columns.dtype == DType::I32 &&
                 std::max(teams, problem.heads * features * int64_t{sizeof(T)}) < INT_MAX / 2;
  int64_t divisor = std::gcd(problem.valueFeatures, problem.isAdditive ? 0 : problem.keyFeatures);
  dispatchSlices<T>(features, divisor, fitsInt, [&]<bool kPacked, int kSlice>(Layout layout) {
    layout.adjacentHeads = adjacentHeads(problem, hasHubs);
    launch(stream, kernelFor<T, kPacked, kSlice>(sweep.kind, problem.isAdditive),
           threads(teams * layout.slabs * layout.lanes, kThreads), pass, layout);
  });
  launch(stream, finishCutRows<T>,
         threads(problem.copies * sweep.pieces.leadingCount * problem.heads * pass.chunkWidth()),
         pass);
}

struct Kernels final : AttentionKernels {
  Needs needs(const AttentionProblem &problem, int64_t nnz) const override {
    // The longest piece must not outlast the rest of the work, but each chunk costs memory.
    constexpr int64_t kLargestTile = 512;
    int64_t tileSize = 32;
    while (tileSize < kLargestTile &&
           tileSize * tileSize * 64 < nnz * problem.copies * problem.heads)
      tileSize *= 2;
    return {tileSize, true};
  }

  void summarize(Stream &stream, const AttentionProblem &problem) const override {
    int64_t features = problem.valueFeatures;
    int64_t places = problem.copies * problem.queryCount * problem.heads;
    dispatch<FloatTypes>(problem.dtype, [&]<class T>() {
      dispatchSlices<T>(features, features, true, [&]<bool kPacked, int kSlice>(Layout layout) {
        launch(stream, summarizeQueries<T, kPacked, kSlice>, threads(places * layout.lanes),
               problem, layout, places);
      });
    });
  }

  void run(Stream &stream, const AttentionProblem &problem,
           const AttentionSweep &sweep) const override {
    dispatch<FloatTypes>(problem.dtype, [&]<class T>() { runSweep<T>(stream, problem, sweep); });
  }
};

[[maybe_unused]] const bool registered = kernelTable().add<Kernels>();

} // namespace
} // namespace sparse_mlir::kernels::cuda::attention
