#include "Form.h"

namespace sparse_mlir::compiler::plan {

SPARSE_ADD_FAMILY(PlanDialect, SearchOps)

} // namespace sparse_mlir::compiler::plan

#define GET_OP_CLASSES
#include "sparse-mlir/Dialect/Plan/IR/Search.cpp.inc"
