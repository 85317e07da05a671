#include "Neighbours.h"

namespace sparse_mlir::compiler::sparse {
namespace {

Placed shard(Sharder &sharder, AttentionOp op) {
  if (!isMatrix(op.getMask()) || op.getBias())
    refuse("it needs one mask for the whole batch, and no `bias`");
  Neighbours graph(sharder, op.getMask());
  auto lengthAxis = [](Value tensor) { return rankOf(tensor) - 2; };
  SmallVector<Value> operands = {graph.rowsOf(op.getQ(), lengthAxis(op.getQ())),
                                 graph.fetchChecked(op.getK(), lengthAxis(op.getK())),
                                 graph.fetchChecked(op.getV(), lengthAxis(op.getV())),
                                 graph.compact.pattern};
  for (Value bias : op.getBiases()) {
    if (!isDense(bias.getType()) || rankOf(bias) == 0)
      refuse("its key_bias must be a tensor with an element for each key");
    operands.push_back(graph.fetchChecked(bias, rankOf(bias) - 1));
  }
  return sharder.apply(op, operands, lengthAxis(op.getResult()), graph.matrix.division);
}

} // namespace

SPARSE_SHARD_RULES(AttentionOps)

} // namespace sparse_mlir::compiler::sparse
