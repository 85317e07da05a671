#include "Sharder.h"

namespace sparse_mlir::compiler::sparse {
namespace {

Placed shard(Sharder &sharder, DropoutOp op) {
  Placed input = sharder.split(op.getInput(), 0);
  Value division = input.division;
  Value values = input.local;
  if (isSparse(op.getType())) {
    division = sharder.locate(sharder.make<NnzOp>(sharder.countType(), input.local));
    values = sharder.storedValues(input.local);
  }
  SmallVector<Value> operands = {
      input.local, sharder.continuedSeed(op.getSeed(), division,
                                         ArrayRef(sharder.sizesOf(values)).drop_front())};
  if (op.getEnabled())
    operands.push_back(sharder.whole(op.getEnabled()));
  return sharder.apply(op, operands, 0, input.division);
}

} // namespace

SPARSE_SHARD_RULES(RandomOps)

} // namespace sparse_mlir::compiler::sparse
