#include "Form.h"

namespace sparse_mlir::compiler::plan {
namespace {

/// A vector takes one dimension away.
Extents productSizes(Operation *op, SizeSource &s) {
  Extents lhs = s.of(op->getOperand(0));
  Extents rhs = s.of(op->getOperand(1));
  const Extents &longer = lhs.size() < rhs.size() ? rhs : lhs;
  Extents product = slice(longer, 0, longer.size() - 2);
  if (lhs.size() > 1)
    product.push_back(lhs[lhs.size() - 2]);
  if (rhs.size() > 1)
    product.push_back(rhs.back());
  return product;
}

bool fitsProduct(Operation *op, Value mask) {
  auto [shorter, longer] = std::minmax({Form{op}.in(0), Form{op}.in(1)});
  return rankOf(mask) == (shorter == 1 ? longer - 1 : longer);
}

Extents infer(SpgemmOp op, SizeSource &s) {
  size_t side = op.getGives() == "lhs" ? 0 : op.getGives() == "rhs" ? 1 : 2;
  return s.blocks(s.side(op.getPlan(), side), op.getFirst());
}

} // namespace

SPARSE_ADD_FAMILY(PlanDialect, SpgemmOps)

} // namespace sparse_mlir::compiler::plan

#define GET_OP_CLASSES
#include "sparse-mlir/Dialect/Plan/IR/Spgemm.cpp.inc"
