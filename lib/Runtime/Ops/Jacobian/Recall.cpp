// Keeps a Jacobian's pattern between calls, under a digest of all that it follows from.
#include "Runtime/Plans/Contents.h"
#include "Runtime/Plans/PatternArrays.h"
#include "Runtime/Plans/Sightings.h"
#include "sparse-mlir/Kernels/Random/Philox.h"
#include "sparse-mlir/Runtime/Calls/Jacobian.h"

namespace sparse_mlir::runtime {
namespace {

/// The Davies-Meyer construction, with Philox as its block cipher.
class Hash {
public:
  void add(uint64_t word) {
    kernels::PhiloxBlock mixed = kernels::philox(word, state_.high, state_.low);
    state_ = {state_.low ^ mixed.low, state_.high ^ mixed.high};
  }
  void add(std::span<const int64_t> words) {
    add(words.size());
    for (int64_t word : words)
      add(word);
  }
  Shape words() const {
    return {static_cast<int64_t>(state_.low), static_cast<int64_t>(state_.high)};
  }

private:
  kernels::PhiloxBlock state_ = {};
};

void addTensor(Hash &hash, Context &context, const Tensor &tensor, const void *asker) {
  hash.add(tensor.shape());
  if (tensor.dtype() != DType::I32 && tensor.dtype() != DType::I64)
    return;
  if (tensor.elements() <= Shape::kCapacity) {
    Shape words = Shape::filled(static_cast<int>(tensor.elements()), 0);
    tensor.download(context, &words[0]);
    hash.add(words);
    return;
  }
  Ref<Structure> contents = identifyContents(context, tensor, asker);
  hash.add(contents ? contents->id() : make<Token>()->id());
}

PlanKey keyOf(const Token &slot, const Shape &digest) {
  return {"remembered", &slot, nullptr, digest};
}

} // namespace

void execute(const DigestCall &call) {
  Hash hash;
  hash.add(call.salt());
  for (const Object &value : call.values()) {
    if (value.kind() == Object::Kind::Tensor)
      addTensor(hash, call.context(), static_cast<const Tensor &>(value), &call.resultType());
    else if (value.kind() == Object::Kind::Pattern || value.kind() == Object::Kind::Plan)
      hash.add(static_cast<const Structure &>(value).id());
    else
      fail("takes tensors, patterns and plans");
  }
  call.setResult(Tensor::ofIntegers(hash.words(), 1));
}

void execute(const RecallCall &call) {
  static auto &sightings = *new Sightings;
  Context &context = call.context();
  Shape digest = call.digest();
  uint64_t fingerprint = digest[0] ^ reinterpret_cast<uintptr_t>(&context.device());
  Ref<Token> kept = sightings.note(fingerprint, &call.resultType());
  const Token &slot = call.setSlot(kept ? kept : make<Token>());
  Ref<Structure> found = context.plans().find(keyOf(slot, digest));
  call.setFound(found ? 1 : 0);
  call.setResult(found ? static_cast<Pattern *>(found.get())
                       : PatternArrays::allocate(context, {0, 0}, 0).finish());
}

void execute(const RememberCall &call) {
  call.context().plans().insert(keyOf(call.slot(), call.digest()), &call.pattern());
  call.setResult(&call.pattern());
}

} // namespace sparse_mlir::runtime
