// Where derivatives meet whole values: at a function's boundary, and at a call with a custom rule.
#include "Pullback.h"
#include "sparse-mlir/Dialect/Sparse/IR/Ops.h"
#include "sparse-mlir/Support/Error.h"

namespace sparse_mlir::compiler {

Value Pullback::fromWhole(Value given, Value primal, StringRef what) {
  Type type = primal.getType();
  if (isSparse(type)) {
    Value pattern = make<PatternOp>(patternType(describe(type).sparseRank()), primal);
    if (isDense(given.getType()))
      build<CheckSizesOp>({}, {shapeOf(given), shapeOf(pattern)}, text("rule", "read_at"));
    return make<ValuesOp>(cotangentType(primal), make<sparse::MaskAsOp>(type, {given, primal}));
  }
  if (!isObject(given.getType()))
    return box(given);
  Value dense = make<sparse::ToDenseOp>(tensorType(rankOf(given), given), given);
  return isDense(type) ? checkShape(dense, sizesOf(primal), what) : dense;
}

Value Pullback::toWhole(Value derivative, Value primal, Type type) {
  if (isSparse(type))
    return make<sparse::WithValuesOp>(type, {primal, derivative});
  if (!isDense(type))
    return unbox(derivative, type);
  // The check tells later passes that an updated argument keeps its sizes.
  return refine(checkShape(derivative, sizesOf(primal), "a gradient"), type, describe(type).shape);
}

Value Pullback::storedValuesOf(Value whole) {
  InsertionGuard guard(*this);
  setInsertionPointAfterValue(whole);
  return make<ValuesOp>(tensorType(1 + describe(whole).denseDims, whole), whole);
}

Value Pullback::reassembled(Value whole) {
  if (!isSparse(whole.getType()))
    return whole;
  GraphBuilder there = *this;
  there.setInsertionPointAfterValue(whole);
  Value pattern = there.make<PatternOp>(patternType(describe(whole).sparseRank()), whole);
  return make<WithValuesOp>(whole.getType(), {pattern, storedValuesOf(whole)});
}

func::FuncOp Pullback::customRuleOf(func::CallOp call) {
  auto name =
      symbols_.lookup(call.getCallee())->getAttrOfType<FlatSymbolRefAttr>(sparse::kCustomVjp);
  if (!name)
    fail("is recursive or too large to inline, and so cannot be differentiated; use a loop");
  return symbols_.lookup<func::FuncOp>(name.getAttr());
}

SmallVector<Value> Pullback::operandsOfRule(func::CallOp call) {
  SmallVector<Value> operands;
  for (ValueRange values : {ValueRange(call.getOperands()), ValueRange(call.getResults())})
    for (Value value : values)
      operands.push_back(reassembled(value));
  for (OpResult result : call.getResults())
    if (isInexact(result.getType()))
      operands.push_back(toWhole(cotangentOrZeros(result),
                                 operands[call.getNumOperands() + result.getResultNumber()],
                                 result.getType()));
  return operands;
}

void Pullback::reverseCall(func::CallOp call) {
  func::FuncOp rule = customRuleOf(call);
  SmallVector<Value> operands = operandsOfRule(call);
  auto gradients = func::CallOp::create(*this, location, rule, operands).result_begin();
  for (OpOperand &argument : call->getOpOperands())
    if (isInexact(argument.get().getType()))
      add(argument.get(), [&, gradient = *gradients++] {
        return fromWhole(gradient, operands[argument.getOperandNumber()], "a custom gradient");
      });
}

} // namespace sparse_mlir::compiler
