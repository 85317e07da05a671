#include "Sharder.h"

namespace sparse_mlir::compiler::sparse {
namespace {

/// Each rank fetches its share of the rows in the range.
Placed sliceRows(Sharder &sharder, SliceOp op, const Placed &input) {
  Type list = sharder.sizesType();
  SmallVector<Value> operands = {sharder.make<IotaOp>(list, sharder.totalOf(input.division))};
  for (Value bound : op.getBounds())
    operands.push_back(sharder.whole(bound));
  NamedAttrList attributes(op->getAttrDictionary());
  attributes.erase("axis");
  Value rows = sharder.make<SliceOp>(list, operands, attributes);
  Placed own = sharder.cut(rows, 0, sharder.divide(sharder.dim(rows, 0)));
  auto lookup = sharder.lookUp(own.local, input.division);
  return {sharder.make<GatherOp>(localType(op.getType(), 0),
                                 {sharder.fetch(lookup.halo, input), lookup.positions}),
          0, own.division};
}

Placed shard(Sharder &sharder, SliceOp op) {
  Placed input = sharder.placed(op.getInput());
  int axis = resolveAxis(op.getAxis(), rankOf(op.getInput()));
  if (axis == 0 && input.axis == 0 && isDense(input.local.getType()))
    return sliceRows(sharder, op, input);
  requireOtherAxis(axis, input);
  return shardLocally(sharder, op);
}

Placed shard(Sharder &sharder, TopKOp op) {
  requireOtherAxis(rankedAxisOf(op), sharder.placed(op.getInput()));
  return shardLocally(sharder, op);
}

Placed shard(Sharder &sharder, ConcatOp op) {
  Placed first = sharder.placed(
      *llvm::find_if(op.getInputs(), [&](Value x) { return sharder.placed(x).isSplit(); }));
  requireOtherAxis(resolveAxis(op.getAxis(), rankOf(first.local)), first);
  auto operands = llvm::map_to_vector(op.getInputs(), [&](Value input) {
    return sharder.split(input, first.axis, first.division).local;
  });
  return sharder.apply(op, operands, first.axis, first.division);
}

Placed shard(Sharder &sharder, SortOp op) {
  Placed input = sharder.placed(op.getInput());
  requireOtherAxis(resolveAxis(op.getAxis(), rankOf(op.getInput())), input);
  auto types = llvm::map_to_vector(op->getResultTypes(),
                                   [&](Type type) { return localType(type, input.axis); });
  Operation *sort = sharder.build<SortOp>(types, input.local, op->getAttrDictionary().getValue());
  return {sort->getResult(0), input.axis, input.division};
}

Placed shard(Sharder &sharder, PruneOp op) { return shardLocally(sharder, op); }

} // namespace

SPARSE_SHARD_RULES(SelectionOps)

} // namespace sparse_mlir::compiler::sparse
