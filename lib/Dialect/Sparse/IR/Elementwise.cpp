#include "sparse-mlir/Dialect/ElementwiseOps.h"

#include "Dialect/Utils/Definitions.h"

namespace sparse_mlir::compiler {
namespace {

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

void checkResultLayout(Operation *op, const ValueType &operands) {
  ValueType result = describe(op->getResult(0));
  if (result.isSparse() && !operands.isSparse())
    fail("has a sparse result but no sparse operand; use sparse.from_dense or sparse.mask_as");
  requireSameDenseDims(operands, result);
}

void checkElementwise(Operation *op, size_t arity, Domain domain, Yields yields) {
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
  DType dtype = describe(values.empty() ? op->getResult(0) : values[0]).dtype;
  if (auto compare = dyn_cast<CompareOp>(op))
    if (compare.getPredicate() != "eq" && compare.getPredicate() != "ne")
      domain = Domain::Ordered;
  requireDomain(dtype, domain);
  for (OpFoldResult operand : written)
    if (auto literal = dyn_cast<Attribute>(operand))
      checkLiteral(literal, dtype);

  if (yields == Yields::Flag)
    dtype = DType::I1;
  else if (yields == Yields::Real)
    dtype = realPartOf(dtype);
  ValueType operands = broadcastOperands(op, op->getOperands());
  requireResult(op, dtype, operands.shape);
  checkResultLayout(op, operands);
}

void check(CastOp op) {
  ValueType input = describe(op.getInput());
  if (input.isPattern)
    fail("has a pattern, which has no values; use sparse.full_like");
  requireShape(describe(op.getResult()).shape, input.shape);
  checkResultLayout(op, input);
}

} // namespace

template <>
void SparseDialect::addFamily<family::Elementwise>() {
  addOperations<
#define GET_OP_LIST
#include "sparse-mlir/Dialect/ElementwiseOps.cpp.inc"
      >();
}

} // namespace sparse_mlir::compiler

#define GET_OP_CLASSES
#include "sparse-mlir/Dialect/ElementwiseOps.cpp.inc"
