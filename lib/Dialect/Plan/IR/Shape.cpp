#include "Form.h"

namespace sparse_mlir::compiler::plan {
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
  bool takesAny = op.getRule() == "elementwise" || op.getRule() == "join";
  return op.getHeadDims() >= 0 && op.getAxis() >= 0 &&
         (takesAny ? shapes >= 2 : shapes == (op.getRule() == "sddmm" ? 3 : 2));
}

/// A size that the user computed may be -1, and then says nothing.
Extents infer(ReshapeOp op, SizeSource &s) {
  Extents extents = s.contents(op.getShape(), rankOf(op.getResult()));
  Extents input = s.of(op.getInput());
  for (Extent &extent : extents)
    if (!isSurelyASize(extent, input))
      extent = {kAnySize};
  return extents;
}

} // namespace

SPARSE_ADD_FAMILY(PlanDialect, ShapeOps)

} // namespace sparse_mlir::compiler::plan

#define GET_OP_CLASSES
#include "sparse-mlir/Dialect/Plan/IR/Shape.cpp.inc"
