// A grouping is kept only once its index has come twice, so batches that are new in every step
// leave nothing behind but a fingerprint.
#include "RecentIndices.h"

#include "Runtime/Plans/Contents.h"
#include "Runtime/Plans/Reindex.h"
#include "Runtime/Plans/Sightings.h"
#include "sparse-mlir/Kernels/Edges/EdgeMap.h"
#include "sparse-mlir/Support/FunctionRef.h"

namespace sparse_mlir::runtime {
namespace {

/// Below these, sorting again costs no more than comparing, for which the host waits on a GPU.
constexpr int64_t kFewestItemsOnHost = 1 << 10;
constexpr int64_t kFewestItemsOnGpu = 1 << 16;

/// Says when it may pay to wait for samples of an index on a GPU.
class SamplingRecord {
public:
  /// Not for the sources and targets of a batch with new sizes, and seldom after many failures.
  bool isPromising(uint64_t sizes) {
    constexpr uint32_t kTries = 80, kPeriod = 2048;
    return once_.note(sizes) && twice_.note(sizes) && sinceSuccess_++ % kPeriod < kTries;
  }
  void noteSuccess() { sinceSuccess_ = 0; }

private:
  Sightings once_, twice_;
  std::atomic<uint32_t> sinceSuccess_ = 0;
};

/// The grouping that is kept under the fingerprint, if it has these keys. Otherwise that of `find`.
Ref<Grouping> keptOr(Context &context, const Tensor &index, int64_t size, Sightings &sightings,
                     uint64_t fingerprint, FunctionRef<Ref<Grouping>()> find) {
  Ref<Token> token = sightings.note(fingerprint);
  if (!token)
    return find();
  PlanKey key{"index", token.get(), nullptr, {size, index.elements()}};
  Ref<Structure> kept = context.plans().find(key);
  if (auto *known = static_cast<Grouping *>(kept.get());
      known && context.kernels<kernels::EdgeKernels>().areEqual(
                   context.stream(), index.array(), known->keys->array(), index.elements()))
    return known;
  Ref<Grouping> found = find();
  // Batches of one size come at one address, and must not keep making the host wait.
  constexpr int kPauseOnGpu = 32;
  if (kept)
    sightings.forget(fingerprint, context.isHost() ? 0 : kPauseOnGpu);
  else
    context.plans().insert(key, found);
  return found;
}

Ref<Grouping> recentGrouping(Context &context, const Tensor &index, int64_t size, bool isStrict) {
  auto build = [&] {
    auto grouping = make<Grouping>(checkedIndex(context, index, size, !isStrict), size);
    grouping->hasDistinctKeys = index.note().isDistinct;
    return grouping;
  };
  // The sources of a sample do not come again.
  if (index.rank() != 1 || context.isCaptured() || index.note().isDistinct ||
      index.elements() < (context.isHost() ? kFewestItemsOnHost : kFewestItemsOnGpu))
    return build();
  static auto &samples = *new Sightings, &addresses = *new Sightings;
  auto bySamples = [&](FunctionRef<Ref<Grouping>()> find) {
    return keptOr(context, index, size, samples, mixed(fingerprintOf(context, index), size), find);
  };
  if (context.isHost())
    return bySamples(build);
  // Samples cost a wait, which the address spares an index that stays where it is.
  static auto &sampling = *new SamplingRecord;
  uint64_t sizes = mixed(size, index.elements());
  auto find = [&] {
    if (!sampling.isPromising(sizes))
      return build();
    bool isBuilt = false;
    Ref<Grouping> found = bySamples([&] {
      isBuilt = true;
      return build();
    });
    if (!isBuilt)
      sampling.noteSuccess();
    return found;
  };
  return keptOr(context, index, size, addresses,
                mixed(sizes, reinterpret_cast<uintptr_t>(index.data())), find);
}

} // namespace

Ref<Grouping> groupIndex(Context &context, const Tensor &index, int64_t size, bool isStrict) {
  const IndexNote &note = index.note();
  isStrict |= note.isUnsigned;
  auto group = [&] { return recentGrouping(context, index, size, isStrict); };
  if (!note.contents || index.rank() != 1)
    return group();
  auto keyFor = [&](bool strict) {
    return PlanKey{"contents", note.contents.get(), nullptr, {size, index.elements(), strict}};
  };
  // An index that has passed the strict check has nothing to wrap.
  if (Ref<Structure> checked = context.plans().find(keyFor(true)))
    return static_cast<Grouping *>(checked.get());
  return context.plans().get<Grouping>(keyFor(isStrict), group);
}

} // namespace sparse_mlir::runtime
