#include "sparse-mlir/Runtime/Core/Tape.h"

#include "sparse-mlir/Runtime/Core/Call.h"

namespace sparse_mlir::runtime {
namespace {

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

SPARSE_RUNTIME_OP(tape_new) { call.setResult(0, make<Tape>()); }

SPARSE_RUNTIME_OP(tape_zeros) {
  call.setResult(0, zerosLike(call.context(), static_cast<Tape &>(call.operand(0))));
}

SPARSE_RUNTIME_OP(tape_push) {
  auto tape = make<Tape>();
  tape->rest = &static_cast<Tape &>(call.operand(0));
  for (int index = 1; index < call.operandCount(); ++index)
    tape->frame.emplace_back(&call.operand(index));
  call.setResult(0, tape);
}

SPARSE_RUNTIME_OP(tape_pop) {
  const auto &tape = static_cast<Tape &>(call.operand(0));
  if (!tape.rest || tape.frame.size() + 1 != call.site().results.size())
    fail("the tape does not hold the frame that is read from it");
  call.setResult(0, tape.rest);
  for (size_t index = 0; index < tape.frame.size(); ++index)
    call.setResult(static_cast<int>(index + 1), tape.frame[index]);
}

} // namespace sparse_mlir::runtime
