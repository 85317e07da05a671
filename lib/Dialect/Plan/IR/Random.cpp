#include "Form.h"

namespace sparse_mlir::compiler::plan {
namespace {

bool isWellFormed(DropoutOp op) {
  Value enabled = op.getEnabled();
  return Form{op}.share({0}) && isInexact(op.getType()) && op.getRate() >= 0 && op.getRate() <= 1 &&
         (!enabled || (rankOf(enabled) == 0 && Form::has(enabled, DType::I1)));
}

} // namespace

SPARSE_ADD_FAMILY(PlanDialect, RandomOps)

} // namespace sparse_mlir::compiler::plan

#define GET_OP_CLASSES
#include "sparse-mlir/Dialect/Plan/IR/Random.cpp.inc"
