#include "Inference.h"

namespace sparse_mlir::compiler {

LogicalResult runCheck(Operation *op, function_ref<void()> check) {
  try {
    check();
    return success();
  } catch (const Error &error) {
    return op->emitOpError(error.what());
  }
}

void requireDomain(DType dtype, Domain domain) {
  if (domain == Domain::Numbers && dtype == DType::I1)
    fail("is not defined for i1; cast to an integer type first");
  if (domain == Domain::Ordered && isComplex(dtype))
    fail("is not defined for ", dtype, ", which has no order; take real or abs first");
  if ((domain == Domain::Inexact && isInteger(dtype)) ||
      (domain == Domain::Floats && !isFloat(dtype)))
    fail("is not defined for ", dtype, "; cast to a floating-point type first");
}

void requireSameElements(ValueRange values) {
  for (Value value : values)
    if (describe(value).dtype != describe(values[0]).dtype)
      fail("mixes the element types ", describe(values[0]).dtype, " and ", describe(value).dtype,
           "; convert one with sparse.cast");
}

void requireRank(Value value, int rank, const char *what) {
  if (rankOf(value) != rank)
    fail("needs ", what, " of rank ", rank, ", but has ", describe(value));
}

bool mayEqual(const Shape &a, const Shape &b) {
  return std::ranges::equal(
      a, b, [](int64_t x, int64_t y) { return x == y || x == kAnySize || y == kAnySize; });
}

void requireShape(const Shape &found, const Shape &expected, const char *what) {
  if (!mayEqual(found, expected))
    fail("needs the shape of ", what, " to be ", expected, ", but it is ", found);
}

void requireResult(Operation *op, DType dtype, const Shape &shape) {
  ValueType result = describe(op->getResult(0));
  if (result.dtype != dtype)
    fail("gives elements of ", dtype, ", but its result has ", result.dtype,
         "; change the type, or convert with sparse.cast");
  requireShape(result.shape, shape);
}

void requireSameDenseDims(const ValueType &a, const ValueType &b) {
  if (a.isSparse() && b.isSparse() && a.sparseRank() != b.sparseRank())
    fail("needs the same sparse dimensions in ", a, " and ", b, "; change dense_dims");
}

Shape broadcastStatic(const Shape &a, const Shape &b) {
  int rank = std::max(a.rank(), b.rank());
  Shape result = a.padded(rank);
  Shape other = b.padded(rank);
  for (int axis = 0; axis < rank; ++axis) {
    if (result[axis] == 1 || (result[axis] == kAnySize && other[axis] != 1))
      result[axis] = other[axis];
    else if (other[axis] != 1 && other[axis] != kAnySize && other[axis] != result[axis])
      fail("cannot broadcast the shapes ", a, " and ", b);
  }
  return result;
}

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

void requireSizes(Operation *op, ValueRange sizes) {
  Shape shape = describe(op->getResult(0)).shape;
  if (sizes.size() == 1 && rankOf(sizes[0]) == 1)
    return requireShape(describe(sizes[0]).shape, {shape.rank()}, "its sizes");
  int64_t open = llvm::count(shape, kAnySize);
  if (static_cast<int64_t>(sizes.size()) != open || !llvm::all_of(sizes.getTypes(), isCount))
    fail("needs one tensor<i64> for each of the ", open, " '?' of its result, or one 1-D shape, ",
         "but has ", sizes.size(), " sizes");
}

bool Form::share(std::initializer_list<unsigned> operands, Value reference) const {
  DType dtype = describe(reference ? reference : op->getResult(0)).dtype;
  return llvm::all_of(operands, [&](unsigned operand) {
    return operand >= op->getNumOperands() || describe(op->getOperand(operand)).dtype == dtype;
  });
}

bool Form::alike(std::initializer_list<unsigned> operands) const {
  return out() >= 1 && llvm::all_equal(op->getResultTypes()) && share(operands) &&
         llvm::all_of(operands, [&](unsigned operand) { return in(operand) == out(); });
}

void requireForm(bool holds) {
  if (!holds)
    fail("has operands or results of the wrong rank or element type");
}

void checkSameValue(Operation *op) {
  ValueType input = describe(op->getOperand(0));
  ValueType result = describe(op->getResult(0));
  if (input.isPattern != result.isPattern)
    fail("cannot turn ", input, " into ", result, "; use sparse.pattern or sparse.with_values");
  requireResult(op, input.dtype, input.shape);
  requireSameDenseDims(input, result);
}

} // namespace sparse_mlir::compiler
