// Scalars of `arith`, and the ways into and out of tensors.
#include "Term.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"

namespace sparse_mlir::compiler {
namespace {

Term boxed(Pullback &pullback, Value scalar) { return {&pullback, pullback.box(scalar)}; }

void convertRule(Operation *op, Pullback &pullback) {
  Value input = op->getOperand(0);
  pullback.add(input, [&] {
    Term g = incoming(pullback, op).as(input.getType());
    return isa<arith::NegFOp>(op) ? -g : g;
  });
}

void arithmeticRule(Operation *op, Pullback &pullback) {
  Term g = incoming(pullback, op);
  Term x = boxed(pullback, op->getOperand(0));
  Term y = boxed(pullback, op->getOperand(1));
  std::array<Term, 2> gradients = {g, g};
  if (isa<arith::SubFOp>(op)) {
    gradients = {g, -g};
  } else if (isa<arith::MulFOp>(op)) {
    gradients = {g * y, g * x};
  } else if (isa<arith::DivFOp>(op)) {
    gradients = {g / y, -g * (x / y / y)};
  } else if (!isa<arith::AddFOp>(op)) {
    // A maximum or a minimum: what the result equals, and half each if they are equal.
    Term result = boxed(pullback, op->getResult(0));
    Term share = choose(compare(x, "eq", y), 0.5 * g, g);
    gradients = {where(compare(x, "eq", result), share), where(compare(y, "eq", result), share)};
  }
  for (unsigned index : {0U, 1U})
    pullback.add(op->getOperand(index), [&] { return gradients[index]; });
}

void selectRule(arith::SelectOp op, Pullback &pullback) {
  Term g = incoming(pullback, op);
  Term condition = boxed(pullback, op.getCondition());
  pullback.add(op.getTrueValue(), [&] { return where(condition, g); });
  pullback.add(op.getFalseValue(), [&] { return choose(condition, g.constant(0), g); });
}

void boxRule(BoxOp op, Pullback &pullback) {
  Term g = incoming(pullback, op);
  Value flat = pullback.reshape(g, Size(op->getNumOperands()));
  for (OpOperand &element : op->getOpOperands())
    pullback.add(element.get(), [&] {
      Value index = pullback.constant(element.getOperandNumber(), pullback.getI64Type());
      return rankOf(g) == 0 ? g.value
                            : pullback.make<GatherOp>(pullback.tensorType(0, flat), {flat, index});
    });
}

/// The cotangent goes where the count along each axis equals the index.
void extractRule(tensor::ExtractOp op, Pullback &pullback) {
  pullback.add(op.getTensor(), [&] {
    Term g = incoming(pullback, op);
    SizeList sizes = pullback.sizesOf(op.getTensor());
    for (int axis = static_cast<int>(sizes.size()) - 1; axis >= 0; --axis) {
      Value count = pullback.make<IotaOp>(pullback.tensorType(1, pullback.getI64Type()),
                                          pullback.shape(sizes[axis]));
      g = where(compare(g.with(pullback.pad(count, 0, rankOf(g))), "eq",
                        boxed(pullback, op.getIndices()[axis])),
                g);
    }
    return g;
  });
}

} // namespace

void attachScalarRules(MLIRContext &context) {
  attachRule<convertRule, arith::NegFOp, arith::ExtFOp, arith::TruncFOp>(context);
  attachRule<arithmeticRule, arith::AddFOp, arith::SubFOp, arith::MulFOp, arith::DivFOp,
             arith::MaximumFOp, arith::MinimumFOp, arith::MaxNumFOp, arith::MinNumFOp>(context);
  attachRule<selectRule, arith::SelectOp>(context);
  attachRule<boxRule, BoxOp>(context);
  attachRule<extractRule, tensor::ExtractOp>(context);
}

} // namespace sparse_mlir::compiler
