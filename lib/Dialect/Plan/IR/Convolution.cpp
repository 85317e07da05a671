#include "Form.h"

namespace sparse_mlir::compiler::plan {
namespace {

Extents infer(ConvolveOp op, SizeSource &s) {
  Extents weights = s.of(op.getWeights());
  if (!op.getReverse())
    return {s.side(op.getPlan(), 1), weights.back()};
  return {s.side(op.getPlan(), 0),
          op.getGroups() == 1 ? weights[weights.size() - 2] : Extent{kAnySize}};
}

} // namespace

SPARSE_ADD_FAMILY(PlanDialect, ConvolutionOps)

} // namespace sparse_mlir::compiler::plan

#define GET_OP_CLASSES
#include "sparse-mlir/Dialect/Plan/IR/Convolution.cpp.inc"
