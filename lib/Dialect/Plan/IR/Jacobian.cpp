#include "Form.h"

namespace sparse_mlir::compiler::plan {

SPARSE_ADD_FAMILY(PlanDialect, JacobianOps)

} // namespace sparse_mlir::compiler::plan

#define GET_OP_CLASSES
#include "sparse-mlir/Dialect/Plan/IR/Jacobian.cpp.inc"
