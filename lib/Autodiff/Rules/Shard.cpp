// Every rank has the whole cotangent of a replicated value, and its own part of a split one's.
#include "Extremum.h"
#include "Inverse.h"
#include "sparse-mlir/Dialect/ShardOps.h"
#include "sparse-mlir/Dialect/Sparse/Transforms/Shard.h"

namespace sparse_mlir::compiler {
namespace {

template <class Op, class Adjoint>
void adjointRule(Op op, Pullback &pullback) {
  pullback.add(op.getInput(), [&] {
    return pullback.make<Adjoint>(op.getInput().getType(), incoming(pullback, op).value);
  });
}

/// The halves of a transfer swap, so the work between them overlaps the way back too.
template <class Op, class Adjoint>
void transferRule(Op op, Pullback &pullback) {
  pullback.add(op.getInput(), [&] {
    return pullback.make<Adjoint>(op.getInput().getType(),
                                  {op.getPlan(), incoming(pullback, op).value},
                                  pullback.flag("reverse", !op.getReverse()));
  });
}

void extremeRule(ShardExtremeOp op, Pullback &pullback) {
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

void iterateRule(ShardIterateOp op, Pullback &pullback) {
  pullBackInverse(op, pullback, [&](Value rows) {
    Value sent = pullback.make<GatherOp>(op.getType(), {rows, op.getSent()});
    Value started = pullback.make<ShardSendOp>(op.getType(), {op.getPlan(), sent});
    return pullback.make<ShardReceiveOp>(op.getType(), {op.getPlan(), started});
  });
}

} // namespace

void attachShardRules(MLIRContext &context) {
  attachRule<adjointRule<ShardVaryOp, ShardSumOp>, ShardVaryOp>(context);
  attachRule<adjointRule<ShardSumOp, ShardVaryOp>, ShardSumOp>(context);
  attachRule<transferRule<ShardSendOp, ShardReceiveOp>, ShardSendOp>(context);
  attachRule<transferRule<ShardReceiveOp, ShardSendOp>, ShardReceiveOp>(context);
  attachRule<extremeRule, ShardExtremeOp>(context);
  attachRule<iterateRule, ShardIterateOp>(context);
}

} // namespace sparse_mlir::compiler
