#include "sparse-mlir/Dialect/SelectionOps.h"

#include "Dialect/Utils/Definitions.h"
#include "LayoutChecks.h"
#include "sparse-mlir/Support/Diagonal.h"

namespace sparse_mlir::compiler {
namespace {

void requirePatternFor(Operation *op, const ValueType &operand) {
  requireSparseForSparse(operand, describe(op->getResult(0)));
  requireSameDenseDims(operand, describe(op->getResult(0)));
}

void check(SliceOp op) {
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
  requireResult(op, input.dtype, input.shape);
  requirePatternFor(op, input);
}

void check(ConcatOp op) {
  if (op.getInputs().empty())
    fail("needs at least one operand");
  requireSameElements(op.getInputs());
  ValueType first = describe(op.getInputs()[0]);
  int axis = resolveAxis(op.getAxis(), first.shape.rank());
  Shape joined = first.shape;
  joined[axis] = kAnySize;
  int64_t total = 0;
  for (Value input : op.getInputs()) {
    Shape shape = describe(input).shape;
    if (!mayEqual(shape, joined))
      fail("cannot join ", joined, " and ", shape, " along axis ", axis);
    for (int other = 0; other < shape.rank(); ++other)
      if (other != axis && shape[other] != kAnySize)
        joined[other] = shape[other];
    total = total == kAnySize || shape[axis] == kAnySize ? kAnySize : addSizes(total, shape[axis]);
    requirePatternFor(op, describe(input));
  }
  joined[axis] = total;
  requireResult(op, first.dtype, joined);
}

void check(DiagonalOp op) {
  ValueType input = describe(op.getInput());
  ValueType result = describe(op.getResult());
  int rank = entryRankOf(op);
  bool builds = result.shape.rank() > input.shape.rank();
  if (rank < (builds ? 1 : 2))
    fail("reads a matrix into a vector, or builds a matrix from a vector, but turns ", input,
         " into ", result);
  if (input.isSparse() && result.isSparse() && input.denseDims != result.denseDims)
    fail("needs the same dense dimensions in ", input, " and ", result, "; change dense_dims");
  auto other = builds ? squareShape : diagonalShape;
  requireResult(op, input.dtype,
                other(input.shape.slice(0, rank), op.getOffset()) + input.shape.from(rank));
}

void checkDropping(Operation *op) {
  checkSameValue(op);
  if (rankOf(op->getOperand(0)) == 0)
    fail("needs an operand of rank 1 or more");
}

void check(PruneOp op) {
  checkDropping(op);
  if (!(op.getThreshold() >= 0))
    fail("compares magnitudes, and so needs a threshold of 0 or more");
}

void check(TopKOp op) {
  checkDropping(op);
  rankedAxisOf(op);
  if (op.getK() < 0)
    fail("needs k to be 0 or more, but it is ", op.getK());
  if (DType dtype = describe(op.getInput()).dtype; isComplex(dtype) && !op.getMagnitude())
    fail("cannot order ", dtype, "; add the flag magnitude");
}

bool namesAxes(PlanCollapseOp op) {
  int rank = rankOf(op.getPattern());
  return std::ssize(op.getAxes()) <= rank &&
         llvm::all_of(toIntegers(op.getAxes()),
                      [&](int64_t axis) { return axis >= 0 && axis < rank; });
}

bool hasAlikeParts(JoinOp op) {
  return !op.getParts().empty() &&
         llvm::all_of(llvm::seq(1U, op->getNumOperands()),
                      [&](unsigned part) { return Form{op}.alike({part}); });
}

} // namespace

int entryRankOf(Operation *op) {
  ValueType input = describe(op->getOperand(0));
  return input.isSparse() ? input.sparseRank()
                          : input.shape.rank() - describe(op->getResult(0)).denseDims;
}

int rankedAxisOf(TopKOp op) {
  int entryRank = entryRankOf(op);
  int axis = resolveAxis(axisOf(op, entryRank - 1), rankOf(op.getInput()));
  if (axis >= entryRank)
    fail("drops whole entries, and so needs one of the ", entryRank, " sparse axes, but has axis ",
         axis);
  return axis;
}

template <>
void SparseDialect::addFamily<family::Selection>() {
  addOperations<
#define GET_OP_LIST
#include "sparse-mlir/Dialect/SelectionOps.cpp.inc"
      >();
}

} // namespace sparse_mlir::compiler

#define GET_OP_CLASSES
#include "sparse-mlir/Dialect/SelectionOps.cpp.inc"
