#include "Inspect.h"
#include "sparse-mlir/Runtime/Calls/Control.h"
#include "sparse-mlir/Runtime/Distributed/Checkpoints.h"

namespace sparse_mlir::runtime {
namespace {

std::vector<Checkpoints::Carried> carriedBy(const auto &call) {
  std::span split = call.split().value_or(std::span<const int64_t>());
  std::vector<Checkpoints::Carried> values;
  for (Object &value : call.values())
    values.push_back({&value, typeOf(call.context(), value), call.positions()[values.size()],
                      std::ranges::count(split, std::ssize(values)) > 0});
  return values;
}

} // namespace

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
  for (int index = 0; const Checkpoints::Carried &value : values)
    call.setRestored(index++, value.object);
}

} // namespace sparse_mlir::runtime
