#include "Inference.h"

namespace sparse_mlir::compiler::sparse {
namespace {

ValueType infer(LayerNormOp op) {
  ValueType input = describe(op.getInput());
  requireSameElements(op->getOperands());
  requireDomain(input.dtype, Domain::Floats);
  if (input.shape.rank() == 0)
    fail("needs an operand of rank 1 or more");
  if (!(op.getEpsilon() >= 0))
    fail("needs an epsilon of 0 or more");
  requireShape(describe(op.getScale()).shape, {input.shape.back()}, "its scale");
  requireShape(describe(op.getBias()).shape, {input.shape.back()}, "its bias");
  if (input.denseDims > 0)
    return input;
  if (std::optional<ValueType> chosen = chosenResult(op); chosen && chosen->isSparse())
    fail("needs a dense last dimension for a sparse result; use dense_dims, or a dense result");
  return tensorOf(input.dtype, input.shape);
}

} // namespace

SPARSE_ADD_FAMILY(SparseDialect, NormalizationOps)

} // namespace sparse_mlir::compiler::sparse

#define GET_OP_CLASSES
#include "sparse-mlir/Dialect/Sparse/IR/Normalization.cpp.inc"
