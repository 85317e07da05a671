#include "Contents.h"

#include "Reindex.h"
#include "Sightings.h"
#include "sparse-mlir/Kernels/Edges/EdgeMap.h"
#include "sparse-mlir/Runtime/Plans/Derived.h"

namespace sparse_mlir::runtime {

uint64_t fingerprintOf(Context &context, const Tensor &indices) {
  // A GPU hands over so few without a copy.
  constexpr int64_t kSamples = 32;
  auto hash = static_cast<uint64_t>(reinterpret_cast<uintptr_t>(&context.device()));
  for (int64_t size : indices.shape())
    hash = mixed(hash, size);
  int64_t count = std::min(kSamples, indices.elements());
  if (count == 0)
    return hash;
  int64_t step = indices.elements() / count;
  kernels::Array samples = indices.array();
  std::array<int64_t, kSamples> downloaded{};
  if (!context.isHost()) {
    Ref<Tensor> taken = shifted(context, samples, step, 0, count, DType::I64);
    taken->download(context, downloaded.data());
    samples = {downloaded.data(), DType::I64};
    step = 1;
  }
  for (int64_t sample = 0; sample < count; ++sample)
    hash = mixed(hash, kernels::IndexArray(samples)[sample * step]);
  return hash;
}

Ref<Structure> identifyContents(Context &context, const Tensor &indices, const void *asker,
                                int64_t largest) {
  static auto &sightings = *new Sightings;
  uint64_t fingerprint = fingerprintOf(context, indices);
  int64_t count = indices.elements();
  Ref<Token> token = sightings.note(fingerprint, asker);
  auto key = [&] { return PlanKey{"contents", token.get(), nullptr, indices.shape()}; };
  if (Ref<Structure> known = token ? context.plans().find(key()) : Ref<Structure>()) {
    kernels::Array copy = static_cast<DerivedIndices &>(*known).indices->array();
    if (count == 0 || context.kernels<kernels::EdgeKernels>().areEqual(
                          context.stream(), indices.array(), copy, count))
      return known;
    sightings.forget(fingerprint);
    token = sightings.note(fingerprint, asker);
  }
  if (!token)
    return {};
  DType type = std::min(indices.dtype(), context.indexTypeFor(largest));
  Ref<Structure> copy = make<DerivedIndices>(shifted(context, indices.array(), 1, 0, count, type));
  context.plans().insert(key(), copy);
  return copy;
}

} // namespace sparse_mlir::runtime
