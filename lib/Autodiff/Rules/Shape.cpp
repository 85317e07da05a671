#include "Term.h"

namespace sparse_mlir::compiler {
namespace {

void rule(OpWith<ChecksOperand> auto op, Pullback &pullback) {
  passOn(pullback, op, op.getInput());
}

void rule(ReshapeOp op, Pullback &pullback) {
  pullback.add(op.getInput(), [&] {
    return pullback.reshape(incoming(pullback, op), pullback.sizesOf(op.getInput()));
  });
}

void rule(BroadcastOp op, Pullback &pullback) {
  pullback.addBroadcast(op.getInput(), op.getResult(), [&] { return incoming(pullback, op); });
}

void rule(TransposeOp op, Pullback &pullback) {
  SmallVector<int64_t> inverse = inverseOf(toIntegers(op.getPermutationAttr()));
  pullback.add(op.getInput(), [&] { return pullback.transpose(incoming(pullback, op), inverse); });
}

void rule(BoxOp op, Pullback &pullback) {
  Term g = incoming(pullback, op);
  Value flat = pullback.reshape(g, Size(op->getNumOperands()));
  for (OpOperand &element : op->getOpOperands())
    pullback.add(element.get(), [&] {
      Value index = pullback.constant(element.getOperandNumber(), pullback.getI64Type());
      return rankOf(g) == 0 ? g.value
                            : pullback.make<GatherOp>(pullback.tensorType(0, flat), {flat, index});
    });
}

} // namespace

SPARSE_GRADIENT_RULES(ShapeOps)

} // namespace sparse_mlir::compiler
