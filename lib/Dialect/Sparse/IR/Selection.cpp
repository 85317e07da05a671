#include "Inference.h"
#include "sparse-mlir/Support/Diagonal.h"

namespace sparse_mlir::compiler::sparse {
namespace {

ValueType infer(SliceOp op) {
  SmallVector<OpFoldResult> written = writtenOperands(op);
  auto isFraction = [](OpFoldResult bound) {
    return isa_and_present<FloatAttr>(dyn_cast<Attribute>(bound));
  };
  if (written.size() != 3 || !isa<Value>(written[0]) || llvm::any_of(written, isFraction))
    fail("takes a value, a start and a stop; each bound is a tensor<i64> or an integer");
  if (op.getStep() == 0)
    fail("needs a step other than 0");
  ValueType input = describe(op.getInput());
  int64_t &size = input.shape[resolveAxis(op.getAxis(), input.shape.rank())];
  auto bound = [&](int position) {
    return cast<IntegerAttr>(cast<Attribute>(written[position])).getInt();
  };
  size = size == kAnySize || !op.getBounds().empty()
             ? kAnySize
             : Progression::ofSlice(size, bound(1), bound(2), op.getStep()).count;
  return input;
}

ValueType infer(ConcatOp op) {
  if (op.getInputs().empty())
    fail("needs at least one operand");
  requireSameElements(op.getInputs());
  ValueType first = describe(op.getInputs()[0]);
  int axis = resolveAxis(op.getAxis(), first.shape.rank());
  Shape joined = first.shape;
  joined[axis] = kAnySize;
  int64_t total = 0;
  bool isStored = true;
  for (Value input : op.getInputs()) {
    Shape shape = describe(input).shape;
    if (!mayEqual(shape, joined))
      fail("cannot join ", joined, " and ", shape, " along axis ", axis);
    for (int other = 0; other < shape.rank(); ++other)
      if (other != axis && shape[other] != kAnySize)
        joined[other] = shape[other];
    total = total == kAnySize || shape[axis] == kAnySize ? kAnySize : addSizes(total, shape[axis]);
    requireSameDenseDims(describe(input), chosenResult(op).value_or(first));
    isStored &= isSparse(input.getType());
  }
  joined[axis] = total;
  return isStored ? ValueType{first.layout, first.dtype, joined, first.denseDims}
                  : tensorOf(first.dtype, joined);
}

ValueType infer(DiagonalOp op) {
  ValueType input = describe(op.getInput());
  std::optional<ValueType> chosen = chosenResult(op);
  int rank = entryRankOf(op);
  bool builds = chosen ? chosen->shape.rank() > input.shape.rank() : rank == 1;
  if (rank < (builds ? 1 : 2))
    fail("reads a matrix into a vector, or builds a matrix from a vector, but turns ", input,
         " into ", chosen.value_or(input));
  ValueType result = storedAsChosen(op, input);
  auto other = builds ? squareShape : diagonalShape;
  result.shape = other(input.shape.slice(0, rank), op.getOffset()) + input.shape.from(rank);
  return result;
}

/// The operand with some of its entries, or of its elements.
ValueType thinned(Operation *op) {
  if (rankOf(op->getOperand(0)) == 0)
    fail("needs an operand of rank 1 or more");
  return storedAsChosen(op, describe(op->getOperand(0)));
}

ValueType infer(PruneOp op) {
  if (!(op.getThreshold() >= 0))
    fail("compares magnitudes, and so needs a threshold of 0 or more");
  return thinned(op);
}

ValueType infer(TopKOp op) {
  ValueType result = thinned(op);
  rankedAxisOf(op);
  if (op.getK() < 0)
    fail("needs k to be 0 or more, but it is ", op.getK());
  if (isComplex(result.dtype) && !op.getMagnitude())
    fail("cannot order ", result.dtype, "; add the flag magnitude");
  return result;
}

ResultTypes infer(SortOp op) {
  ValueType input = describe(op.getInput());
  requireDomain(input.dtype, Domain::Ordered);
  resolveAxis(op.getAxis(), input.shape.rank());
  return {input, tensorOf(DType::I64, input.shape)};
}

ResultTypes infer(UniqueOp op) {
  ValueType input = describe(op.getInput());
  requireRank(op.getInput(), 1, "an operand");
  if (!isInteger(input.dtype))
    fail("needs integers, but has ", input.dtype);
  return {tensorOf(input.dtype, {kAnySize}), tensorOf(DType::I64, input.shape)};
}

} // namespace

int entryRankOf(Operation *op) {
  return storedAsChosen(op, describe(op->getOperand(0))).sparseRank();
}

int rankedAxisOf(TopKOp op) {
  int entryRank = entryRankOf(op);
  int axis = resolveAxis(axisOf(op, entryRank - 1), rankOf(op.getInput()));
  if (axis >= entryRank)
    fail("drops whole entries, and so needs one of the ", entryRank, " sparse axes, but has axis ",
         axis);
  return axis;
}

SPARSE_ADD_FAMILY(SparseDialect, SelectionOps)

} // namespace sparse_mlir::compiler::sparse

#define GET_OP_CLASSES
#include "sparse-mlir/Dialect/Sparse/IR/Selection.cpp.inc"
