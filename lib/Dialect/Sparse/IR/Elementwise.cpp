#include "Inference.h"

namespace sparse_mlir::compiler::sparse {
namespace {

/// The shape and layout of an elementwise result, by the `axis` of `op`. No sparse dimension may
/// stretch.
ValueType broadcastOperands(Operation *op, ValueRange operands) {
  int rank = 0;
  for (Value operand : operands)
    rank = std::max(rank, rankOf(operand));
  ValueType result;
  SmallVector<ValueType> aligned;
  for (Value operand : operands) {
    ValueType &type = aligned.emplace_back(describe(operand));
    int ones = trailingOnes(axisOf(op, -1), type.shape.rank(), rank);
    type.shape.append(Shape::filled(ones, 1));
    type.denseDims += type.isSparse() ? ones : 0;
    result.shape = broadcastStatic(result.shape, type.shape);
  }
  for (const ValueType &type : aligned) {
    if (!type.isSparse())
      continue;
    int sparseRank = type.sparseRank();
    if (type.shape.rank() != rank ||
        !mayEqual(type.shape.slice(0, sparseRank), result.shape.slice(0, sparseRank)))
      fail("would stretch a sparse operand of shape ", type.shape, " to ", result.shape,
           ", but a sparse dimension is never stretched implicitly; use sparse.to_dense");
    requireSameDenseDims(result, type);
    result.layout = type.layout;
    result.denseDims = type.denseDims;
  }
  return result;
}

void checkLiteral(Attribute literal, DType dtype) {
  if (!isInteger(dtype))
    return;
  double value = toDouble(literal);
  double bound = dtype == DType::I1 ? 2 : std::ldexp(1, 8 * static_cast<int>(sizeOf(dtype)) - 1);
  double lowest = dtype == DType::I1 || dtype == DType::UI8 ? 0 : -bound;
  bool fits = (dtype == DType::I64 && isa<IntegerAttr>(literal)) ||
              (value >= lowest && value < (dtype == DType::UI8 ? 256 : bound));
  if (!fits || value != std::trunc(value))
    fail("has a number that ", dtype, " cannot hold; cast the other operand first");
}

ValueType inferElementwise(Operation *op, size_t arity, Domain domain, Yields yields) {
  SmallVector<OpFoldResult> written = writtenOperands(op);
  if (written.size() != arity)
    fail("takes ", arity, arity == 1 ? " operand" : " operands", ", but has ", written.size());
  ValueRange values = op->getOperands();
  if (isa<SelectOp>(op)) {
    auto condition = dyn_cast<Value>(written[0]);
    if (!condition || describe(condition).dtype != DType::I1)
      fail("needs a condition of i1, such as the result of sparse.compare");
    values = values.drop_front();
  } else if (values.empty()) {
    fail("needs an operand that is not a number");
  }
  requireSameElements(values);
  DType dtype = (values.empty() ? neededResult(op) : describe(values[0])).dtype;
  if (auto compare = dyn_cast<CompareOp>(op))
    if (compare.getPredicate() != "eq" && compare.getPredicate() != "ne")
      domain = Domain::Ordered;
  requireDomain(dtype, domain);
  for (OpFoldResult operand : written)
    if (auto literal = dyn_cast<Attribute>(operand))
      checkLiteral(literal, dtype);

  ValueType result = broadcastOperands(op, op->getOperands());
  result.dtype = yielded(dtype, yields);
  return result;
}

ValueType infer(CastOp op) {
  ValueType input = describe(op.getInput());
  if (input.isPattern)
    fail("has a pattern, which has no values; use sparse.full_like");
  input.dtype = neededResult(op).dtype;
  return input;
}

/// The operands are x, y and what has the shape of their result.
ResultTypes inferGradients(Operation *op) {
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
  return {describe(op->getOperand(0)), describe(op->getOperand(1))};
}

ResultTypes infer(AddGradOp op) { return inferGradients(op); }

ResultTypes infer(DivideGradOp op) {
  requireDomain(describe(op.getX()).dtype, Domain::Inexact);
  return inferGradients(op);
}

} // namespace

SPARSE_ADD_FAMILY(SparseDialect, ElementwiseOps)

} // namespace sparse_mlir::compiler::sparse

#define GET_OP_CLASSES
#include "sparse-mlir/Dialect/Sparse/IR/Elementwise.cpp.inc"
