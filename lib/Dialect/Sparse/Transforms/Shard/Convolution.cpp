// Each rank has whole clouds of the batch, so only weights and statistics cross between ranks.
#include "Sharder.h"

namespace sparse_mlir::compiler::sparse {
namespace {

/// Weights are replicated, and so their gradients are summed.
Value everywhere(Sharder &sharder, Value original) { return sharder.vary(sharder.whole(original)); }

Placed shard(Sharder &sharder, OneOf<ConvOp, MaxPoolOp, AvgPoolOp> auto op) {
  if (sharder.placed(op.getInput()).axis > 0)
    refuse("its input is split along another axis than the batch");
  return shardLocally(sharder, op);
}

Placed shard(Sharder &sharder, ConvTransposeOp op) {
  Value weights = everywhere(sharder, op.getWeights());
  Placed input = sharder.split(op.getInput(), 0);
  Placed like = sharder.split(op.getLike(), 0, input.division);
  return sharder.apply(op, {input.local, weights, like.local}, 0, input.division);
}

/// The mean and the variance over all ranks, from those of each, in the type `wide`.
std::pair<Value, Value> momentsOverRanks(Sharder &sharder, Value local, Type wide) {
  Value values = isSparse(local.getType()) ? sharder.storedValues(local) : local;
  values = sharder.convert(values, wide);
  SizeList sizes = sharder.sizesOf(values);
  Value unused = sharder.broadcast(sharder.constant(1.0, wide), sizes.pop_back_val());
  Operation *own = sharder.build<BatchNormOp>(
      {values.getType(), unused.getType(), unused.getType()}, {values, unused, unused});

  Value sites = sharder.make<CountElementsOp>(sharder.countType(), sharder.shape(sizes));
  Value allSites = sharder.map<MaximumOp>({sharder.sumOverRanks(sites), sharder.count(1)});
  Value share =
      sharder.map<DivideOp>({sharder.convert(sites, wide), sharder.convert(allSites, wide)});
  auto average = [&](Value ofRank) {
    return sharder.sumOverRanks(sharder.map<MultiplyOp>({share, ofRank}));
  };
  Value mean = average(own->getResult(1));
  Value offset = sharder.map<SubtractOp>({own->getResult(1), sharder.vary(mean)});
  return {mean, average(sharder.map<AddOp>({own->getResult(2), sharder.map<SquareOp>(offset)}))};
}

Sharder::Results shard(Sharder &sharder, BatchNormOp op) {
  Placed input = sharder.placed(op.getInput());
  requireOtherAxis(rankOf(op.getInput()) - 1, input);
  if (!op.getGiven().empty())
    return {shardLocally(sharder, op)};
  ValueType type = describe(input.local);
  type.dtype = accumulatorOf(type.dtype);
  Type wide = elementType(op.getContext(), type.dtype);
  Value scale = sharder.convert(everywhere(sharder, op.getScale()), wide);
  Value bias = sharder.convert(everywhere(sharder, op.getBias()), wide);
  auto [mean, variance] = momentsOverRanks(sharder, input.local, wide);
  Value x = sharder.make<CastOp>(typeOf(op.getContext(), type), input.local);
  Value y =
      sharder.copy(op, x.getType(), {x, scale, bias, sharder.vary(mean), sharder.vary(variance)});
  TypeRange types = op->getResultTypes();
  return {{sharder.make<CastOp>(localType(types[0], input.axis), y), input.axis, input.division},
          {sharder.make<CastOp>(types[1], mean)},
          {sharder.make<CastOp>(types[2], variance)}};
}

} // namespace

SPARSE_SHARD_RULES(ConvolutionOps)

} // namespace sparse_mlir::compiler::sparse
