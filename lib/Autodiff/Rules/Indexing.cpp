#include "Extremum.h"
#include "sparse-mlir/Dialect/Sparse/IR/Ops.h"

namespace sparse_mlir::compiler {
namespace {

void rule(GatherOp op, Pullback &pullback) {
  if (Value table = op.getInput(); pullback.isTable(table) && op.getAxis() == 0)
    return pullback.add(table, [&] {
      return pullback.make<sparse::GatherGradOp>(
          pullback.cotangentType(table), {table, op.getIndex(), incoming(pullback, op).value});
    });
  Value size = pullback.count(pullback.sizesOf(op.getInput())[op.getAxis()]);
  Value plan = pullback.make<GroupOp>(GroupingType::get(op.getContext()), {op.getIndex(), size});
  pullback.add(op.getInput(), [&] {
    return pullback.make<GroupSumOp>(op.getInput().getType(), {plan, incoming(pullback, op).value},
                                     pullback.integer("axis", op.getAxis()));
  });
}

void rule(GroupSumOp op, Pullback &pullback) {
  passThroughPlan<GroupSpreadOp>(pullback, op, op.getValues(),
                                 pullback.integer("axis", op.getAxis()));
  if (op.getBase())
    passOn(pullback, op, op.getBase());
}

void rule(GroupExtremeOp op, Pullback &pullback) {
  Term g = incoming(pullback, op);
  pullback.add(op.getValues(), [&] {
    return extremumGradient(
        g, g.with(op.getValues()), resultOf(pullback, op),
        [&](Term groups) { return g.with(pullback.groupSpread(op.getPlan(), groups)); },
        [&](Term items) { return g.with(pullback.groupSum(op.getPlan(), items)); });
  });
}

void rule(GroupSpreadOp op, Pullback &pullback) {
  passThroughPlan<GroupSumOp>(pullback, op, op.getValues(), pullback.integer("axis", op.getAxis()));
}

} // namespace

SPARSE_GRADIENT_RULES(IndexingOps)

} // namespace sparse_mlir::compiler
