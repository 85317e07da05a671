#include "sparse-mlir/Dialect/SelectionOps.h"

#include "Family.h"
#include "sparse-mlir/Support/Progression.h"

namespace sparse_mlir::compiler {
namespace {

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
  if (input.isSparse() || isSparse(op.getType()))
    fail("takes tensors only");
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
    if (isSparse(input.getType()) || isSparse(op.getType()))
      fail("takes tensors only");
  }
  joined[axis] = total;
  requireResult(op, first.dtype, joined);
}

bool hasAlikeParts(JoinOp op) {
  return !op.getParts().empty() &&
         llvm::all_of(llvm::seq(1U, op->getNumOperands()),
                      [&](unsigned part) { return Form{op}.alike({part}); });
}

} // namespace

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
