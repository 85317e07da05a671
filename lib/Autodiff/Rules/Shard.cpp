// Every rank has the whole cotangent of a replicated value, and its own part of a split one's.
#include "Extremum.h"
#include "Inverse.h"

namespace sparse_mlir::compiler {
namespace {

template <OneOf<ShardVaryOp, ShardSumOp> Op>
void rule(Op op, Pullback &pullback) {
  using Adjoint = std::conditional_t<std::same_as<Op, ShardVaryOp>, ShardSumOp, ShardVaryOp>;
  pullback.add(op.getInput(), [&] {
    return pullback.make<Adjoint>(op.getInput().getType(), incoming(pullback, op).value);
  });
}

/// The halves of a transfer swap, so the work between them overlaps the way back too.
template <OneOf<ShardSendOp, ShardReceiveOp> Op>
void rule(Op op, Pullback &pullback) {
  using Adjoint = std::conditional_t<std::same_as<Op, ShardSendOp>, ShardReceiveOp, ShardSendOp>;
  passThroughPlan<Adjoint>(pullback, op, op.getInput(), pullback.flag("reverse", !op.getReverse()));
}

void rule(ShardExtremeOp op, Pullback &pullback) {
  Term g = incoming(pullback, op);
  auto vary = [&](Term x) {
    return g.with(pullback.make<ShardVaryOp>(x.value.getType(), x.value));
  };
  auto sum = [&](Term x) {
    Value own = pullback.reduceTo(x, pullback.sizesOf(op.getResult()));
    return g.with(pullback.make<ShardSumOp>(own.getType(), own));
  };
  pullback.add(op.getInput(), [&] {
    return extremumGradient(g, g.with(op.getInput()), resultOf(pullback, op), vary, sum);
  });
}

void rule(ShardIterateOp op, Pullback &pullback) {
  pullBackInverse(op, pullback, [&](Value rows) {
    Value sent = pullback.make<GatherOp>(op.getType(), {rows, op.getSent()});
    Value started = pullback.make<ShardSendOp>(op.getType(), {op.getPlan(), sent});
    return pullback.make<ShardReceiveOp>(op.getType(), {op.getPlan(), started});
  });
}

} // namespace

SPARSE_GRADIENT_RULES(ShardOps)

} // namespace sparse_mlir::compiler
