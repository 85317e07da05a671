#include "Sharder.h"

#include "mlir/Dialect/Tensor/IR/Tensor.h"

namespace sparse_mlir::compiler::sparse {
namespace {

Placed shard(Sharder &sharder, TransposeOp op) {
  Placed input = sharder.placed(op.getInput());
  int64_t axis = inverseOf(permutationOf(op))[input.axis];
  return sharder.apply(op, input.local, static_cast<int>(axis), input.division);
}

Placed shard(Sharder &sharder, ReshapeOp op) {
  Placed input = sharder.split(op.getInput(), 0);
  if (rankOf(op.getResult()) == 0)
    refuse("it does not keep the rows");
  Value requested = sharder.shape(sharder.requestedSizes(op, op.getSizes()));
  Value own = sharder.make<ShardReshapeOp>(
      sharder.sizesType(), {input.division, sharder.shape(sharder.wholeSizes(input)), requested});
  return sharder.apply(op, {input.local, own}, 0, input.division);
}

Placed shard(Sharder &sharder, BroadcastOp op) {
  Placed input = sharder.placed(op.getInput());
  SizeList sizes = sharder.requestedSizes(op, op.getSizes());
  int axis = input.axis + rankOf(op.getResult()) - rankOf(input.local);
  sharder.requireSame(
      input.division,
      sharder.make<ShardFitOp>(sharder.sizesType(), {input.division, sharder.count(sizes[axis])}));
  sizes[axis] = Size(sharder.dim(input.local, input.axis), 0);
  return sharder.apply(op, {input.local, sharder.shape(sizes)}, axis, input.division);
}

Placed shard(Sharder &sharder, ShapeOp op) {
  Value sizes = sharder.shape(sharder.wholeSizes(sharder.placed(op.getInput())));
  return {sharder.make<ToDenseOp>(op.getType(), sizes)};
}

Placed shard(Sharder &sharder, DimOp op) {
  SizeList sizes = sharder.wholeSizes(sharder.placed(op.getInput()));
  return {sharder.count(sizes[resolveAxis(op.getAxis(), rankOf(op.getInput()))])};
}

Placed shard(Sharder &sharder, tensor::DimOp op) {
  Value sizes = sharder.shape(sharder.wholeSizes(sharder.placed(op.getSource())));
  return {sharder.unbox(sizes, op.getType(), sharder.whole(op.getIndex()))};
}

Placed shard(Sharder &sharder, tensor::CastOp op) {
  Placed input = sharder.placed(op.getSource());
  input.local = sharder.make<ToDenseOp>(localType(op.getType(), input.axis), input.local);
  return input;
}

} // namespace

SPARSE_SHARD_RULES(ShapeOps, tensor::CastOp, tensor::DimOp)

} // namespace sparse_mlir::compiler::sparse
