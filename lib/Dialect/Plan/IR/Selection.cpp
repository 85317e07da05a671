#include "Form.h"

namespace sparse_mlir::compiler::plan {
namespace {

bool areScores(Value values) { return rankOf(values) >= 1 && !isComplex(describe(values).dtype); }

SizeCondition conditionOf(JoinOp op, SizeSource &s) {
  SizeCondition condition{.rule = "join", .shapes = {}, .axis = op.getAxis()};
  for (Value part : op.getParts())
    condition.shapes.push_back(s.of(part));
  return condition;
}

} // namespace

SPARSE_ADD_FAMILY(PlanDialect, SelectionOps)

} // namespace sparse_mlir::compiler::plan

#define GET_OP_CLASSES
#include "sparse-mlir/Dialect/Plan/IR/Selection.cpp.inc"
