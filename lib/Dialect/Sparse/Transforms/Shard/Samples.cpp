// Data-parallel training on sampled batches. Every rank has the graph, and samples for its share of
// the seeds. A node's draw does not depend on its batch, so each seed gets the result of one
// process. But a node that several ranks reach is worked on by each of them, so until the work is
// back at the seeds it must treat each node by itself.
#include "Samples.h"

#include "mlir/Dialect/Tensor/IR/Tensor.h"

namespace sparse_mlir::compiler::sparse {
namespace {

/// How the rows of a block or of a sampled tensor are placed.
int rowsOf(const Placed &value) { return value.axis == Placed::kSampledColumns ? 0 : value.axis; }

bool isBlock(Value value) { return !isDense(value.getType()); }

/// This rank's seeds, after a check of the whole batch: no rank could see alone that two have the
/// same node.
Value checkedSeeds(Sharder &sharder, SampleNeighborsOp op, Value graph, const Placed &seeds) {
  Type list = sharder.sizesType();
  auto lookup =
      sharder.lookUp(sharder.make<IotaOp>(list, sharder.totalOf(seeds.division)), seeds.division);
  Value fetched = sharder.fetch(lookup.halo, seeds);
  Value all = sharder.make<GatherOp>(fetched.getType(), {fetched, lookup.positions});
  Operation *check = sharder.build<SampleNeighborsOp>(
      {localType(op.getBlock().getType(), Placed::kSampledRows), list},
      {graph, all, sharder.whole(op.getSeed())}, sharder.integer("k", 0));
  return sharder.cut(check->getResult(1), 0, seeds.division).local;
}

Sharder::Results sample(Sharder &sharder, SampleNeighborsOp op) {
  if (sharder.placed(op.getA()).isSplit())
    refuse("every rank needs the whole graph; mark only the seeds with sparse.shard");
  if (!isSparse(op.getBlock().getType()) && !isPattern(op.getBlock().getType()))
    refuse("its block must be sparse");
  Value graph = sharder.vary(sharder.whole(op.getA()));
  Placed nodes = sharder.placed(op.getNodes());
  int axis = nodes.isSampled() ? Placed::kSampledRows : Placed::kSampledColumns;
  Operation *local = sharder.build<SampleNeighborsOp>(
      {localType(op.getBlock().getType(), axis), sharder.sizesType()},
      {graph, nodes.isSampled() ? nodes.local : checkedSeeds(sharder, op, graph, nodes),
       sharder.whole(op.getSeed())},
      op->getAttrDictionary().getValue());
  return {{local->getResult(0), axis, nodes.division},
          {local->getResult(1), Placed::kSampledRows, nodes.division}};
}

Placed gather(Sharder &sharder, GatherOp op) {
  Placed table = sharder.placed(op.getInput()), index = sharder.placed(op.getIndex());
  if (table.isSampled() || table.axis > 0 || resolveAxis(op.getAxis(), rankOf(table.local)) != 0 ||
      (table.isSplit() && !isDense(table.local.getType())))
    refuseSampled();
  if (!table.isSplit())
    return sharder.apply(op, {sharder.vary(table.local), index.local}, index.axis, index.division);
  auto lookup = sharder.lookUp(index.local, table.division);
  return sharder.apply(op, {sharder.fetch(lookup.halo, table), lookup.positions}, index.axis,
                       index.division);
}

/// A block times its sources' rows, or sampled rows times weights.
Placed multiply(Sharder &sharder, MatmulOp op) {
  Placed lhs = sharder.placed(op.getLhs()), rhs = sharder.placed(op.getRhs());
  int heads = describe(lhs.local).denseDims;
  bool aggregates = isBlock(lhs.local) && lhs.isSampled() && rhs.axis == Placed::kSampledRows;
  bool appliesWeights = lhs.axis == Placed::kSampledRows && !rhs.isSplit();
  if ((!aggregates && !appliesWeights) || isBlock(rhs.local) || rankOf(lhs.local) < 2 ||
      rankOf(rhs.local) > 2 + heads)
    refuseSampled();
  return sharder.apply(op, {lhs.local, aggregates ? rhs.local : sharder.vary(rhs.local)},
                       rowsOf(lhs), lhs.division);
}

/// The first sources of a block are its own rows.
Placed takeOwnRows(Sharder &sharder, SliceOp op) {
  SmallVector<OpFoldResult> written = writtenOperands(op);
  auto start = dyn_cast_or_null<IntegerAttr>(dyn_cast<Attribute>(written[1]));
  auto stop = isa<Value>(written[2]) ? cast<Value>(written[2]).getDefiningOp<DimOp>() : nullptr;
  Placed input = sharder.placed(op.getInput());
  Placed block = stop ? sharder.placed(stop.getInput()) : Placed();
  if (!start || start.getInt() != 0 || op.getStep() != 1 || input.axis != Placed::kSampledRows ||
      !block.isSampled() || resolveAxis(stop.getAxis(), rankOf(block.local)) != 0)
    refuse("of a sample's rows it can take only those from 0 up to the `dim` of a block");
  return sharder.apply(op, {input.local, sharder.dim(block.local, 0)}, rowsOf(block),
                       block.division);
}

/// A number of sampled nodes is a rank's own, and serves only `takeOwnRows`.
Placed measure(Sharder &sharder, DimOp op) {
  Placed input = sharder.placed(op.getInput());
  int axis = resolveAxis(op.getAxis(), rankOf(input.local));
  if (axis == 0 && rowsOf(input) == 0)
    return {sharder.totalOf(input.division)};
  Value size = sharder.dim(input.local, axis);
  bool isOwn = axis == 0 || (axis == 1 && isBlock(input.local));
  return isOwn ? Placed{size, Placed::kSampledRows, input.division} : Placed{size};
}

/// Whether row `i` of the result needs only row `i` of the operands that are not replicated.
bool keepsRowsApart(Operation *op) {
  int rank = rankOf(op->getOperand(0));
  if (op->hasTrait<Reducing>())
    return !reducedAxes(op)[0];
  if (isa<SoftmaxOp, LogSoftmaxOp>(op))
    return softmaxAxis(op) > 0;
  if (isa<ConcatOp, SliceOp>(op))
    return resolveAxis(axisOf(op, 0), rank) > 0 && isDense(op->getResultTypes()[0]);
  return op->hasTrait<Elementwise>() || (isa<LayerNormOp>(op) && rank > 1) ||
         isa<DropoutOp, StopGradientOp, FullLikeOp, ConvertOp, PatternOp, ToDenseOp,
             tensor::CastOp>(op);
}

Placed applyToRows(Sharder &sharder, Operation *op) {
  if (!keepsRowsApart(op))
    refuseSampled();
  Value result = op->getResult(0);
  Placed sampled = sharder.placed(
      *llvm::find_if(op->getOperands(), [&](Value x) { return sharder.placed(x).isSampled(); }));
  SmallVector<Value> operands;
  for (Value operand : op->getOperands()) {
    Placed value = sharder.placed(operand);
    bool startsAtRows = rankOf(operand) >= rankOf(result) || axisOf(op, -1) == 0;
    if (value.isSplit() && (rowsOf(value) != rowsOf(sampled) || !startsAtRows || !rankOf(operand)))
      refuseSampled();
    operands.push_back(value.isSplit() ? value.local : sharder.vary(value.local));
  }
  // One process would number the elements by all the sources, which no rank knows.
  if (isa<DropoutOp>(op) && rankOf(operands[1]) == 0)
    operands[1] = sharder.make<FoldSeedOp>(sharder.countType(),
                                           {operands[1], sharder.firstOf(sampled.division)});
  if (op->hasTrait<Reducing>() && reducedAxes(op)[1] && isDense(result.getType()))
    return sharder.apply(op, operands, rowsOf(sampled), sampled.division);
  if (sampled.axis == Placed::kSampledColumns && !isBlock(result))
    refuseSampled();
  return sharder.apply(op, operands, sampled.axis, sampled.division);
}

} // namespace

void refuseSampled() {
  refuse("each rank has a sample of its own, whose nodes can only be worked on one by one, or be "
         "aggregated by their block");
}

void requireUnsampledDerivatives(Sharder &sharder, Operation *op, func::FuncOp callee) {
  auto given = llvm::to_vector(ValueRange(op->getOperands().drop_front(callee.getNumArguments())));
  for (int64_t argument : differentiatedArguments(op))
    given.push_back(op->getOperand(argument));
  if (llvm::any_of(given, [&](Value x) { return sharder.placed(x).isSampled(); }))
    refuse("each rank has a sample of its own; differentiate for what it is sampled from");
}

Sharder::Results shardSampled(Sharder &sharder, Operation *op) {
  if (auto draw = dyn_cast<SampleNeighborsOp>(op))
    return sample(sharder, draw);
  if (auto lookup = dyn_cast<GatherOp>(op))
    return {gather(sharder, lookup)};
  if (auto product = dyn_cast<MatmulOp>(op))
    return {multiply(sharder, product)};
  if (auto size = dyn_cast<DimOp>(op))
    return {measure(sharder, size)};
  if (auto slice = dyn_cast<SliceOp>(op);
      slice && resolveAxis(slice.getAxis(), rankOf(slice.getInput())) == 0)
    return {takeOwnRows(sharder, slice)};
  return {applyToRows(sharder, op)};
}

} // namespace sparse_mlir::compiler::sparse
