#include "Equation.h"
#include "Inference.h"

namespace sparse_mlir::compiler::sparse {
namespace {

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

ValueType inferSparseProduct(MatmulOp op) {
  ValueType first = describe(op.getLhs());
  Factor lhs = sparseFactorOf(first, true);
  Factor rhs = sparseFactorOf(describe(op.getRhs()), false);
  if (lhs.heads.rank() != rhs.heads.rank())
    fail("needs the same dense dimensions, its heads, in ", first, " and ", describe(op.getRhs()));
  requireFactorsMatch(op, lhs, rhs);
  Shape batch = broadcastStatic(lhs.batch, rhs.batch);
  requireUnstretched(lhs.batch, batch);
  requireUnstretched(rhs.batch, batch);
  return {first.layout, first.dtype, batch + lhs.outer + rhs.outer + lhs.heads, first.denseDims};
}

ValueType infer(MatmulOp op) {
  ValueType a = describe(op.getLhs());
  ValueType b = describe(op.getRhs());
  requireSameElements(op->getOperands());
  if (op.getReduce() != "sum" && (!a.isSparse() || b.isSparse()))
    fail("has reduce = \"", op.getReduce().str(), "\", which needs sparse times dense");
  if (a.isSparse() && b.isSparse())
    return inferSparseProduct(op);
  if (chosenResult(op).value_or(ValueType()).isSparse())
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
  return tensorOf(a.dtype, batch + lhs.outer + rhs.heads + rhs.outer);
}

/// Unless it is declared, the result is sparse along its leading labels that are sparse in an
/// operand; but as in `matmul`, it is dense if one of those is summed against a tensor.
ValueType inferEinsum(EinsumOp op) {
  Equation equation(op);
  requireSameElements(op.getInputs());
  ValueType result = tensorOf(describe(op.getInputs()[0]).dtype, {});
  for (Label label : equation.output)
    result.shape.append(equation.sizes.at(label));
  Labels sparse;
  Labels ofTensors;
  Layout layout = Layout::Dense;
  for (auto [operand, labels] : llvm::zip(op.getInputs(), equation.inputs)) {
    ValueType type = describe(operand);
    (type.isSparse() ? sparse : ofTensors) += labels.substr(0, type.sparseRank());
    layout = layout == Layout::Dense ? type.layout : layout;
  }
  if (layout == Layout::Dense)
    return result;
  if (std::optional<ValueType> chosen = chosenResult(op)) {
    requireShape(chosen->shape, result.shape);
    return {chosen->layout, result.dtype, result.shape, chosen->denseDims};
  }
  if (!hasAll(equation.output, common(sparse, ofTensors)))
    return result;
  size_t rank = std::min(equation.output.find_first_not_of(sparse), equation.output.size());
  return {layout, result.dtype, result.shape, result.shape.rank() - static_cast<int>(rank)};
}

ValueType infer(MaskedMatmulOp op) {
  ValueType mask = describe(op.getMask());
  int heads = chosenResult(op).value_or(ValueType()).denseDims;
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
  return {mask.layout, describe(op.getLhs()).dtype, batch + lhs.outer + rhs.outer + lhs.heads,
          heads};
}

} // namespace

SPARSE_ADD_FAMILY(SparseDialect, MatmulOps)

} // namespace sparse_mlir::compiler::sparse

#define GET_OP_CLASSES
#include "sparse-mlir/Dialect/Sparse/IR/Matmul.cpp.inc"
