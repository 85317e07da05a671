#include "Form.h"

namespace sparse_mlir::compiler::plan {
namespace {

bool namesAxes(CollapseOp op) {
  int rank = rankOf(op.getPattern());
  return std::ssize(op.getAxes()) <= rank &&
         llvm::all_of(toIntegers(op.getAxes()),
                      [&](int64_t axis) { return axis >= 0 && axis < rank; });
}

} // namespace

SPARSE_ADD_FAMILY(PlanDialect, ReductionOps)

} // namespace sparse_mlir::compiler::plan

#define GET_OP_CLASSES
#include "sparse-mlir/Dialect/Plan/IR/Reduction.cpp.inc"
