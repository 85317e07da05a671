// A grouping is kept only once its index has come twice, so batches that are new in every step
// leave nothing behind but a fingerprint.
#include "RecentIndices.h"

#include "Runtime/Plans/Reindex.h"
#include "Runtime/Plans/Sightings.h"
#include "sparse-mlir/Kernels/Edges/EdgeMap.h"

namespace sparse_mlir::runtime {
namespace {

/// Below these, sorting again costs no more than comparing, for which the host waits on a GPU.
constexpr int64_t kFewestItemsOnHost = 1 << 10;
constexpr int64_t kFewestItemsOnGpu = 1 << 16;

/// Of some elements only, or on a GPU of the address. It finds a candidate, and proves nothing.
uint64_t fingerprintOf(const Context &context, const Tensor &index, int64_t size) {
  constexpr int64_t kSamples = 32;
  constexpr uint64_t kOdd = 0x9E3779B97F4A7C15;
  kernels::IndexArray elements(index.array());
  uint64_t hash = static_cast<uint64_t>(size) * kOdd + index.elements();
  if (!context.isHost())
    return hash * kOdd + reinterpret_cast<uintptr_t>(index.data());
  for (int64_t sample = 0; sample <= kSamples; ++sample)
    hash = hash * kOdd + elements[(index.elements() - 1) / kSamples * sample];
  return hash;
}

Ref<Grouping> recentGrouping(Context &context, const Tensor &index, int64_t size, bool isStrict) {
  auto build = [&] {
    auto grouping = make<Grouping>(checkedIndex(context, index, size, !isStrict), size);
    grouping->hasDistinctKeys = index.note().isDistinct;
    return grouping;
  };
  if (index.rank() != 1 || context.isCaptured() ||
      index.elements() < (context.isHost() ? kFewestItemsOnHost : kFewestItemsOnGpu))
    return build();
  static auto &sightings = *new Sightings;
  uint64_t fingerprint = fingerprintOf(context, index, size);
  Ref<Token> token = sightings.note(fingerprint);
  if (!token)
    return build();
  PlanKey key{"index", token.get(), nullptr, {size, index.elements()}};
  Ref<Structure> found = context.plans().find(key);
  if (auto *known = static_cast<Grouping *>(found.get());
      known && context.kernels<kernels::EdgeKernels>().areEqual(
                   context.stream(), index.array(), known->keys->array(), index.elements()))
    return known;
  Ref<Grouping> built = build();
  // Batches of one size come at one address, and must not keep making the host wait.
  constexpr int kPauseOnGpu = 32;
  if (found)
    sightings.forget(fingerprint, context.isHost() ? 0 : kPauseOnGpu);
  else
    context.plans().insert(key, built);
  return built;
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
