// Ops that move or add values come in adjoint pairs, each the other's gradient.
#include "Term.h"

namespace sparse_mlir::compiler {
namespace {

/// The cotangent of operand `Index` is the result's.
template <unsigned Index>
void passRule(Operation *op, Pullback &pullback) {
  pullback.add(op->getOperand(Index), [&] { return incoming(pullback, op); });
}

void reshapeRule(ReshapeOp op, Pullback &pullback) {
  pullback.add(op.getInput(), [&] {
    return pullback.reshape(incoming(pullback, op), pullback.sizesOf(op.getInput()));
  });
}

void broadcastRule(BroadcastOp op, Pullback &pullback) {
  pullback.addBroadcast(op.getInput(), op.getResult(), [&] { return incoming(pullback, op); });
}

void transposeRule(TransposeOp op, Pullback &pullback) {
  SmallVector<int64_t> inverse = inverseOf(toIntegers(op.getPermutationAttr()));
  pullback.add(op.getInput(), [&] { return pullback.transpose(incoming(pullback, op), inverse); });
}

/// The same seed gives the same mask, which therefore is never kept.
void dropoutRule(DropoutOp op, Pullback &pullback) {
  pullback.add(op.getInput(), [&] {
    Operation *again = pullback.clone(*op);
    again->setOperand(0, incoming(pullback, op));
    return again->getResult(0);
  });
}

/// Adds the result of `Op(plan, cotangent)` to the cotangent of `values`.
template <class Op>
void addThroughPlan(Pullback &pullback, Operation *op, Value plan, Value values,
                    NamedAttribute attribute) {
  pullback.add(values, [&] {
    return pullback.make<Op>(values.getType(), {plan, incoming(pullback, op).value}, attribute);
  });
}

void gatherRule(GatherOp op, Pullback &pullback) {
  if (Value table = op.getInput(); pullback.isTable(table) && op.getAxis() == 0)
    return pullback.add(table, [&] {
      return pullback.make<GatherGradOp>(pullback.cotangentType(table),
                                         {table, op.getIndex(), incoming(pullback, op).value});
    });
  Value size = pullback.count(pullback.sizesOf(op.getInput())[op.getAxis()]);
  Value plan =
      pullback.make<PlanGroupOp>(GroupingType::get(op.getContext()), {op.getIndex(), size});
  addThroughPlan<GroupSumOp>(pullback, op, plan, op.getInput(),
                             pullback.integer("axis", op.getAxis()));
}

void groupSumRule(GroupSumOp op, Pullback &pullback) {
  addThroughPlan<GroupSpreadOp>(pullback, op, op.getPlan(), op.getValues(),
                                pullback.integer("axis", op.getAxis()));
  if (op.getBase())
    passRule<2>(op, pullback);
}

void groupSpreadRule(GroupSpreadOp op, Pullback &pullback) {
  addThroughPlan<GroupSumOp>(pullback, op, op.getPlan(), op.getValues(),
                             pullback.integer("axis", op.getAxis()));
}

void realignRule(RealignOp op, Pullback &pullback) {
  addThroughPlan<RealignOp>(pullback, op, op.getPlan(), op.getValues(),
                            pullback.flag("reverse", !op.getReverse()));
}

void mergeAddRule(MergeAddOp op, Pullback &pullback) {
  Term g = incoming(pullback, op);
  Operation *split = pullback.build<MergeSplitOp>({op.getType(), op.getType()},
                                                  {op.getLhsPlan(), op.getRhsPlan(), g.value});
  pullback.add(op.getLhs(), [&] { return split->getResult(0); });
  Term rhs = g.with(split->getResult(1));
  pullback.add(op.getRhs(), [&] { return op.getSubtract() ? -rhs : rhs; });
}

void mergeSplitRule(MergeSplitOp op, Pullback &pullback) {
  pullback.add(op.getValues(), [&] {
    return pullback.make<MergeAddOp>(op.getValues().getType(),
                                     {op.getLhsPlan(), op.getRhsPlan(),
                                      pullback.cotangentOrZeros(op.getLhs()),
                                      pullback.cotangentOrZeros(op.getRhs())});
  });
}

void readAtRule(ReadAtOp op, Pullback &pullback) {
  pullback.add(op.getDense(), [&] {
    SizeList sizes = pullback.sizesOf(op.getDense());
    return pullback.reduceAt(op.getPattern(), incoming(pullback, op),
                             ArrayRef(sizes).take_front(rankOf(op.getPattern())));
  });
}

/// For `densify` and `add_at`.
void fillRule(Operation *op, Pullback &pullback) {
  pullback.add(op->getOperand(1),
               [&] { return pullback.readAt(op->getOperand(0), incoming(pullback, op)); });
  if (isa<AddAtOp>(op))
    passRule<2>(op, pullback);
}

/// The operands that a tape's cotangent has a slot for.
SmallVector<Value> differentiable(ValueRange values) {
  return llvm::filter_to_vector(values,
                                [](Value value) { return isDifferentiable(value.getType()); });
}

void pushRule(TapePushOp op, Pullback &pullback) {
  SmallVector<Value> frame = differentiable(op->getOperands());
  auto types = llvm::map_to_vector(frame, [](Value value) { return eraseSizes(value.getType()); });
  Operation *pop = pullback.build<TapePopOp>(types, incoming(pullback, op).value);
  for (size_t slot = 0; slot < frame.size(); ++slot)
    pullback.add(frame[slot], [&] { return pop->getResult(slot); });
}

void popRule(TapePopOp op, Pullback &pullback) {
  pullback.add(op.getTape(), [&] {
    return pullback.make<TapePushOp>(
        op.getTape().getType(),
        llvm::map_to_vector(differentiable(op->getResults()),
                            [&](Value value) { return pullback.cotangentOrZeros(value); }));
  });
}

void constantRule(Operation *, Pullback &) {}

} // namespace

void attachLinearRules(MLIRContext &context) {
  attachRule<passRule<0>, RefineOp, CheckShapeOp, CheckFitsOp, ValuesOp>(context);
  attachRule<passRule<1>, WithValuesOp>(context);
  attachRule<reshapeRule, ReshapeOp>(context);
  attachRule<broadcastRule, BroadcastOp>(context);
  attachRule<transposeRule, TransposeOp>(context);
  attachRule<dropoutRule, DropoutOp>(context);
  attachRule<gatherRule, GatherOp>(context);
  attachRule<groupSumRule, GroupSumOp>(context);
  attachRule<groupSpreadRule, GroupSpreadOp>(context);
  attachRule<realignRule, RealignOp>(context);
  attachRule<mergeAddRule, MergeAddOp>(context);
  attachRule<mergeSplitRule, MergeSplitOp>(context);
  attachRule<readAtRule, ReadAtOp>(context);
  attachRule<fillRule, DensifyOp, AddAtOp>(context);
  attachRule<pushRule, TapePushOp>(context);
  attachRule<popRule, TapePopOp>(context);
  attachRule<constantRule, TapeZerosOp>(context);
}

} // namespace sparse_mlir::compiler
