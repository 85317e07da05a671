#include "sparse-mlir/Dialect/ConvolutionOps.h"

#include "Dialect/Utils/Definitions.h"

namespace sparse_mlir::compiler {
namespace {

/// Empty if the attribute is absent.
SmallVector<int64_t> perAxis(Attribute attribute) {
  if (auto number = dyn_cast_or_null<IntegerAttr>(attribute))
    return {number.getInt()};
  SmallVector<int64_t> numbers = toIntegers(cast_or_null<ArrayAttr>(attribute));
  if (attribute && numbers.empty())
    fail("needs a number for each spatial dimension, or one for all, but has an empty list");
  return numbers;
}

ValueType requirePointCloud(Value input) {
  ValueType type = describe(input);
  if (!type.isSparse() || type.denseDims != 1 || type.sparseRank() < 2)
    fail("needs a sparse input [N, (D,) H, W, C] with dense_dims = 1, but has ", type,
         type.isSparse() ? "" : "; use sparse.from_dense");
  return type;
}

void requireSlidResult(Operation *op, const Window &window, int64_t channels) {
  ValueType input = describe(op->getOperand(0));
  requireResult(op, input.dtype,
                window.placesIn(input.shape.slice(0, input.sparseRank())) + Shape{channels});
  requireSameDenseDims(input, describe(op->getResult(0)));
}

void check(ConvOp op) {
  ValueType input = requirePointCloud(op.getInput());
  requireSameElements(op->getOperands());
  requireDomain(input.dtype, Domain::Inexact);
  requireRank(op.getWeights(), input.shape.rank(), "weights");
  Shape weights = describe(op.getWeights()).shape;
  requireChannels(input.shape.back(), weights, op.getGroups());
  requireSlidResult(op, windowOf(op), weights.back());
}

void check(MaxPoolOp op) {
  ValueType input = requirePointCloud(op.getInput());
  requireDomain(input.dtype, Domain::Ordered);
  requireSlidResult(op, windowOf(op), input.shape.back());
}

void check(BatchNormOp op) {
  ValueType input = describe(op.getInput());
  requireSameElements(op->getOperands());
  requireDomain(input.dtype, Domain::Floats);
  if (input.shape.rank() < 2 || (input.isSparse() && input.denseDims == 0))
    fail("needs an input of rank 2 or more whose last dimension, the channels, is dense, but has ",
         input);
  size_t given = op.getGiven().size();
  if ((given != 0 && given != 2) || given + op.getMeasured().size() != 2)
    fail("takes 3 operands and gives (y, mean, variance), or takes mean and variance too and ",
         "gives y, but has ", op->getNumOperands(), " operands and ", op->getNumResults(),
         " results");
  if (!(op.getEpsilon() >= 0) || std::isinf(op.getEpsilon()))
    fail("needs a finite epsilon of at least 0");

  SmallVector<Value> vectors(op->getOperands().drop_front());
  llvm::append_range(vectors, op.getMeasured());
  requireSameElements(vectors);
  constexpr std::array kNames = {"its scale", "its bias", "its mean", "its variance"};
  for (auto [vector, name] : llvm::zip(vectors, kNames))
    requireShape(describe(vector).shape, {input.shape.back()}, name);
  requireResult(op, input.dtype, input.shape);
  ValueType result = describe(op.getResult());
  if (result.isSparse() && !input.isSparse())
    fail("gives a tensor for a tensor, but its result is ", result);
  requireSameDenseDims(input, result);
}

bool isWinners(Value value) { return rankOf(value) == 2 && describe(value).dtype == DType::I32; }

} // namespace

Window windowOf(ConvOp op) {
  Shape weights = describe(op.getWeights()).shape;
  int rank = weights.rank() - 2;
  return {rank,
          weights.slice(0, rank),
          {perAxis(op.getStridesAttr()), perAxis(op.getPaddingAttr()),
           perAxis(op.getDilationsAttr()), op.getSubmanifold()}};
}

Window windowOf(MaxPoolOp op) {
  SmallVector<int64_t> sizes = perAxis(op.getWindow());
  if (llvm::is_contained(sizes, kAnySize))
    fail("needs a window of at least 1 along each axis, but has ", kAnySize);
  return {
      rankOf(op.getInput()) - 2,
      sizes,
      {op.getStridesAttr() ? perAxis(op.getStridesAttr()) : sizes, perAxis(op.getPaddingAttr())}};
}

template <>
void SparseDialect::addFamily<family::Convolution>() {
  addOperations<
#define GET_OP_LIST
#include "sparse-mlir/Dialect/ConvolutionOps.cpp.inc"
      >();
}

} // namespace sparse_mlir::compiler

#define GET_OP_CLASSES
#include "sparse-mlir/Dialect/ConvolutionOps.cpp.inc"
