#include "sparse-mlir/Dialect/ConvolutionOps.h"

#include "Family.h"

namespace sparse_mlir::compiler {

template <>
void SparseDialect::addFamily<family::Convolution>() {
  addOperations<
#define GET_OP_LIST
#include "sparse-mlir/Dialect/ConvolutionOps.cpp.inc"
      >();
}

} // namespace sparse_mlir::compiler

#define GET_OP_CLASSES
#include "sparse-mlir/Dialect/ConvolutionOps.cpp.inc"
