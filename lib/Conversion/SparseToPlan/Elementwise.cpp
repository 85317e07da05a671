#include "Splitter.h"

namespace sparse_mlir::compiler {
namespace {

using Operands = SmallVector<Parts, 3>;

/// Applies PaddlePaddle's `axis` rule, after which NumPy's does.
void alignOperands(Splitter &splitter, Operation *op, MutableArrayRef<Parts> operands) {
  int rank = 0;
  for (const Parts &operand : operands)
    rank = std::max(rank, operand.rank());
  for (Parts &operand : operands)
    operand.values =
        splitter.pad(operand.values, 0, trailingOnes(axisOf(op, -1), operand.rank(), rank));
}

Operands operandsOf(Splitter &splitter, Operation *op) {
  bool allAreNumbers = isa<sparse::SelectOp>(op) && op->getNumOperands() == 1;
  Value typed = allAreNumbers ? op->getResult(0) : op->getOperands().back();
  Operands operands;
  for (OpFoldResult written : writtenOperands(op)) {
    if (auto number = dyn_cast<Attribute>(written))
      operands.push_back(splitter.constant(number, elementOf(eraseSizes(typed.getType()))));
    else if (auto value = cast<Value>(written); isObject(value.getType()))
      operands.push_back(splitter.parts(value));
    else
      operands.push_back(splitter.box(splitter.dense(value)));
  }
  alignOperands(splitter, op, operands);
  return operands;
}

/// Between two numbers, `x` has a gradient only strictly inside, as in PyTorch.
Value clampToNumbers(Splitter &splitter, Value x, Value low, Value high) {
  auto isBelow = [&](Value a, Value b) {
    return splitter.map<CompareOp>({a, b}, splitter.getI1Type(), splitter.text("predicate", "lt"));
  };
  Value isInside = splitter.map<MultiplyOp>({isBelow(low, x), isBelow(x, high)});
  Value outside = splitter.map<ClampOp>({splitter.make<StopGradientOp>(x.getType(), x), low, high});
  return splitter.map<SelectOp>({isInside, x, outside});
}

/// The op of `plan` that comes from the same record.
Value apply(Splitter &splitter, Operation *op, ValueRange operands) {
  if (isa<sparse::ClampOp>(op) && op->getNumOperands() == 1 && isa<Value>(writtenOperands(op)[0]))
    return clampToNumbers(splitter, operands[0], operands[1], operands[2]);
  NamedAttrList attributes(op->getAttrDictionary());
  attributes.erase("axis");
  attributes.erase("literals");
  return splitter.map(("plan." + op->getName().stripDialect()).str(), operands, resultElement(op),
                      attributes);
}

const Parts &firstSparse(ArrayRef<Parts> operands) {
  return *llvm::find_if(operands, [](const Parts &operand) { return operand.isSparse(); });
}

/// `[nnz, ...]` with the dense dimensions that all `operands` broadcast to.
SizeList joinedValueSizes(Splitter &splitter, const Parts &sparse, ArrayRef<Parts> operands) {
  SizeList joined = splitter.denseSizesOf(sparse);
  for (const Parts &operand : operands) {
    SizeList sizes = splitter.sizesOf(operand);
    joined = splitter.join(joined, ArrayRef(sizes).take_back(joined.size()));
  }
  return SizeList{splitter.entriesOf(sparse.pattern)} + joined;
}

Value stretchValues(Splitter &splitter, const Parts &sparse, ArrayRef<Parts> operands) {
  if (sparse.denseDims() == 0)
    return sparse.values;
  return splitter.broadcast(sparse.values, joinedValueSizes(splitter, sparse, operands));
}

/// A tensor of the rank of `sparse` that does not stretch it.
Value fitted(Splitter &splitter, Value dense, const Parts &sparse) {
  if (rankOf(dense) <= sparse.denseDims())
    return dense;
  dense = splitter.pad(dense, sparse.rank() - rankOf(dense), 0);
  return splitter.make<CheckFitsOp>(dense.getType(), {dense, sparse.pattern});
}

Value resultPattern(Splitter &splitter, Operation *op, ArrayRef<Parts> operands) {
  Value pattern = firstSparse(operands).pattern;
  for (const Parts &operand : operands) {
    if (!operand.isSparse() || operand.pattern == pattern || isa<sparse::DivideOp>(op))
      continue;
    pattern = isa<sparse::MultiplyOp>(op)
                  ? splitter.make<IntersectOp>(pattern.getType(), {pattern, operand.pattern})
                  : splitter.make<UnionOp>(pattern.getType(), {pattern, operand.pattern});
  }
  return pattern;
}

Parts applyAtStored(Splitter &splitter, Operation *op, ArrayRef<Parts> operands) {
  Value pattern = resultPattern(splitter, op, operands);
  if (isa<sparse::AddOp, sparse::SubtractOp>(op) && operands[0].isSparse() &&
      operands[1].isSparse() && operands[0].pattern != operands[1].pattern)
    return {pattern,
            splitter.make<MergeAddOp>(operands[0].values.getType(),
                                      {splitter.align(operands[0].pattern, pattern),
                                       splitter.align(operands[1].pattern, pattern),
                                       stretchValues(splitter, operands[0], operands),
                                       stretchValues(splitter, operands[1], operands)},
                                      splitter.flag("subtract", isa<sparse::SubtractOp>(op)))};
  int denseDims = firstSparse(operands).denseDims();
  return {pattern, apply(splitter, op, llvm::map_to_vector(operands, [&](const Parts &operand) {
                           return splitter.readAt(operand, pattern, denseDims);
                         }))};
}

/// Sparse plus or minus dense, with a dense result.
Value addIntoDense(Splitter &splitter, Operation *op, Operands operands) {
  if (isa<sparse::SubtractOp>(op))
    operands[1].values = splitter.map<NegateOp>(operands[1].values);
  const Parts &sparse = firstSparse(operands);
  Parts stretched(sparse.pattern, stretchValues(splitter, sparse, operands));
  Value dense = fitted(splitter, operands[operands[0].isSparse() ? 1 : 0].values, sparse);
  Value base = splitter.broadcast(dense, splitter.sizesOf(stretched));
  return splitter.make<AddAtOp>(base.getType(), {sparse.pattern, stretched.values, base});
}

Value applyEverywhere(Splitter &splitter, Operation *op, ArrayRef<Parts> operands) {
  const Parts &sparse = firstSparse(operands);
  return apply(splitter, op, llvm::map_to_vector(operands, [&](Parts operand) {
                 if (!operand.isSparse())
                   return fitted(splitter, operand.values, sparse);
                 operand.pattern = splitter.checkShape(
                     operand.pattern, splitter.sizesOf(sparse.pattern), "a sparse operand");
                 return splitter.toDense(operand);
               }));
}

Parts splitElementwise(Splitter &splitter, Operation *op) {
  Operands operands = operandsOf(splitter, op);
  auto sparseCount = llvm::count_if(operands, [](const Parts &parts) { return parts.isSparse(); });
  if (sparseCount == 0)
    return apply(splitter, op,
                 llvm::map_to_vector(operands, [](const Parts &parts) { return parts.values; }));
  bool isSum = isa<sparse::AddOp, sparse::SubtractOp>(op);
  // For these, what is absent is 0 in a dense result too.
  if (isSparse(op->getResultTypes()[0]) || isa<sparse::MultiplyOp>(op) ||
      (isSum && sparseCount == 2) || (isa<sparse::DivideOp>(op) && operands[0].isSparse()))
    return applyAtStored(splitter, op, operands);
  return isSum ? addIntoDense(splitter, op, operands) : applyEverywhere(splitter, op, operands);
}

/// `full`, which has the shape of a binary op's result, if it does have that shape.
Parts checked(Splitter &splitter, Parts full, ArrayRef<Parts> operands, StringRef what) {
  SizeList sizes = splitter.join(splitter.sizesOf(operands[0]), splitter.sizesOf(operands[1]));
  if (!full.isSparse())
    return splitter.checkShape(full.values, sizes, what);
  full.pattern =
      splitter.checkShape(full.pattern, ArrayRef(sizes).take_front(full.sparseRank()), what);
  if (full.denseDims() > 0)
    full.values = splitter.checkShape(full.values,
                                      SizeList{splitter.entriesOf(full.pattern)} +
                                          ArrayRef(sizes).drop_front(full.sparseRank()),
                                      (what + "'s values").str());
  return full;
}

/// Brings `gradient`, of the result's shape, to the shape and pattern of `operand`.
Parts project(Splitter &splitter, const Parts &gradient, const Parts &operand) {
  Value values = gradient.values;
  if (operand.isSparse()) {
    if (!gradient.isSparse())
      values = splitter.checkShape(
          values,
          splitter.sizesOf(operand.pattern) +
              ArrayRef(splitter.sizesOf(values)).drop_front(operand.sparseRank()),
          "dout");
    values = splitter.readAt({gradient.pattern, values}, operand.pattern, operand.denseDims());
  } else if (gradient.isSparse() && operand.rank() > gradient.denseDims()) {
    SizeList sizes = ones(gradient.rank() - operand.rank()) + splitter.sizesOf(operand);
    values = splitter.reduceAt(gradient.pattern, values,
                               ArrayRef(sizes).take_front(gradient.sparseRank()));
  }
  return {operand.pattern, splitter.reduceTo(values, splitter.sizesOf(operand.values))};
}

Splitter::Results gradientsOf(Splitter &splitter, sparse::AddGradOp op, const Operands &operands) {
  const Parts &x = operands[0];
  const Parts &y = operands[1];
  Parts dout = checked(splitter, splitter.parts(op.getDout()), operands, "dout");
  if (dout.isSparse() && x.isSparse() && y.isSparse()) {
    Type type = dout.values.getType();
    Operation *split = splitter.build<MergeSplitOp>(
        {type, type}, {splitter.align(x.pattern, dout.pattern),
                       splitter.align(y.pattern, dout.pattern), dout.values});
    return {project(splitter, {x.pattern, split->getResult(0)}, x),
            project(splitter, {y.pattern, split->getResult(1)}, y)};
  }
  if (dout.isSparse() && (x.isSparse() || y.isSparse())) {
    Value pattern = firstSparse(operands).pattern;
    dout = {pattern, splitter.readAt(dout, pattern, dout.denseDims())};
  }
  return {project(splitter, dout, x), project(splitter, dout, y)};
}

Splitter::Results gradientsOf(Splitter &splitter, sparse::DivideGradOp op,
                              const Operands &operands) {
  const Parts &x = operands[0];
  const Parts &y = operands[1];
  Parts out = splitter.parts(op.getOut());
  Parts dout = splitter.parts(op.getDout());
  bool areDense = !x.isSparse() && !y.isSparse();
  if (areDense && (!dout.isSparse() || (out.isSparse() && out.denseDims() != dout.denseDims()))) {
    Operation *kernel = splitter.build<DivideGradOp>(
        {x.values.getType(), y.values.getType()},
        {x.values, y.values, splitter.toDense(out), splitter.toDense(dout)});
    return {kernel->getResult(0), kernel->getResult(1)};
  }
  // Where the quotient was computed: at x's entries, else at a sparse result's, else everywhere.
  // Of two tensors, only the entries of `dout` give terms.
  Parts at = areDense ? dout : x.isSparse() ? x : out.isSparse() ? y : Parts();
  // As in the dense kernel, the terms of a sum are not rounded to 16 bits.
  Type element = x.element();
  Type wide = element.isF16() || element.isBF16() ? splitter.getF32Type() : element;
  auto read = [&](const Parts &parts) {
    return splitter.convert(at.isSparse() ? splitter.readAt(parts, at.pattern, at.denseDims())
                                          : splitter.toDense(parts),
                            wide);
  };
  auto gradientFor = [&](const Parts &operand, Value terms) {
    Parts gradient = project(splitter, {at.pattern, terms}, operand);
    return Parts{gradient.pattern, splitter.convert(gradient.values, element)};
  };
  Value divisor = read(y);
  Value incoming = read(checked(splitter, dout, operands, "dout"));
  Value ratio = splitter.map<DivideOp>({read(checked(splitter, out, operands, "out")), divisor});
  Value dx = splitter.map<DivideOp>({incoming, splitter.map<ConjOp>(divisor)});
  Value dy =
      splitter.map<MultiplyOp>({splitter.map<NegateOp>(incoming), splitter.map<ConjOp>(ratio)});
  return {gradientFor(x, dx), gradientFor(y, dy)};
}

Parts split(Splitter &splitter, OpWith<Elementwise> auto op) {
  return splitElementwise(splitter, op);
}

/// Works on the aligned operands, and gives the gradients the operands' own shapes back.
Splitter::Results split(Splitter &splitter,
                        OneOf<sparse::AddGradOp, sparse::DivideGradOp> auto op) {
  Operands operands = {splitter.parts(op.getX()), splitter.parts(op.getY())};
  alignOperands(splitter, op, operands);
  Splitter::Results gradients = gradientsOf(splitter, op, operands);
  for (auto [gradient, original] : llvm::zip(gradients, op->getOperands()))
    if (rankOf(gradient.values) != rankOf(splitter.dense(original)))
      gradient.values =
          splitter.reshape(gradient.values, splitter.sizesOf(splitter.dense(original)));
  return gradients;
}

} // namespace

SPARSE_SPLIT_RULES(sparse::ElementwiseOps)

} // namespace sparse_mlir::compiler
