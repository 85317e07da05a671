#include "Form.h"

namespace sparse_mlir::compiler::plan {
namespace {

bool isWellFormed(LayerNormGradOp op) {
  Form f{op};
  return f.in(0) >= 1 && f.in(1) == 1 && f.share({1}) && isReal(op.getInput()) &&
         areAlike({op.getDout(), op.getDinput()}, op.getInput()) &&
         areAlike({op.getDscale(), op.getDbias()}, op.getScale());
}

} // namespace

SPARSE_ADD_FAMILY(PlanDialect, NormalizationOps)

} // namespace sparse_mlir::compiler::plan

#define GET_OP_CLASSES
#include "sparse-mlir/Dialect/Plan/IR/Normalization.cpp.inc"
