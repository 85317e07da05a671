#include "Inference.h"

namespace sparse_mlir::compiler::sparse {
namespace {

ValueType inferSoftmax(Operation *op) {
  ValueType input = describe(op->getOperand(0));
  requireDomain(input.dtype, Domain::Floats);
  softmaxAxis(op);
  return input;
}

ValueType infer(CrossEntropyOp op) {
  ValueType logits = describe(op.getLogits());
  requireDomain(logits.dtype, Domain::Floats);
  requireRank(op.getLogits(), 2, "logits");
  if (!isInteger(describe(op.getLabels()).dtype))
    fail("needs integer labels, but has ", describe(op.getLabels()).dtype);
  requireShape(describe(op.getLabels()).shape, {logits.shape[0]}, "its labels");
  return tensorOf(logits.dtype, {});
}

ValueType infer(BinaryCrossEntropyOp op) {
  ValueType logits = describe(op.getLogits());
  requireSameElements(op->getOperands());
  requireDomain(logits.dtype, Domain::Floats);
  requireShape(describe(op.getTargets()).shape, logits.shape, "its targets");
  return tensorOf(logits.dtype, {});
}

} // namespace

SPARSE_ADD_FAMILY(SparseDialect, SoftmaxOps)

} // namespace sparse_mlir::compiler::sparse

#define GET_OP_CLASSES
#include "sparse-mlir/Dialect/Sparse/IR/Softmax.cpp.inc"
