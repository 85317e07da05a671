#include "sparse-mlir/Dialect/PlanOps.h"

#include "Dialect/Utils/Definitions.h"

namespace sparse_mlir::compiler {

template <>
void SparseDialect::addFamily<family::Plan>() {
  addOperations<
#define GET_OP_LIST
#include "sparse-mlir/Dialect/PlanOps.cpp.inc"
      >();
}

} // namespace sparse_mlir::compiler

#define GET_OP_CLASSES
#include "sparse-mlir/Dialect/PlanOps.cpp.inc"
