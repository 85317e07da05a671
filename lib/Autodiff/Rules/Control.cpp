// Pushing onto a tape and popping from it are each other's gradient.
#include "Term.h"

namespace sparse_mlir::compiler {
namespace {

/// The operands that a tape's cotangent has a slot for.
SmallVector<Value> differentiable(ValueRange values) {
  return llvm::filter_to_vector(values,
                                [](Value value) { return isDifferentiable(value.getType()); });
}

void rule(TapePushOp op, Pullback &pullback) {
  SmallVector<Value> frame = differentiable(op->getOperands());
  auto types = llvm::map_to_vector(frame, [](Value value) { return eraseSizes(value.getType()); });
  Operation *pop = pullback.build<TapePopOp>(types, incoming(pullback, op).value);
  for (size_t slot = 0; slot < frame.size(); ++slot)
    pullback.add(frame[slot], [&] { return pop->getResult(slot); });
}

void rule(TapePopOp op, Pullback &pullback) {
  pullback.add(op.getTape(), [&] {
    return pullback.make<TapePushOp>(
        op.getTape().getType(),
        llvm::map_to_vector(differentiable(op->getResults()),
                            [&](Value value) { return pullback.cotangentOrZeros(value); }));
  });
}

void rule(TapeZerosOp, Pullback &) {}

void rule(SurrogateOp op, Pullback &pullback) { passOn(pullback, op, op.getSurrogate()); }

} // namespace

SPARSE_GRADIENT_RULES(ControlOps)

} // namespace sparse_mlir::compiler
