// What loops keep between iterations: caches of invariant work, tapes and checkpoints.
#include "Inspect.h"
#include "Runtime/Ops/Solve/Direct.h"
#include "sparse-mlir/Runtime/Calls/Control.h"
#include "sparse-mlir/Runtime/Core/Tape.h"
#include "sparse-mlir/Runtime/Distributed/Checkpoints.h"

namespace sparse_mlir::runtime {
namespace {

std::vector<Ref<Object>> referencesTo(OperandRange<Object &> objects) {
  std::vector<Ref<Object>> references(objects.size());
  for (int index = 0; index < objects.size(); ++index)
    references[index] = &objects[index];
  return references;
}

Ref<Tape> zerosLike(Context &context, const Tape &tape, Object *filler) {
  auto zeros = make<Tape>();
  Tape *last = zeros.get();
  for (const Tape *next = &tape; next->rest; next = next->rest.get()) {
    for (const Ref<Object> &value : next->frame) {
      if (value->kind() == Object::Kind::Tape) {
        last->frame.emplace_back(zerosLike(context, static_cast<Tape &>(*value), filler));
      } else if (value->kind() == Object::Kind::Tensor) {
        if (const auto &tensor = static_cast<Tensor &>(*value); !isInteger(tensor.dtype()))
          last->frame.emplace_back(
              filler ? Ref(filler) : Ref<Object>(context.zeros(tensor.dtype(), tensor.shape())));
      }
    }
    last->rest = make<Tape>();
    last = last->rest.get();
  }
  return zeros;
}

std::vector<Checkpoints::Carried> carriedBy(const auto &call) {
  std::span split = call.split().value_or(std::span<const int64_t>());
  std::vector<Checkpoints::Carried> values;
  for (Object &value : call.values())
    values.push_back({&value, typeOf(call.context(), value), call.positions()[values.size()],
                      std::ranges::count(split, std::ssize(values)) > 0});
  return values;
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

void execute(const TapeZerosCall &call) {
  call.setResult(zerosLike(call.context(), call.tape(), call.filler()));
}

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

Checkpoints *&Checkpoints::current() {
  static Checkpoints *checkpoints = nullptr;
  return checkpoints;
}

void execute(const CheckpointSaveCall &call) {
  if (Checkpoints *checkpoints = Checkpoints::current(); checkpoints && checkpoints->isDue())
    checkpoints->save(carriedBy(call));
}

void execute(const CheckpointRestoreCall &call) {
  std::vector<Checkpoints::Carried> values = carriedBy(call);
  if (Checkpoints *checkpoints = Checkpoints::current())
    checkpoints->restore({call.loop(), call.repeats()}, values);
  for (int index = 0; const Checkpoints::Carried &value : values) {
    restoreFactors(call.context(), call.values()[index], *value.object);
    call.setRestored(index++, value.object);
  }
}

} // namespace sparse_mlir::runtime
