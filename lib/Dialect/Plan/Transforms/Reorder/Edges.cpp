#include "Edges.h"

namespace sparse_mlir::compiler::plan {
namespace {

/// A longer chain of ops stays on the edges, so that no recursion goes deep.
constexpr int kLongestChain = 64;

/// Whether every group of `grouping` has an item.
bool isCompact(Value grouping) {
  return isa_and_nonnull<CompactOp, GroupPairsOp>(grouping.getDefiningOp()) &&
         cast<OpResult>(grouping).getResultNumber() == 0;
}

/// The index, the grouping or the pattern that says which rows `gather` reads.
Value selectorOf(Operation *gather) { return gather->getOperand(isa<GatherOp>(gather) ? 1 : 0); }

/// How many dimensions of its table number the rows that `gather` reads.
int rowRankOf(Operation *gather) { return isa<ReadAtOp>(gather) ? rankOf(selectorOf(gather)) : 1; }

} // namespace

Operation *onlyReader(Value value) {
  Operation *reader = nullptr;
  for (Operation *user : value.getUsers())
    if (!isa<ShapeOp>(user) && std::exchange(reader, user))
      return nullptr;
  return reader;
}

bool isMovableMap(Operation *op) {
  return op && op->hasTrait<Elementwise>() && !isIntegerDivision(op);
}

Value mapLike(GraphBuilder &builder, Operation *op, ValueRange operands) {
  return builder.map(op->getName().getStringRef(), operands, elementOf(op->getResultTypes()[0]),
                     op->getAttrDictionary().getValue());
}

Value tableOf(Operation *gather) { return gather->getOperand(isa<GatherOp>(gather) ? 0 : 1); }

bool groupsEdges(Value grouping) {
  if (auto group = grouping.getDefiningOp<GroupOp>())
    return rankOf(group.getIndex()) == 1;
  return isCompact(grouping) || grouping.getDefiningOp<PlacesOp>();
}

UsedRows compact(GraphBuilder &builder, Value grouping) {
  if (isCompact(grouping))
    return {grouping, {}};
  Type type = grouping.getType();
  Operation *op =
      builder.build<CompactOp>({type, type, builder.tensorType(0, builder.getI64Type())}, grouping);
  return {op->getResult(0), op->getResult(1)};
}

Pairs groupPairs(GraphBuilder &builder, Value first, Value second) {
  Type type = first.getType();
  Operation *op = builder.build<GroupPairsOp>(
      {type, type, type, builder.tensorType(0, builder.getI64Type())}, {first, second});
  return {op->getResult(0), op->getResult(1), op->getResult(2)};
}

Value groupEntries(GraphBuilder &builder, Value pattern, ArrayRef<Size> places) {
  return builder.make<PlacesOp>(GroupingType::get(builder.getContext()),
                                {pattern, builder.shape(places)});
}

SizeList featuresOf(GraphBuilder &builder, Value value) {
  return SizeList(ArrayRef(builder.sizesOf(value)).drop_front());
}

Edges::Edges(func::FuncOp function, bool keepsArgumentGathers)
    : keepsArgumentGathers_(keepsArgumentGathers) {
  sizes_.analyze(function);
}

bool Edges::isUniform(Value operand, int axis, int rank) {
  int own = axis - (rank - rankOf(operand));
  return own < 0 || sizes_.of(operand)[own].is(1);
}

bool Edges::sharesPlaces(Value pattern, const Extents &places) {
  return llvm::any_of(llvm::zip(sizes_.of(pattern), places), [](auto both) {
    return !std::get<0>(both).is(1) && std::get<1>(both).is(1);
  });
}

bool Edges::isGather(Operation *op) {
  if (auto gather = dyn_cast<GatherOp>(op))
    return gather.getAxis() == 0 && rankOf(gather.getIndex()) == 1 &&
           !(keepsArgumentGathers_ && isa<BlockArgument>(unchecked(gather.getInput())));
  if (auto spread = dyn_cast<GroupSpreadOp>(op))
    return spread.getAxis() == 0 && groupsEdges(spread.getPlan());
  auto read = dyn_cast<ReadAtOp>(op);
  return read && sharesPlaces(read.getPattern(), sizes_.of(read.getDense()));
}

bool Edges::readAlike(Operation *gather, Operation *other) {
  auto rowsOf = [&](Operation *op) { return slice(sizes_.of(tableOf(op)), 0, rowRankOf(op)); };
  return selectorOf(gather) == selectorOf(other) && rowsOf(gather) == rowsOf(other);
}

Edges::Origin Edges::originOf(Value value) {
  if (auto known = origins_.find(value); known != origins_.end())
    return known->second;
  Operation *op = value.getDefiningOp();
  bool hasRows = isDense(value.getType()) && rankOf(value) > 0;
  Origin origin = op && op->getNumResults() == 1 && hasRows ? findOrigin(op) : Origin();
  return origins_[value] = origin;
}

Edges::Origin Edges::findOrigin(Operation *op) {
  if (isGather(op))
    return {true, op};
  if (op->hasTrait<ChecksOperand>())
    return originOf(op->getOperand(0));
  int rank = rankOf(op->getResult(0));
  auto sum = dyn_cast<ReduceToOp>(op);
  if (isa<BroadcastOp>(op) || (sum && sum.getReduce() == "sum")) {
    Value input = op->getOperand(0);
    Origin from = rankOf(input) == rank ? originOf(input) : Origin();
    bool isSole = from.gather && from.distance < kLongestChain &&
                  sizes_.of(input)[0] == sizes_.of(op->getResult(0))[0];
    return {from.isComputed && !sum, isSole ? from.gather : nullptr, from.distance + 1};
  }
  if (!isMovableMap(op))
    return {};
  Origin origin;
  bool isSole = true;
  for (Value operand : op->getOperands()) {
    if (isParameter(operand, rank))
      continue;
    Origin from = originOf(operand);
    isSole &= from.gather && (!origin.gather || readAlike(origin.gather, from.gather));
    origin = {origin.isComputed || from.isComputed, from.gather,
              std::max(origin.distance, from.distance + 1)};
  }
  if (!isSole || origin.distance > kLongestChain)
    origin.gather = nullptr;
  return origin;
}

Value Edges::groupingOf(Operation *gather) {
  Value selector = selectorOf(gather);
  if (isa<GroupSpreadOp>(gather))
    return selector;
  GraphBuilder builder(gather);
  SizeList sizes = builder.sizesOf(tableOf(gather));
  if (isa<ReadAtOp>(gather))
    return groupEntries(builder, selector, ArrayRef(sizes).take_front(rowRankOf(gather)));
  return builder.make<GroupOp>(GroupingType::get(gather->getContext()),
                               {selector, builder.count(sizes[0])});
}

UsedRows Edges::usedRowsOf(Operation *gather) {
  UsedRows &rows = usedRows_[gather];
  if (!rows.ofEdges) {
    GraphBuilder builder(gather);
    rows = compact(builder, groupingOf(gather));
  }
  return rows;
}

Value Edges::onUsedRows(Value value) {
  value = unchecked(value);
  if (Value known = onUsedRows_.lookup(value))
    return known;
  Value rows = computeOnUsedRows(value.getDefiningOp());
  return onUsedRows_[value] = rows;
}

Value Edges::computeOnUsedRows(Operation *op) {
  GraphBuilder builder(op);
  Value result = op->getResult(0);
  if (isGather(op)) {
    UsedRows used = usedRowsOf(op);
    Value table = tableOf(op);
    if (isa<ReadAtOp>(op)) {
      SizeList sizes = builder.sizesOf(table);
      Value places =
          builder.make<CountElementsOp>(builder.tensorType(0, builder.getI64Type()),
                                        builder.shape(ArrayRef(sizes).take_front(rowRankOf(op))));
      table = builder.reshape(table, SizeList{Size(places, 0)} +
                                         ArrayRef(sizes).drop_front(rowRankOf(op)));
    }
    return used.ofTable ? builder.groupSpread(used.ofTable, table) : table;
  }
  if (isa<BroadcastOp, ReduceToOp>(op)) {
    Value rows = onUsedRows(op->getOperand(0));
    SizeList sizes = GraphBuilder::elementsOf(op->getOperand(1), rankOf(result));
    sizes[0] = builder.sizesOf(rows)[0];
    return isa<BroadcastOp>(op) ? builder.broadcast(rows, sizes) : builder.reduceTo(rows, sizes);
  }
  return mapLike(builder, op, llvm::map_to_vector(op->getOperands(), [&](Value operand) {
                   return isParameter(operand, rankOf(result)) ? operand : onUsedRows(operand);
                 }));
}

void Edges::replaceShape(Value value, Value shape) {
  replaced_.insert(value);
  for (Operation *user : value.getUsers())
    if (isa<ShapeOp>(user))
      user->getResult(0).replaceAllUsesWith(shape);
}

void Edges::replace(Value old, Value value) {
  replaced_.insert(old);
  Extents known = sizes_.of(old);
  Extents found = sizes_.of(value);
  auto isGone = [&](const SizeAtom &atom) { return replaced_.contains(atom.value); };
  for (auto [axis, size] : llvm::enumerate(known))
    if (llvm::any_of(size.atoms, isGone))
      size = {1, {{SizeAtom::Kind::Dimension, value, static_cast<int64_t>(axis)}}};
  if (known != found) {
    GraphBuilder builder(old.getDefiningOp());
    value = builder.make<CheckShapeOp>(value.getType(),
                                       {value, SizeAnalysis::materialize(builder, known, 1)},
                                       builder.text("what", "the result"));
  }
  old.replaceAllUsesWith(value);
}

} // namespace sparse_mlir::compiler::plan
