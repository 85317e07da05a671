#include "Form.h"

namespace sparse_mlir::compiler::plan {
namespace {

Extents infer(GroupSumOp op, SizeSource &s) {
  if (op.getBase())
    return s.of(op.getBase());
  Extents values = s.of(op.getValues());
  size_t inner = rankOf(op.getResult()) - op.getAxis() - 1;
  return slice(values, 0, op.getAxis()) + s.side(op.getPlan(), 0) +
         slice(values, values.size() - inner);
}

Extents infer(GroupSpreadOp op, SizeSource &s) {
  int itemRank = rankOf(op.getResult()) - rankOf(op.getValues()) + 1;
  Extents plan = s.ofPlan(op.getPlan());
  return withAxis(s.of(op.getValues()), op.getAxis(),
                  std::ssize(plan) == 1 + itemRank ? slice(plan, 1) : unknown(itemRank));
}

} // namespace

SPARSE_ADD_FAMILY(PlanDialect, IndexingOps)

} // namespace sparse_mlir::compiler::plan

#define GET_OP_CLASSES
#include "sparse-mlir/Dialect/Plan/IR/Indexing.cpp.inc"
