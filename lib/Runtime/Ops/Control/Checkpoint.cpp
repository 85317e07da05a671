#include "Inspect.h"
#include "sparse-mlir/Runtime/Distributed/Checkpoints.h"

namespace sparse_mlir::runtime {
namespace {

std::vector<Checkpoints::Carried> carriedBy(const Call &call) {
  std::vector<Checkpoints::Carried> values;
  values.reserve(call.operandCount());
  for (int index = 0; index < call.operandCount(); ++index)
    values.push_back({&call.operand(index), typeOfOperand(call, index),
                      call.integers("positions")[index],
                      std::ranges::count(call.integers("split"), index) > 0});
  return values;
}

} // namespace

Checkpoints *&Checkpoints::current() {
  static Checkpoints *checkpoints = nullptr;
  return checkpoints;
}

SPARSE_RUNTIME_OP(checkpoint_save) {
  if (Checkpoints *checkpoints = Checkpoints::current(); checkpoints && checkpoints->isDue())
    checkpoints->save(carriedBy(call));
}

SPARSE_RUNTIME_OP(checkpoint_restore) {
  std::vector<Checkpoints::Carried> values = carriedBy(call);
  if (Checkpoints *checkpoints = Checkpoints::current())
    checkpoints->restore({call.integer("loop"), call.flag("repeats")}, values);
  for (int index = 0; const Checkpoints::Carried &value : values)
    call.setResult(index++, value.object);
}

} // namespace sparse_mlir::runtime
