#include "RankBuilder.h"

namespace sparse_mlir::compiler::sparse {

Type localType(Type type, int axis) {
  if (axis == Placed::kReplicated)
    return type;
  Shape shape = describe(type).shape;
  if (axis >= Placed::kSampledRows)
    std::fill_n(&shape[0], std::min(shape.rank(), isDense(type) ? 1 : 2), kAnySize);
  else
    shape[axis] = kAnySize;
  return reshapedType(type, shape);
}

SizeList RankBuilder::wholeSizes(const Placed &value) {
  SizeList sizes = elementsOf(make<ShapeOp>(sizesType(), value.local), rankOf(value.local));
  if (value.isSplit())
    sizes[value.axis] = Size(value.division, 0);
  return sizes;
}

void RankBuilder::requireSame(Value division, Value other) {
  if (division != other)
    build<ShardRequireSameOp>({}, {division, other});
}

void RankBuilder::requireNone(Value isFlawed, StringRef message) {
  build<ShardRequireOp>({}, make<SumOp>(countType(), isFlawed), text("message", message));
}

RankBuilder::Share RankBuilder::entriesOf(const Placed &sparse, bool isByPlaces) {
  SmallVector<Value> operands = {patternOf(sparse.local), sparse.division};
  if (isByPlaces)
    operands.push_back(planRenumbering(sparse.local, 1).plan);
  return {locate(make<NnzOp>(countType(), sparse.local)),
          make<ShardEntryOrderOp>(sizesType(), operands)};
}

Value RankBuilder::check(const Placed &integers, StringRef role, Value bound, Value order) {
  order = order ? order : rowsOf(integers.division).order;
  return make<ShardCheckOp>(integers.local.getType(),
                            {integers.local, integers.division, order, bound},
                            {integer("axis", integers.axis), text("role", role)});
}

Value RankBuilder::storedValues(Value sparse) {
  ValueType type = describe(sparse);
  Shape shape = Shape{kAnySize} + type.shape.from(type.sparseRank());
  return make<ValuesOp>(typeOf(context, {Layout::Dense, type.dtype, shape}), sparse);
}

Value RankBuilder::patternOf(Value sparse) {
  return make<PatternOp>(patternType(describe(sparse).sparseRank()), sparse);
}

Value RankBuilder::withValues(Value like, Value values, Layout layout) {
  ValueType positions = describe(like);
  ValueType blocks = describe(values);
  Shape shape = positions.shape.slice(0, positions.sparseRank()) + blocks.shape.from(1);
  return make<WithValuesOp>(typeOf(context, {layout, blocks.dtype, shape, blocks.shape.rank() - 1}),
                            {like, values});
}

Value RankBuilder::relabel(Value sparse, Value like) {
  return isPattern(sparse.getType())
             ? like
             : withValues(like, storedValues(sparse), describe(sparse).layout);
}

Value RankBuilder::permute(Value value, ArrayRef<int64_t> permutation) {
  if (llvm::is_sorted(permutation))
    return value;
  Shape shape;
  for (int64_t axis : permutation)
    shape.append(describe(value).shape[static_cast<int>(axis)]);
  return make<TransposeOp>(reshapedType(value.getType(), shape), value,
                           integers("permutation", permutation));
}

Value RankBuilder::eyeRows(Type type, Value division, Value numbers, Value columns) {
  Size rows(lengthOf(division), 0);
  Type row = tensorType(2, getI64Type());
  Value coords = make<ConcatOp>(
      row, {make<IotaOp>(row, shape({1, rows}), integer("axis", 1)), pad(numbers, 1, 0)},
      integer("axis", 0));
  ValueType matrix = describe(localType(type, 0));
  matrix.layout = matrix.isSparse() ? matrix.layout : Layout::Coo;
  // Wide enough for every row's entry, and then cut to size.
  Size width(map<MaximumOp>({totalOf(division), columns}), 0);
  Value wide = make<FromCooOp>(
      localType(typeOf(context, matrix), 1),
      {coords, broadcast(constant(1.0, elementOf(type)), rows), shape({rows, width})});
  Value eye = make<SliceOp>(typeOf(context, matrix), {wide, count(0), columns}, integer("axis", 1));
  return isDense(type) ? make<ToDenseOp>(localType(type, 0), eye) : eye;
}

RankBuilder::Planned RankBuilder::planRenumbering(Value sparse, int axis) {
  Value pattern = patternOf(sparse);
  Operation *plan = build<ShardRenumberOp>({GroupingType::get(context), pattern.getType()}, pattern,
                                           integer("axis", axis));
  return {plan->getResult(0), plan->getResult(1)};
}

Value RankBuilder::renumber(Value sparse, int axis) {
  auto [plan, pattern] = planRenumbering(sparse, axis);
  if (isPattern(sparse.getType()))
    return pattern;
  return make<WithValuesOp>(sparse.getType(), {pattern, groupSum(plan, storedValues(sparse))});
}

Placed RankBuilder::fromPlaces(const Placed &like, Value values, Type type) {
  auto [plan, pattern] = planRenumbering(like.local, 1);
  type = localType(type, 0);
  return {make<WithValuesOp>(type, {like.local, groupSpread(plan, values)}), 0, like.division,
          make<WithValuesOp>(type, {pattern, values})};
}

RankBuilder::Route RankBuilder::route(const Share &from, Value to, bool isInOrder) {
  Type grouping = GroupingType::get(context);
  Operation *plan =
      build<ShardRedivideOp>({grouping, PlanType::get(context, "exchange"), grouping},
                             {from.division, from.order, to}, flag("in_order", isInOrder));
  return {plan->getResult(0), plan->getResult(1), plan->getResult(2)};
}

Value RankBuilder::transfer(Value exchange, Value rows, bool isReverse) {
  Type type = localType(rows.getType(), 0);
  Value started = make<ShardSendOp>(type, {exchange, rows}, flag("reverse", isReverse));
  return make<ShardReceiveOp>(type, {exchange, started}, flag("reverse", isReverse));
}

Value RankBuilder::move(const Route &route, Value rows) {
  return groupSum(route.unpack, transfer(route.exchange, groupSum(route.pack, rows), false));
}

Value RankBuilder::moveBack(const Route &route, Value rows) {
  return groupSpread(route.pack, transfer(route.exchange, groupSpread(route.unpack, rows), true));
}

Value RankBuilder::vary(Value replicated) {
  Type type = replicated.getType();
  Operation *source = replicated.getDefiningOp();
  if (!isShaped(type) || isPattern(type) || !isInexact(type) ||
      (source && source->hasTrait<OpTrait::ConstantLike>()))
    return replicated;
  if (isSparse(type))
    return make<WithValuesOp>(type, {replicated, vary(storedValues(replicated))});
  return make<ShardVaryOp>(type, replicated);
}

Placed RankBuilder::cut(Value replicated, int axis, Value division) {
  Type type = localType(replicated.getType(), axis);
  if (isPattern(type)) {
    Value flags = broadcast(constant(1.0, getI1Type()), entriesOf(replicated));
    Value whole = withValues(replicated, flags, describe(type).layout);
    return {make<PatternOp>(type, cut(whole, axis, division).local), axis, division};
  }
  Value range = make<ShardFitOp>(sizesType(), {division, dim(replicated, axis)});
  int sparseRank = describe(replicated).sparseRank();
  if (isSparse(type) && axis < sparseRank)
    return {make<SliceOp>(type, {renumber(vary(replicated), axis), firstOf(range), lastOf(range)},
                          integer("axis", axis)),
            axis, division};
  Value plan = make<ShardCutOp>(GroupingType::get(context), range);
  auto take = [&](Value tensor, int along) {
    return make<GroupSumOp>(localType(tensor.getType(), along), {plan, vary(tensor)},
                            integer("axis", along));
  };
  if (isDense(type))
    return {take(replicated, axis), axis, division};
  Value blocks = take(storedValues(replicated), axis - sparseRank + 1);
  return {make<WithValuesOp>(type, {replicated, blocks}), axis, division};
}

RankBuilder::Compact RankBuilder::compact(Value matrix) {
  Operation *plan = build<ShardColumnsOp>({sizesType(), patternType(2)}, patternOf(matrix));
  return {plan->getResult(0), plan->getResult(1)};
}

Halo RankBuilder::haloOf(Value needed, Value division) {
  Operation *plan =
      build<ShardExchangeOp>({PlanType::get(context, "exchange"), sizesType()}, {needed, division});
  return {plan->getResult(0), plan->getResult(1), division};
}

RankBuilder::Lookup RankBuilder::lookUp(Value index, Value division) {
  Operation *plan = build<ShardDistinctOp>({sizesType(), tensorType(rankOf(index), getI64Type())},
                                           {index, division});
  return {haloOf(plan->getResult(0), division), plan->getResult(0), plan->getResult(1)};
}

Value RankBuilder::start(const Halo &halo, Value rows) {
  Type type = localType(rows.getType(), 0);
  return make<ShardSendOp>(type, {halo.plan, make<GatherOp>(type, {rows, halo.sent})});
}

Value RankBuilder::finish(const Halo &halo, Value started) {
  return make<ShardReceiveOp>(started.getType(), {halo.plan, started});
}

Value RankBuilder::fetch(const Halo &halo, const Placed &tensor) {
  requireSame(halo.division, tensor.division);
  SmallVector<int64_t> swap = swapping(rankOf(tensor.local), 0, tensor.axis);
  return permute(finish(halo, start(halo, permute(tensor.local, swap))), swap);
}

Value RankBuilder::sendBack(const Halo &halo, Value rows) {
  return transfer(halo.plan, rows, true);
}

Placed RankBuilder::deliver(const Halo &halo, Value rows) {
  Value received = sendBack(halo, rows);
  Type type = received.getType();
  SizeList sizes = sizesOf(rows);
  sizes[0] = Size(lengthOf(halo.division), 0);
  Value zeros = broadcast(constant(0.0, elementOf(type)), sizes);
  return {make<GatherGradOp>(type, {zeros, halo.sent, received}), 0, halo.division};
}

Value RankBuilder::multiply(const Placed &placed, const Placed &tensor, Type type) {
  Value matrix = byPlaces(placed);
  // From the matrix alone, so that the plans leave a loop that carries the tensor.
  Value division = divide(dim(matrix, 1));
  requireSame(division, tensor.division);
  Operation *border =
      build<ShardBorderOp>({sizesType(), patternType(2), sizesType(), GroupingType::get(context)},
                           {patternOf(matrix), division});
  Halo halo = haloOf(border->getResult(0), division);
  Value values = groupSum(border->getResult(3), storedValues(matrix));
  Value outer = withValues(border->getResult(1), values, Layout::Csr);
  Value inner = make<SliceOp>(localType(matrix.getType(), 1),
                              {matrix, firstOf(division), lastOf(division)}, integer("axis", 1));

  // The others' rows travel while this rank multiplies by its own, and so do their gradients.
  Value started = start(halo, tensor.local);
  Value product = make<MatmulOp>(type, {inner, tensor.local});
  Value rest = make<MatmulOp>(type, {outer, finish(halo, started)});
  return make<ScatterAddOp>(type, {product, border->getResult(2), rest});
}

Placed RankBuilder::multiplyTransposed(const Placed &placed, Value tensor) {
  Value matrix = byPlaces(placed);
  auto [columns, pattern] = compact(matrix);
  Value transposed = permute(relabel(matrix, pattern), swapping(rankOf(matrix), 0, 1));
  Value partial = make<MatmulOp>(eraseSizes(tensor.getType()), {transposed, tensor});
  return deliver(haloOf(columns, divide(dim(matrix, 1))), partial);
}

} // namespace sparse_mlir::compiler::sparse
