#include "Spgemm.h"

namespace sparse_mlir::compiler {
namespace {

Type planType(Splitter &splitter) { return PlanType::get(splitter.getContext(), "product"); }

Value multiply(Splitter &splitter, Value plan, const Parts &lhs, const Parts &rhs) {
  return splitter.make<SpgemmOp>(lhs.values.getType(), {plan, lhs.values, rhs.values},
                                 splitter.text("gives", "result"));
}

} // namespace

Parts sparseProduct(Splitter &splitter, const Parts &lhs, const Parts &rhs, Value mask) {
  auto [shorter, longer] = std::minmax({lhs.sparseRank(), rhs.sparseRank()});
  Type pattern = splitter.patternType(shorter == 1 ? longer - 1 : longer);
  SmallVector<Type> types = {planType(splitter), pattern};
  Operation *plan = mask ? splitter.build<ProductWithinOp>(types, {lhs.pattern, rhs.pattern, mask})
                         : splitter.build<ProductOp>(types, {lhs.pattern, rhs.pattern});
  return {plan->getResult(1), multiply(splitter, plan->getResult(0), lhs, rhs)};
}

Value sparseProductAt(Splitter &splitter, const Parts &lhs, const Parts &rhs, Value mask) {
  Value plan = splitter.make<ProductAtOp>(planType(splitter), {lhs.pattern, rhs.pattern, mask});
  return multiply(splitter, plan, lhs, rhs);
}

} // namespace sparse_mlir::compiler
