#include "Residuals.h"

#include "mlir/Dialect/Arith/IR/Arith.h"

namespace sparse_mlir::compiler {
namespace {

/// Integers go as `i64`, which the host keeps, so that reading them back waits for no device.
bool isNarrowInteger(Type type) { return type.isInteger() && type.getIntOrFloatBitWidth() < 64; }

Value toObject(GraphBuilder &builder, Value value) {
  if (isNarrowInteger(value.getType()))
    value = arith::ExtUIOp::create(builder, builder.location, builder.getI64Type(), value);
  return isObject(value.getType()) ? value : builder.box(value);
}

Value fromObject(GraphBuilder &builder, Value object, Type type) {
  if (isNarrowInteger(type))
    return arith::TruncIOp::create(builder, builder.location, type,
                                   builder.unbox(object, builder.getI64Type()));
  return isObject(type) ? object : builder.unbox(object, type);
}

} // namespace

Value recordResiduals(GraphBuilder &builder, Block &forward, Value &pushed, Block &backward,
                      Value tape) {
  SetVector<Value> residuals;
  backward.walk([&](Operation *op) {
    for (Value operand : op->getOperands())
      if (operand.getParentBlock() == &forward)
        residuals.insert(operand);
  });
  OpBuilder::InsertionGuard guard(builder);
  auto substitute = [&](Value residual, Value copy) {
    residual.replaceUsesWithIf(
        copy, [&](OpOperand &use) { return backward.findAncestorOpInBlock(*use.getOwner()); });
  };
  builder.setInsertionPointToStart(&backward);
  residuals.remove_if([&](Value residual) {
    if (!isa_and_nonnull<ConstantOp, arith::ConstantOp>(residual.getDefiningOp()))
      return false;
    substitute(residual, builder.clone(*residual.getDefiningOp())->getResult(0));
    return true;
  });
  if (residuals.empty())
    return tape;

  builder.setInsertionPoint(forward.getTerminator());
  SmallVector<Value> frame = {pushed};
  for (Value residual : residuals)
    frame.push_back(toObject(builder, residual));
  pushed = builder.make<TapePushOp>(pushed.getType(), frame);
  builder.setInsertionPointToStart(&backward);
  Operation *pop = builder.build<TapePopOp>(ValueRange(frame).getTypes(), tape);
  for (auto [residual, object] : llvm::zip(residuals, pop->getResults().drop_front()))
    substitute(residual, fromObject(builder, object, residual.getType()));
  return pop->getResult(0);
}

} // namespace sparse_mlir::compiler
