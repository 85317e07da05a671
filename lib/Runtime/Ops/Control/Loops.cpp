// What loops keep between iterations: caches of invariant work, and tapes for the backward pass.
#include "sparse-mlir/Runtime/Calls/Control.h"
#include "sparse-mlir/Runtime/Core/Tape.h"

namespace sparse_mlir::runtime {
namespace {

std::vector<Ref<Object>> referencesTo(OperandRange<Object &> objects) {
  std::vector<Ref<Object>> references(objects.size());
  for (int index = 0; index < objects.size(); ++index)
    references[index] = &objects[index];
  return references;
}

Ref<Tape> zerosLike(Context &context, const Tape &tape) {
  auto zeros = make<Tape>();
  Tape *last = zeros.get();
  for (const Tape *next = &tape; next->rest; next = next->rest.get()) {
    for (const Ref<Object> &value : next->frame) {
      if (value->kind() == Object::Kind::Tape) {
        last->frame.emplace_back(zerosLike(context, static_cast<Tape &>(*value)));
      } else if (value->kind() == Object::Kind::Tensor) {
        if (const auto &tensor = static_cast<Tensor &>(*value); !isInteger(tensor.dtype()))
          last->frame.emplace_back(context.zeros(tensor.dtype(), tensor.shape()));
      }
    }
    last->rest = make<Tape>();
    last = last->rest.get();
  }
  return zeros;
}

} // namespace

void execute(const CacheNewCall &call) {
  using Keep = CacheNewCall::Keep;
  using enum LoopCache::Keep;
  LoopCache::Keep lasting = call.keep() == Keep::Always ? Always : UntilFull;
  call.setCache(make<LoopCache>(call.context().loopCaches(),
                                call.keep() == Keep::InBudget ? InBudget : lasting));
}

void execute(const CachePutCall &call) { call.cache().fill(referencesTo(call.values())); }

void execute(const TapeNewCall &call) { call.setResult(make<Tape>()); }

void execute(const TapeZerosCall &call) { call.setResult(zerosLike(call.context(), call.tape())); }

void execute(const TapePushCall &call) {
  Tape &tape = call.setResult(make<Tape>());
  tape.rest = &call.tape();
  tape.frame = referencesTo(call.values());
}

void execute(const TapePopCall &call) {
  const Tape &tape = call.tape();
  if (!tape.rest || std::ssize(tape.frame) != call.valuesCount())
    fail("the tape does not hold the frame that is read from it");
  call.setRest(tape.rest);
  for (int index = 0; index < call.valuesCount(); ++index)
    call.setValues(index, tape.frame[index]);
}

} // namespace sparse_mlir::runtime
