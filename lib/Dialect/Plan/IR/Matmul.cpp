#include "sparse-mlir/Dialect/KernelOps.h"

#include "Dialect/Utils/Definitions.h"

namespace sparse_mlir::compiler {

template <>
void SparseDialect::addFamily<family::Kernel>() {
  addOperations<
#define GET_OP_LIST
#include "sparse-mlir/Dialect/KernelOps.cpp.inc"
      >();
}

} // namespace sparse_mlir::compiler

#define GET_OP_CLASSES
#include "sparse-mlir/Dialect/KernelOps.cpp.inc"
