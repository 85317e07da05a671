#include "Inference.h"

namespace sparse_mlir::compiler::sparse {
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

/// The sites of a point cloud at which `window` stops, with so many channels.
ValueType slid(ValueType cloud, const Window &window, int64_t channels) {
  cloud.shape = window.placesIn(sparseShape(cloud)) + Shape{channels};
  return cloud;
}

ValueType infer(ConvOp op) {
  ValueType input = requirePointCloud(op.getInput());
  requireSameElements(op->getOperands());
  requireDomain(input.dtype, Domain::Inexact);
  requireRank(op.getWeights(), input.shape.rank(), "weights");
  Shape weights = describe(op.getWeights()).shape;
  requireChannels(input.shape.back(), weights, op.getGroups());
  return slid(input, windowOf(op), weights.back());
}

ValueType infer(ConvTransposeOp op) {
  ValueType input = requirePointCloud(op.getInput());
  requireSameElements(op->getOperands().take_front(2));
  requireDomain(input.dtype, Domain::Inexact);
  requireRank(op.getWeights(), input.shape.rank(), "weights");
  ValueType like = describe(op.getLike());
  if (like.sparseRank() != input.sparseRank())
    fail("needs `like` to have ", input.sparseRank(), " sparse dimensions, but ", like, " has ",
         like.sparseRank());
  windowOf(op).requirePlaces(sparseShape(like), sparseShape(input));
  int64_t outputs =
      transposedOutputs(input.shape.back(), describe(op.getWeights()).shape, op.getGroups());
  input.shape = sparseShape(like) + Shape{outputs};
  return input;
}

ValueType infer(OneOf<MaxPoolOp, AvgPoolOp> auto op) {
  ValueType input = requirePointCloud(op.getInput());
  requireDomain(input.dtype, isa<MaxPoolOp>(*op) ? Domain::Ordered : Domain::Inexact);
  return slid(input, windowOf(op), input.shape.back());
}

ResultTypes infer(BatchNormOp op) {
  ValueType input = describe(op.getInput());
  requireSameElements(op->getOperands());
  requireDomain(input.dtype, Domain::Floats);
  if (input.shape.rank() < 2 || (input.isSparse() && input.denseDims == 0))
    fail("needs an input of rank 2 or more whose last dimension, the channels, is dense, but has ",
         input);
  size_t given = op.getGiven().size();
  if ((given != 0 && given != 2) || (chosenResult(op) && given + op->getNumResults() != 3))
    fail("takes 3 operands and gives (y, mean, variance), or takes mean and variance too and ",
         "gives y, but has ", op->getNumOperands(), " operands and ", op->getNumResults(),
         " results");
  if (!(op.getEpsilon() >= 0) || std::isinf(op.getEpsilon()))
    fail("needs a finite epsilon of at least 0");

  constexpr std::array kNames = {"its scale", "its bias", "its mean", "its variance"};
  for (auto [vector, name] : llvm::zip(op->getOperands().drop_front(), kNames))
    requireShape(describe(vector).shape, {input.shape.back()}, name);
  ValueType moment = tensorOf(input.dtype, {input.shape.back()});
  return given == 0 ? ResultTypes{input, moment, moment} : ResultTypes{input};
}

Window windowOfWeights(auto op, bool isCentred) {
  Shape weights = describe(op.getWeights()).shape;
  int rank = weights.rank() - 2;
  return {rank,
          weights.slice(0, rank),
          {perAxis(op.getStridesAttr()), perAxis(op.getPaddingAttr()),
           perAxis(op.getDilationsAttr()), isCentred}};
}

Window windowOfPool(auto op) {
  SmallVector<int64_t> sizes = perAxis(op.getWindow());
  if (llvm::is_contained(sizes, kAnySize))
    fail("needs a window of at least 1 along each axis, but has ", kAnySize);
  return {
      rankOf(op.getInput()) - 2,
      sizes,
      {op.getStridesAttr() ? perAxis(op.getStridesAttr()) : sizes, perAxis(op.getPaddingAttr())}};
}

} // namespace

Window windowOf(ConvOp op) { return windowOfWeights(op, op.getSubmanifold()); }
Window windowOf(ConvTransposeOp op) { return windowOfWeights(op, /*isCentred=*/false); }
Window windowOf(MaxPoolOp op) { return windowOfPool(op); }
Window windowOf(AvgPoolOp op) { return windowOfPool(op); }

SPARSE_ADD_FAMILY(SparseDialect, ConvolutionOps)

} // namespace sparse_mlir::compiler::sparse

#define GET_OP_CLASSES
#include "sparse-mlir/Dialect/Sparse/IR/Convolution.cpp.inc"
