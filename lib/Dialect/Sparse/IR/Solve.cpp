#include "Inference.h"

namespace sparse_mlir::compiler::sparse {
namespace {

void requireMatrices(const ValueType &a) {
  requireDomain(a.dtype, Domain::Inexact);
  if (a.shape.rank() < 2 || a.denseDims > 0)
    fail("needs a sparse matrix or a batch of them, without dense dimensions, but has ", a);
}

void requireSquare(const Shape &shape) {
  if (!mayEqual({shape[shape.rank() - 2]}, {shape.back()}))
    fail("needs a square matrix, but has the shape ", shape);
}

void requireRightSide(const ValueType &a, const ValueType &b) {
  int rank = a.shape.rank();
  if (b.shape.rank() != rank - 1 && b.shape.rank() != rank)
    fail("needs a right side of rank ", rank - 1, " or ", rank, " for ", a, ", but has ", b);
  requireShape(b.shape, a.shape.slice(0, rank - 1) + b.shape.from(rank - 1), "the right side");
}

ValueType infer(SolveOp op) {
  ValueType a = describe(op.getA());
  ValueType b = describe(op.getB());
  requireSameElements(op->getOperands());
  requireMatrices(a);
  requireSquare(a.shape);
  requireRightSide(a, b);
  if (a.isFactors && op.getMethod() != "lu" && op.getMethod() != "cholesky")
    fail("has factors, which leave ", op.getMethod().str(), " nothing to do; drop the method");
  if (op.getGuess())
    requireShape(describe(op.getGuess()).shape, b.shape, "the guess");
  if (std::optional<double> tolerance = op.getTolerance();
      tolerance && !(*tolerance > 0 && *tolerance < 1))
    fail("needs a tolerance, which is a relative residual, above 0 and below 1");
  if (op.getMaxIterations().value_or(1) < 1)
    fail("needs max_iterations of 1 or more, but has ", *op.getMaxIterations());
  return b;
}

ValueType infer(FactorOp op) {
  ValueType a = describe(op.getA());
  requireMatrices(a);
  requireSquare(a.shape);
  ValueType factors{.layout = Layout::Csr, .dtype = a.dtype, .shape = a.shape, .isFactors = true};
  if (ValueType chosen = chosenResult(op).value_or(factors);
      !chosen.isFactors || chosen.shape.rank() != a.shape.rank())
    fail("gives ", factors, " for ", a, ", but its result is ", chosen);
  return factors;
}

ValueType infer(LogdetOp op) {
  ValueType a = describe(op.getA());
  requireMatrices(a);
  requireSquare(a.shape);
  return tensorOf(realPartOf(a.dtype), a.shape.slice(0, a.shape.rank() - 2));
}

ValueType infer(LstsqOp op) {
  ValueType a = describe(op.getA());
  ValueType x = describe(op.getB());
  requireSameElements(op->getOperands());
  requireMatrices(a);
  requireRightSide(a, x);
  if (!(op.getDamping() >= 0 && std::isfinite(op.getDamping())))
    fail("needs a damping that is finite and not negative");
  x.shape[a.shape.rank() - 2] = a.shape.back();
  return x;
}

ResultTypes infer(EigshOp op) {
  requireSameElements(op->getOperands());
  ValueType a = describe(op.getA());
  requireDomain(a.dtype, Domain::Floats);
  for (Value operand : op->getOperands())
    if (ValueType matrix = describe(operand); matrix.shape.rank() != 2 || matrix.denseDims > 0)
      fail("needs one sparse matrix, without a batch or dense dimensions, but has ", matrix);
  requireSquare(a.shape);
  if (op.getMass())
    requireShape(describe(op.getMass()).shape, a.shape, "the mass");
  int64_t k = op.getK(), size = a.shape[0];
  if (k < 0 || (size != kAnySize && k > size))
    fail("needs a k from 0 to the size of the matrix, but has ", k, " for ", a);
  return {tensorOf(a.dtype, {k}), tensorOf(a.dtype, {size, k})};
}

} // namespace

// Bytecode holds an op's attributes by position, and stored graphs have three for this op. So a
// preconditioner shares the place of the method.
void SolveOp::writeProperties(DialectBytecodeWriter &writer) {
  Attribute method = getMethodAttr();
  if (Attribute preconditioner = getPreconditionerAttr())
    method =
        ArrayAttr::get(getContext(), {StringAttr::get(getContext(), getMethod()), preconditioner});
  for (Attribute attribute : {Attribute(getMaxIterationsAttr()), method, getToleranceAttr()})
    writer.writeOptionalAttribute(attribute);
}

LogicalResult SolveOp::readProperties(DialectBytecodeReader &reader, OperationState &state) {
  auto &properties = state.getOrAddProperties<Properties>();
  Attribute method;
  if (failed(reader.readOptionalAttribute(properties.max_iterations)) ||
      failed(reader.readOptionalAttribute(method)) ||
      failed(reader.readOptionalAttribute(properties.tolerance)))
    return failure();
  if (auto both = dyn_cast_if_present<ArrayAttr>(method); both && both.size() == 2) {
    method = both[0];
    properties.preconditioner = dyn_cast<StringAttr>(both[1]);
  }
  properties.method = dyn_cast_if_present<StringAttr>(method);
  return success(properties.method || !method);
}

SPARSE_ADD_FAMILY(SparseDialect, SolveOps)

} // namespace sparse_mlir::compiler::sparse

#define GET_OP_CLASSES
#include "sparse-mlir/Dialect/Sparse/IR/Solve.cpp.inc"
