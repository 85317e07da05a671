// Every rank has the whole cotangent of a replicated value, and its own part of a split one's.
#include "Term.h"
#include "sparse-mlir/Dialect/ShardOps.h"
#include "sparse-mlir/Transforms/Shard.h"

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

/// As for `iterate`, but the columns of the pattern are the rows that this rank fetches.
void iterateRule(ShardIterateOp op, Pullback &pullback) {
  auto adjoint = cast<ShardIterateOp>(pullback.clone(*op));
  adjoint.getRhsMutable().assign(incoming(pullback, op));
  adjoint.setAdjoint(!op.getAdjoint());
  Term multiplier{&pullback, adjoint.getResult()};
  Term solution = resultOf(pullback, op);
  pullback.add(op.getRhs(), [&] { return multiplier; });
  pullback.add(op.getValues(), [&] {
    Term byRow = op.getAdjoint() ? solution : multiplier;
    Value byColumn = conj(op.getAdjoint() ? multiplier : solution);
    Type type = op.getType();
    Value sent = pullback.make<GatherOp>(type, {byColumn, op.getSent()});
    Value started = pullback.make<ShardSendOp>(type, {op.getPlan(), sent});
    Value fetched = pullback.make<ShardReceiveOp>(type, {op.getPlan(), started});
    return pullback.sddmm(op.getPattern(), -byRow, fetched, 0);
  });
}

} // namespace

void attachShardRules(MLIRContext &context) {
  attachRule<adjointRule<ShardVaryOp, ShardSumOp>, ShardVaryOp>(context);
  attachRule<adjointRule<ShardSumOp, ShardVaryOp>, ShardSumOp>(context);
  attachRule<transferRule<ShardSendOp, ShardReceiveOp>, ShardSendOp>(context);
  attachRule<transferRule<ShardReceiveOp, ShardSendOp>, ShardReceiveOp>(context);
  attachRule<iterateRule, ShardIterateOp>(context);
}

} // namespace sparse_mlir::compiler
