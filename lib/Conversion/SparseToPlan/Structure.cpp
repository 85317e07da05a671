#include "Splitter.h"

namespace sparse_mlir::compiler {
namespace {

Parts same(Splitter &splitter, Operation *op) { return splitter.parts(op->getOperand(0)); }

Type resultElement(Operation *op) { return elementOf(eraseSizes(op->getResultTypes()[0])); }

/// A constructor: `Plan` sorts `indices`, which list `count` entries, and repeats add up.
template <class Plan>
Parts construct(Splitter &splitter, SmallVector<Value> indices, Size count, Value values,
                ArrayRef<Size> sizes) {
  int sparseRank = static_cast<int>(sizes.size()) - rankOf(values) + 1;
  indices.push_back(splitter.shape(sizes.take_front(sparseRank)));
  Operation *plan = splitter.build<Plan>(
      {GroupingType::get(splitter.getContext()), splitter.patternType(sparseRank)}, indices);
  values =
      splitter.checkShape(values, SizeList{count} + sizes.drop_front(sparseRank), "the values");
  return {plan->getResult(1), splitter.groupSum(plan->getResult(0), values)};
}

Parts splitFromCoo(Splitter &splitter, FromCooOp op) {
  Value coords = splitter.dense(op.getCoords());
  return construct<PlanFromCooOp>(splitter, {coords}, splitter.sizesOf(coords)[1],
                                  splitter.dense(op.getValues()),
                                  splitter.requestedSizes(op, op.getShape()));
}

Parts splitFromCsr(Splitter &splitter, FromCsrOp op) {
  Value columns = splitter.dense(op.getColumns());
  return construct<PlanFromCsrOp>(splitter, {splitter.dense(op.getOffsets()), columns},
                                  splitter.sizesOf(columns)[0], splitter.dense(op.getValues()),
                                  splitter.requestedSizes(op, op.getShape()));
}

Parts splitFromDense(Splitter &splitter, FromDenseOp op) {
  Value dense = splitter.dense(op.getInput());
  Type type = splitter.patternType(describe(op.getResult()).sparseRank());
  Value pattern = splitter.make<PlanNonzerosOp>(type, dense);
  return {pattern, splitter.readAt(pattern, dense)};
}

Parts splitWithValues(Splitter &splitter, WithValuesOp op) {
  Parts parts(splitter.parts(op.getLike()).pattern, splitter.dense(op.getValues()));
  SizeList sizes = SizeList{splitter.entriesOf(parts.pattern)} + splitter.denseSizesOf(parts);
  return {parts.pattern, splitter.checkShape(parts.values, sizes, "the values")};
}

Parts splitFullLike(Splitter &splitter, FullLikeOp op) {
  Parts like = splitter.parts(op.getLike());
  Value value = op.getValue()
                    ? splitter.convert(splitter.dense(op.getValue()), resultElement(op))
                    : splitter.constant(cast<Attribute>(writtenOperands(op)[1]), resultElement(op));
  SizeList sizes = like.isSparse()
                       ? SizeList{splitter.entriesOf(like.pattern)} + splitter.denseSizesOf(like)
                       : splitter.sizesOf(like);
  return {like.pattern, splitter.broadcast(value, sizes)};
}

Parts splitMaskAs(Splitter &splitter, MaskAsOp op) {
  Parts like = splitter.parts(op.getLike());
  Shape declared = describe(op.getResult()).shape.from(like.sparseRank());
  Value values = splitter.readAt(splitter.parts(op.getInput()), like.pattern, declared.rank());
  if (isSparse(op.getInput().getType()))
    return {like.pattern, values};
  // A dense dimension has its declared size, or else what the operands broadcast to.
  SizeList sizes = splitter.sizesOf(values);
  sizes = splitter.join(ones(declared.rank()), ArrayRef(sizes).take_back(declared.rank()));
  if (like.denseDims() == declared.rank())
    sizes = splitter.join(sizes, splitter.denseSizesOf(like));
  for (auto [size, fixed] : llvm::zip(sizes, declared))
    if (fixed != kAnySize)
      size = fixed;
  return {like.pattern,
          splitter.broadcast(values, SizeList{splitter.entriesOf(like.pattern)} + sizes)};
}

Parts splitTranspose(Splitter &splitter, TransposeOp op) {
  Parts parts = splitter.parts(op.getInput());
  SmallVector<int64_t> permutation = permutationOf(op);
  if (!parts.isSparse())
    return splitter.transpose(parts.values, permutation);
  int sparseRank = parts.sparseRank();
  if (ArrayRef sparse = ArrayRef(permutation).take_front(sparseRank); !llvm::is_sorted(sparse)) {
    auto [plan, pattern] = splitter.transposePattern(parts.pattern, sparse);
    parts = {pattern, parts.values ? splitter.groupSum(plan, parts.values) : Value()};
  }
  SmallVector<int64_t> dense = {0};
  for (int64_t axis : ArrayRef(permutation).drop_front(sparseRank))
    dense.push_back(axis - sparseRank + 1);
  return {parts.pattern, splitter.transpose(parts.values, dense)};
}

Parts splitIota(Splitter &splitter, IotaOp op) {
  SizeList sizes = splitter.requestedSizes(op, op.getSizes());
  int rank = rankOf(op.getResult());
  int axis = resolveAxis(op.getAxis(), rank);
  Value count = splitter.make<IotaOp>(splitter.tensorType(1, splitter.getI64Type()),
                                      splitter.shape(sizes[axis]));
  count = splitter.pad(count, 0, rank - axis - 1);
  return splitter.broadcast(splitter.convert(count, resultElement(op)), sizes);
}

/// An op whose first operand stays, and whose sizes become one shape.
template <class Op>
Parts splitSized(Splitter &splitter, Op op) {
  Value shape = splitter.shape(splitter.requestedSizes(op, op.getSizes()));
  return splitter.copy(op, eraseSizes(op.getType()), {splitter.dense(op->getOperand(0)), shape})
      ->getResult(0);
}

/// An op on the stored values, whose further operands are dense.
Parts splitOnValues(Splitter &splitter, Operation *op) {
  auto operands =
      llvm::map_to_vector(op->getOperands(), [&](Value x) { return splitter.dense(x); });
  return {splitter.parts(op->getOperand(0)).pattern,
          splitter.copy(op, operands[0].getType(), operands)->getResult(0)};
}

Parts splitFoldSeed(Splitter &splitter, FoldSeedOp op) {
  Type i64 = splitter.getI64Type();
  Value value = op.getValue() ? splitter.dense(op.getValue())
                              : splitter.constant(cast<Attribute>(writtenOperands(op)[1]), i64);
  value = splitter.convert(isObject(value.getType()) ? value : splitter.box(value), i64);
  return splitter.make<FoldSeedOp>(value.getType(), {splitter.dense(op.getSeed()), value});
}

} // namespace

void addStructureRules() {
  Splitter::addRule<ToDenseOp, ConvertOp>(same);
  Splitter::addRule<FromCooOp>(splitFromCoo);
  Splitter::addRule<FromCsrOp>(splitFromCsr);
  Splitter::addRule<FromDenseOp>(splitFromDense);
  Splitter::addRule<WithValuesOp>(splitWithValues);
  Splitter::addRule<FullLikeOp>(splitFullLike);
  Splitter::addRule<MaskAsOp>(splitMaskAs);
  Splitter::addRule<TransposeOp>(splitTranspose);
  Splitter::addRule<IotaOp>(splitIota);
  Splitter::addRule<RandomUniformOp, RandomNormalOp>(
      [](Splitter &splitter, auto op) { return splitSized(splitter, op); });
  Splitter::addRule<DropoutOp, StopGradientOp>(splitOnValues);
  Splitter::addRule<FoldSeedOp>(splitFoldSeed);
  Splitter::addRule<ValuesOp>(
      [](Splitter &splitter, ValuesOp op) { return Parts(splitter.dense(op.getInput())); });
  Splitter::addRule<PatternOp>([](Splitter &splitter, PatternOp op) {
    return Parts(splitter.parts(op.getInput()).pattern, {});
  });
  Splitter::addRule<IndicesOp, NnzOp>([](Splitter &splitter, Operation *op) {
    Value pattern = splitter.parts(op->getOperand(0)).pattern;
    return Parts(splitter.copy(op, eraseSizes(op->getResultTypes()[0]), pattern)->getResult(0));
  });
  Splitter::addRule<ShapeOp>([](Splitter &splitter, ShapeOp op) {
    return Parts(splitter.shape(splitter.sizesOf(splitter.parts(op.getInput()))));
  });
  Splitter::addRule<DimOp>([](Splitter &splitter, DimOp op) {
    SizeList sizes = splitter.sizesOf(splitter.parts(op.getInput()));
    return Parts(splitter.count(sizes[resolveAxis(op.getAxis(), rankOf(op.getInput()))]));
  });
}

} // namespace sparse_mlir::compiler
