#include "sparse-mlir/Dialect/Runtime/IR/Ops.h"

#include "mlir/IR/Builders.h"

#include "sparse-mlir/Dialect/Runtime/IR/Dialect.cpp.inc"
#define GET_OP_CLASSES
#include "sparse-mlir/Dialect/Runtime/IR/Ops.cpp.inc"

namespace sparse_mlir::compiler::rt {

void RuntimeDialect::initialize() {
  addOperations<
#define GET_OP_LIST
#include "sparse-mlir/Dialect/Runtime/IR/Ops.cpp.inc"
      >();
}

LogicalResult CallOp::verify() {
  for (int64_t operand : toIntegers(getConsumesAttr()))
    if (operand < 0 || operand >= getNumOperands())
      return emitOpError("consumes the operand ") << operand << ", which it does not have";
  return success();
}

LogicalResult BoxOp::verify() {
  SmallVector<int64_t> shape = toIntegers(getShape());
  if (std::ssize(shape) != getType().getRank() || llvm::product_of(shape) != getNumOperands())
    return emitOpError("needs an element for each position of its shape");
  return success();
}

LogicalResult UnboxOp::verify() {
  if (std::ssize(getPosition()) != getTensor().getType().getRank())
    return emitOpError("needs an index for each dimension");
  return success();
}

} // namespace sparse_mlir::compiler::rt
