// Scalars of `arith`, and the way out of a tensor.
#include "Term.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"

namespace sparse_mlir::compiler {
namespace {

Term boxed(Pullback &pullback, Value scalar) { return {&pullback, pullback.box(scalar)}; }

void rule(OneOf<arith::NegFOp, arith::ExtFOp, arith::TruncFOp> auto op, Pullback &pullback) {
  Value input = op->getOperand(0);
  pullback.add(input, [&] {
    Term g = incoming(pullback, op).as(input.getType());
    return std::same_as<decltype(op), arith::NegFOp> ? -g : g;
  });
}

// For `z = op(x, y)` with the cotangent `g`: the cotangents of `x` and `y`.
using Pair = std::array<Term, 2>;

Pair gradients(arith::AddFOp, Term g, Term, Term, Term) { return {g, g}; }
Pair gradients(arith::SubFOp, Term g, Term, Term, Term) { return {g, -g}; }
Pair gradients(arith::MulFOp, Term g, Term x, Term y, Term) { return {g * y, g * x}; }
Pair gradients(arith::DivFOp, Term g, Term x, Term y, Term) { return {g / y, -g * (x / y / y)}; }

/// What the result equals gets the gradient, and half of it if both operands do.
template <OneOf<arith::MaximumFOp, arith::MinimumFOp, arith::MaxNumFOp, arith::MinNumFOp> Op>
Pair gradients(Op, Term g, Term x, Term y, Term z) {
  Term share = choose(compare(x, "eq", y), 0.5 * g, g);
  return {where(compare(x, "eq", z), share), where(compare(y, "eq", z), share)};
}

void rule(OpWith<OpTrait::NOperands<2>::Impl> auto op, Pullback &pullback) {
  Term x = boxed(pullback, op.getLhs());
  Term y = boxed(pullback, op.getRhs());
  Pair both = gradients(op, incoming(pullback, op), x, y, boxed(pullback, op.getResult()));
  for (unsigned index : {0U, 1U})
    pullback.add(op->getOperand(index), [&] { return both[index]; });
}

void rule(arith::SelectOp op, Pullback &pullback) {
  Term g = incoming(pullback, op);
  Term condition = boxed(pullback, op.getCondition());
  pullback.add(op.getTrueValue(), [&] { return where(condition, g); });
  pullback.add(op.getFalseValue(), [&] { return choose(condition, g.constant(0), g); });
}

/// The cotangent goes where the count along each axis equals the index.
void rule(tensor::ExtractOp op, Pullback &pullback) {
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

SPARSE_GRADIENT_RULES(UpstreamOps, arith::NegFOp, arith::ExtFOp, arith::TruncFOp, arith::AddFOp,
                      arith::SubFOp, arith::MulFOp, arith::DivFOp, arith::MaximumFOp,
                      arith::MinimumFOp, arith::MaxNumFOp, arith::MinNumFOp, arith::SelectOp,
                      tensor::ExtractOp)

} // namespace sparse_mlir::compiler
