#include "sparse-mlir/Dialect/InternalOps.h"

#include "Dialect/Utils/Definitions.h"

namespace sparse_mlir::compiler {
namespace {

bool isWellFormed(ConstantOp op) {
  ValueType held = describe(op.getValue().getType());
  ValueType result = describe(op.getResult());
  return isa<DenseIntOrFPElementsAttr>(op.getValue()) && held.dtype == result.dtype &&
         conforms(held.shape, result.shape);
}

bool isWellFormed(BoxOp op) {
  Shape shape(toIntegers(op.getShape()));
  return conforms(shape, describe(op.getResult()).shape) &&
         shape.elements() == op->getNumOperands() &&
         llvm::all_of(op->getOperandTypes(),
                      [&](Type type) { return type == elementOf(op.getType()); });
}

bool isWellFormed(RefineOp op) {
  Form form{op};
  return form.share({0}) && form.in(0) == form.out() && std::ssize(op.getSizes()) == form.out() &&
         op.getInput().getType().getTypeID() == op.getType().getTypeID();
}

bool isWellFormed(MakeShapeOp op) {
  SmallVector<int64_t> picks = toIntegers(op.getPicks());
  std::array<int64_t, 3> bounds = {std::ssize(op.getSizes()), op->getNumOperands(),
                                   Shape::kCapacity};
  return picks.size() % 3 == 0 && (isSizes(op.getType()) || bounds[0] == 1) &&
         llvm::all_of(llvm::enumerate(picks), [&](auto pick) {
           return pick.value() >= 0 && pick.value() < bounds[pick.index() % 3];
         });
}

bool isWellFormed(CheckSizesOp op) {
  unsigned shapes = op->getNumOperands();
  return op.getHeadDims() >= 0 &&
         (op.getRule() == "elementwise" ? shapes >= 2
                                        : shapes == (op.getRule() == "sddmm" ? 3 : 2));
}

} // namespace

template <>
void SparseDialect::addFamily<family::Internal>() {
  addOperations<
#define GET_OP_LIST
#include "sparse-mlir/Dialect/InternalOps.cpp.inc"
      >();
}

} // namespace sparse_mlir::compiler

#define GET_OP_CLASSES
#include "sparse-mlir/Dialect/InternalOps.cpp.inc"
