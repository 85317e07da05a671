#include "Sharder.h"

namespace sparse_mlir::compiler::sparse {
namespace {

Placed shard(Sharder &sharder, ExpectCloseOp op) {
  Placed first = sharder.placed(sharder.placed(op.getGot()).isSplit() ? op.getGot() : op.getWant());
  SmallVector<Value> operands;
  for (Value operand : op->getOperands()) {
    Value size = sharder.count(sharder.wholeSizes(sharder.placed(operand))[first.axis]);
    sharder.requireSame(first.division, sharder.divide(size));
    operands.push_back(sharder.split(operand, first.axis, first.division).local);
  }
  operands.push_back(first.division);
  sharder.build<ShardExpectCloseOp>({}, operands,
                                    {sharder.integer("axis", first.axis),
                                     {"atol", sharder.getF64FloatAttr(op.getAtol())},
                                     {"rtol", sharder.getF64FloatAttr(op.getRtol())}});
  return {};
}

Placed shard(Sharder &sharder, StopGradientOp op) { return shardLocally(sharder, op); }

} // namespace

SPARSE_SHARD_RULES(ControlOps)

} // namespace sparse_mlir::compiler::sparse
