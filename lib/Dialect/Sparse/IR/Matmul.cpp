#include "sparse-mlir/Dialect/MathOps.h"

#include "Dialect/Utils/Definitions.h"
#include "LayoutChecks.h"

namespace sparse_mlir::compiler {
namespace {

/// `operands` are x, y and what has the shape of their result.
void checkBinaryGrad(Operation *op) {
  requireSameElements(op->getOperands());
  ValueType joined = broadcastOperands(op, op->getOperands().take_front(2));
  for (Value full : op->getOperands().drop_front(2)) {
    requireShape(describe(full).shape, joined.shape,
                 full == op->getOperands().back() ? "dout" : "out");
    requireSameDenseDims(describe(full), joined);
  }
  for (OpResult gradient : op->getResults()) {
    ValueType operand = describe(op->getOperand(gradient.getResultNumber()));
    ValueType result = describe(gradient);
    if (result.isSparse() != operand.isSparse() || result.dtype != operand.dtype ||
        result.denseDims != operand.denseDims || !mayEqual(result.shape, operand.shape))
      fail("needs a gradient to have its operand's type ", operand, ", but it has ", result);
  }
}

void check(AddGradOp op) { checkBinaryGrad(op); }

void check(DivideGradOp op) {
  requireDomain(describe(op.getX()).dtype, Domain::Inexact);
  checkBinaryGrad(op);
}

Shape gatheredShape(Operation *op, Value gathered) {
  ValueType input = describe(op->getOperand(0));
  ValueType index = describe(op->getOperand(1));
  int axis = resolveAxis(axisOf(op, 0), input.shape.rank());
  if (dropsIndexColumn(input, index, describe(gathered)))
    index.shape = {index.shape[0]};
  return input.shape.slice(0, axis) + index.shape + input.shape.from(axis + 1);
}

/// The dimensions of the index are of the kind of the one that they stand for in a sparse `table`.
void requireGatheredLayout(Operation *op, const ValueType &table, const ValueType &gathered,
                           const char *what) {
  bool isSparseAxis = resolveAxis(axisOf(op, 0), table.shape.rank()) < table.sparseRank();
  requireSparseRank(
      gathered, isSparseAxis ? gathered.shape.rank() - table.denseDims : table.sparseRank(), what);
}

void check(GatherOp op) {
  ValueType input = describe(op.getInput());
  requireResult(op, input.dtype, gatheredShape(op, op.getResult()));
  requireSparseForSparse(input, describe(op.getResult()));
  requireGatheredLayout(op, input, describe(op.getResult()), "its result");
}

void checkScatter(Operation *op) {
  ValueType input = describe(op->getOperand(0));
  ValueType updates = describe(op->getOperand(2));
  ValueType result = describe(op->getResult(0));
  requireSameElements({op->getOperand(0), op->getOperand(2)});
  bool adds = isa<ScatterAddOp>(op);
  const char *what = adds ? "its updates" : "dout";
  Shape expected = gatheredShape(op, op->getOperand(2));
  requireShape(adds && !updates.isSparse() ? broadcastStatic(updates.shape, expected)
                                           : updates.shape,
               expected, what);
  checkSameValue(op);
  if (adds)
    requireSparseForSparse(input, result);
  if (result.isSparse() && !input.isSparse() && !updates.isSparse() &&
      (result.sparseRank() != 1 || resolveAxis(axisOf(op, 0), input.shape.rank()) != 0))
    fail("can give a sparse result for dense operands only on axis 0, and with dense_dims = ",
         input.shape.rank() - 1);
  if (input.isSparse() || result.isSparse())
    return requireGatheredLayout(op, input.isSparse() ? input : result, updates, what);
  int axis = resolveAxis(axisOf(op, 0), input.shape.rank());
  if (axis < updates.sparseRank() && input.shape.rank() - axis <= updates.denseDims)
    fail("needs the dimensions of its index to be all sparse or all dense in ", updates);
}

Shape reducedShape(Operation *op, ArrayRef<bool> reduced) {
  Shape shape;
  for (auto [size, isReduced] : llvm::zip(describe(op->getOperand(0)).shape, reduced))
    if (!isReduced || op->hasAttr("keep_dims"))
      shape.append(isReduced ? 1 : size);
  return shape;
}

bool isWidening(DType from, DType to) {
  if (isInteger(from))
    return !isInteger(to) || from == DType::I1 || sizeOf(to) > sizeOf(from);
  return !isInteger(to) && isComplex(to) >= isComplex(from) &&
         sizeOf(realPartOf(to)) >= sizeOf(realPartOf(from)) && sizeOf(to) > sizeOf(from);
}

void checkReduction(Operation *op, Domain domain, bool widens) {
  DType input = describe(op->getOperand(0)).dtype;
  DType result = describe(op->getResult(0)).dtype;
  requireDomain(input, domain);
  requireResult(op, widens && isWidening(input, result) ? result : input,
                reducedShape(op, reducedAxes(op)));
  ValueType operand = describe(op->getOperand(0));
  SmallVector<bool> reduced = reducedAxes(op);
  auto gone = op->hasAttr("keep_dims")
                  ? 0
                  : llvm::count(ArrayRef(reduced).take_front(operand.sparseRank()), true);
  requireSparseForSparse(operand, describe(op->getResult(0)));
  requireSparseRank(describe(op->getResult(0)), operand.sparseRank() - static_cast<int>(gone),
                    "its result");
}

void check(ArgmaxOp op) {
  ValueType input = describe(op.getInput());
  requireDomain(input.dtype, Domain::Ordered);
  SmallVector<bool> reduced(input.shape.rank(), !op.getAxis());
  if (op.getAxis())
    reduced[resolveAxis(axisOf(op, 0), input.shape.rank())] = true;
  requireShape(describe(op.getResult()).shape, reducedShape(op, reduced),
               op.getAxis() ? "its result" : "its result, without an axis,");
}

void checkSoftmax(Operation *op) {
  ValueType input = describe(op->getOperand(0));
  requireDomain(input.dtype, Domain::Floats);
  softmaxAxis(op);
  if (!input.isSparse() && isSparse(op->getResultTypes()[0]))
    fail("has a sparse result but a dense operand; use sparse.mask_as first");
  checkSameValue(op);
}

void check(CrossEntropyOp op) {
  ValueType logits = describe(op.getLogits());
  requireDomain(logits.dtype, Domain::Floats);
  requireRank(op.getLogits(), 2, "logits");
  if (!isInteger(describe(op.getLabels()).dtype))
    fail("needs integer labels, but has ", describe(op.getLabels()).dtype);
  requireShape(describe(op.getLabels()).shape, {logits.shape[0]}, "its labels");
  requireResult(op, logits.dtype, {});
}

/// One side of a product, as `[batch..., outer, inner]` whichever way it is laid out.
struct Factor {
  Shape batch, outer, heads;
  int64_t inner = 0;
};

/// `[batch..., first, heads..., last]`, or a vector.
Factor factorOf(const Shape &shape, int heads, bool innerIsLast) {
  int first = shape.rank() - heads - 2;
  if (first < -1)
    fail("needs an operand of rank ", heads + 1, " or more, but has ", shape);
  if (first == -1)
    return {{}, {}, shape.from(1), shape[0]};
  return {shape.slice(0, first),
          {innerIsLast ? shape[first] : shape.back()},
          shape.slice(first + 1, shape.rank() - 1),
          innerIsLast ? shape.back() : shape[first]};
}

void requireFactorsMatch(Operation *op, const Factor &lhs, const Factor &rhs) {
  if (!mayEqual(Shape{lhs.inner} + lhs.heads, Shape{rhs.inner} + rhs.heads))
    fail("cannot multiply ", describe(op->getOperand(0)).shape, " by ",
         describe(op->getOperand(1)).shape, ": the ",
         mayEqual(lhs.heads, rhs.heads) ? "inner sizes" : "heads", " differ");
}

void requireUnstretched(const Shape &sparseBatch, const Shape &batch) {
  if (!mayEqual(sparseBatch, batch.from(batch.rank() - sparseBatch.rank())))
    fail("would stretch the sparse batch ", sparseBatch, " to ", batch,
         ", but a sparse dimension is never stretched implicitly; leave the batch out of the "
         "sparse type to share one matrix");
}

/// `[batch..., first, last]` or a vector, with the dense dimensions as heads.
Factor sparseFactorOf(const ValueType &type, bool innerIsLast) {
  Factor factor = factorOf(type.shape.slice(0, type.sparseRank()), 0, innerIsLast);
  factor.heads = type.shape.from(type.sparseRank());
  return factor;
}

void checkSparseProduct(MatmulOp op) {
  ValueType result = describe(op.getResult());
  Factor lhs = sparseFactorOf(describe(op.getLhs()), true);
  Factor rhs = sparseFactorOf(describe(op.getRhs()), false);
  if (lhs.heads.rank() != rhs.heads.rank())
    fail("needs the same dense dimensions, its heads, in ", describe(op.getLhs()), " and ",
         describe(op.getRhs()));
  requireFactorsMatch(op, lhs, rhs);
  Shape batch = broadcastStatic(lhs.batch, rhs.batch);
  requireUnstretched(lhs.batch, batch);
  requireUnstretched(rhs.batch, batch);
  requireResult(op, describe(op.getLhs()).dtype, batch + lhs.outer + rhs.outer + lhs.heads);
  if (result.isSparse() && result.denseDims != lhs.heads.rank())
    fail("needs its result to have dense_dims = ", lhs.heads.rank(), ", as its operands do");
}

void check(MatmulOp op) {
  ValueType a = describe(op.getLhs());
  ValueType b = describe(op.getRhs());
  requireSameElements(op->getOperands());
  if (op.getReduce() != "sum" && (!a.isSparse() || b.isSparse()))
    fail("has reduce = \"", op.getReduce().str(), "\", which needs sparse times dense");
  if (a.isSparse() && b.isSparse())
    return checkSparseProduct(op);
  if (isSparse(op.getType()))
    fail("has a dense result; use sparse.masked_matmul to compute it at a pattern");
  if (b.denseDims > 0)
    fail("takes heads from a hybrid first operand only");
  if (op.getReduce() == "max" || op.getReduce() == "min")
    requireDomain(a.dtype, Domain::Ordered);

  Factor lhs = sparseFactorOf(a, true);
  Factor rhs = factorOf(b.shape, a.denseDims, false);
  requireFactorsMatch(op, lhs, rhs);
  Shape batch = broadcastStatic(lhs.batch, rhs.batch);
  if (a.isSparse() || b.isSparse())
    requireUnstretched(a.isSparse() ? lhs.batch : rhs.batch, batch);
  requireResult(op, a.dtype, batch + lhs.outer + rhs.heads + rhs.outer);
}

void check(MaskedMatmulOp op) {
  ValueType mask = describe(op.getMask());
  ValueType result = describe(op.getResult());
  int heads = result.denseDims;
  requireSameElements({op.getLhs(), op.getRhs()});
  if (mask.sparseRank() < 2 || std::min(rankOf(op.getLhs()), rankOf(op.getRhs())) < heads + 2)
    fail("needs a mask of rank 2 or more, and factors of rank ", heads + 2, " or more");
  Factor lhs = factorOf(describe(op.getLhs()).shape, heads, true);
  Factor rhs = factorOf(describe(op.getRhs()).shape, heads, false);
  requireFactorsMatch(op, lhs, rhs);
  Shape maskBatch = mask.shape.slice(0, mask.sparseRank() - 2);
  Shape matrix = mask.shape.slice(maskBatch.rank(), mask.sparseRank());
  requireShape(matrix, lhs.outer + rhs.outer, "its mask");
  Shape batch = broadcastStatic(broadcastStatic(lhs.batch, rhs.batch), maskBatch);
  requireUnstretched(maskBatch, batch);
  requireResult(op, describe(op.getLhs()).dtype, batch + lhs.outer + rhs.outer + lhs.heads);
}

void check(RandomUniformOp op) {
  requireDomain(describe(op.getResult()).dtype, Domain::Ordered);
  if (!(op.getLow() < op.getHigh()))
    fail("needs low to be below high");
  requireSizes(op, op.getSizes());
}

void check(RandomNormalOp op) {
  requireDomain(describe(op.getResult()).dtype, Domain::Floats);
  requireSizes(op, op.getSizes());
}

void check(FoldSeedOp op) {
  SmallVector<OpFoldResult> written = writtenOperands(op);
  bool isWhole = written.size() == 2 && isa<Value>(written[0]);
  if (isWhole && op.getValue())
    isWhole = rankOf(op.getValue()) == 0 && isInteger(describe(op.getValue()).dtype);
  else if (isWhole)
    isWhole = isa<IntegerAttr>(cast<Attribute>(written[1]));
  if (!isWhole)
    fail("takes a seed, then an integer, an index or a rank-0 integer tensor");
}

void check(DropoutOp op) {
  ValueType input = describe(op.getInput());
  requireDomain(input.dtype, Domain::Inexact);
  if (!(op.getRate() >= 0 && op.getRate() <= 1))
    fail("needs a rate from 0 to 1");
  if (Value enabled = op.getEnabled())
    if (rankOf(enabled) != 0 || describe(enabled).dtype != DType::I1)
      fail("needs tensor<i1> to turn it on or off, but has ", describe(enabled));
  if (!input.isSparse() && isSparse(op.getType()))
    fail("has a sparse result but a dense operand");
  checkSameValue(op);
}

} // namespace

template <>
void SparseDialect::addFamily<family::Math>() {
  addOperations<
#define GET_OP_LIST
#include "sparse-mlir/Dialect/MathOps.cpp.inc"
      >();
}

} // namespace sparse_mlir::compiler

#define GET_OP_CLASSES
#include "sparse-mlir/Dialect/MathOps.cpp.inc"
