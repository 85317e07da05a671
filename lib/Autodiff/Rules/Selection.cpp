#include "Term.h"

namespace sparse_mlir::compiler {
namespace {

Value readRange(Pullback &pullback, Value whole, Value range, int64_t axis, int64_t step) {
  return pullback.make<ReadRangeOp>(
      whole.getType(), {whole, range},
      {pullback.integer("axis", axis), pullback.integer("step", step)});
}

void rule(ReadRangeOp op, Pullback &pullback) {
  pullback.add(op.getInput(), [&] {
    Value size = pullback.count(pullback.sizesOf(op.getInput())[op.getAxis()]);
    return pullback.make<FillRangeOp>(
        op.getType(), {incoming(pullback, op).value, op.getRange(), size},
        {pullback.integer("axis", op.getAxis()), pullback.integer("step", op.getStep())});
  });
}

void rule(FillRangeOp op, Pullback &pullback) {
  pullback.add(op.getInput(), [&] {
    return readRange(pullback, incoming(pullback, op), op.getRange(), op.getAxis(), op.getStep());
  });
}

void rule(JoinOp op, Pullback &pullback) {
  Value first = pullback.count(Size(0));
  for (Value part : op.getParts()) {
    Size size = pullback.sizesOf(part)[op.getAxis()];
    pullback.add(part, [&] {
      return readRange(pullback, incoming(pullback, op), pullback.shape({Size(first, 0), size}),
                       op.getAxis(), 1);
    });
    first = pullback.make<AddSizesOp>(first.getType(), {first, pullback.count(size)});
  }
}

void rule(PickOp op, Pullback &pullback) {
  passThroughPlan<UnpickOp>(pullback, op, op.getValues());
}
void rule(UnpickOp op, Pullback &pullback) {
  passThroughPlan<PickOp>(pullback, op, op.getValues());
}

void rule(PermuteOp op, Pullback &pullback) {
  pullback.add(op.getInput(), [&] {
    return pullback.make<PermuteOp>(op.getType(), {incoming(pullback, op).value, op.getPositions()},
                                    pullback.flag("inverse", !op.getInverse()));
  });
}

} // namespace

SPARSE_GRADIENT_RULES(SelectionOps)

} // namespace sparse_mlir::compiler
