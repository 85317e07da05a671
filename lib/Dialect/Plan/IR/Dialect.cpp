#include "sparse-mlir/Dialect/Plan/IR/Ops.h"

#include "mlir/IR/Builders.h"
#include "mlir/IR/DialectImplementation.h"
#include "llvm/ADT/TypeSwitch.h"

#include "sparse-mlir/Dialect/Plan/IR/Dialect.cpp.inc"
#include "sparse-mlir/Dialect/Plan/IR/Interfaces.cpp.inc"
#define GET_TYPEDEF_CLASSES
#include "sparse-mlir/Dialect/Plan/IR/Types.cpp.inc"

namespace sparse_mlir::compiler::plan {

void PlanDialect::initialize() {
  addTypes<AlignmentType, GroupingType, PlanType, TapeType>();
  forEach(Families(), [&](auto family) { addFamily(family); });
}

} // namespace sparse_mlir::compiler::plan
