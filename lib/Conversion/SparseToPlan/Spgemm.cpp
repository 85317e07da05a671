#include "Spgemm.h"
#include "sparse-mlir/Dialect/SpgemmOps.h"
#include "sparse-mlir/Dialect/Plan/Transforms/SizeAnalysis.h"

namespace sparse_mlir::compiler {
namespace {

Type planType(Splitter &splitter) { return PlanType::get(splitter.getContext(), "product"); }

Value multiply(Splitter &splitter, Value plan, const Parts &lhs, const Parts &rhs) {
  return splitter.make<SpgemmOp>(lhs.values.getType(), {plan, lhs.values, rhs.values},
                                 splitter.text("gives", "result"));
}

Extents productSizes(SizeAnalysis &sizes, Operation *op, unsigned /*result*/) {
  Extents lhs = sizes.of(op->getOperand(0));
  Extents rhs = sizes.of(op->getOperand(1));
  const Extents &longer = lhs.size() < rhs.size() ? rhs : lhs;
  if (longer.size() < 2)
    return {};
  Extents product = slice(longer, 0, longer.size() - 2);
  if (lhs.size() > 1)
    product.push_back(lhs[lhs.size() - 2]);
  if (rhs.size() > 1)
    product.push_back(rhs.back());
  return product;
}

Extents valueSizes(SizeAnalysis &sizes, SpgemmOp op, unsigned /*result*/) {
  Extent entries{-1};
  if (Operation *plan = op.getPlan().getDefiningOp();
      isa_and_nonnull<PlanProductOp, PlanProductWithinOp, PlanProductAtOp>(plan)) {
    Value result = isa<PlanProductAtOp>(plan) ? plan->getOperand(2) : plan->getResult(1);
    entries = sizes.entriesOf(
        op.getGives() == "result" ? result : plan->getOperand(op.getGives() == "lhs" ? 0 : 1));
  }
  return Extents{entries} + slice(sizes.of(op.getFirst()), 1);
}

} // namespace

Parts sparseProduct(Splitter &splitter, const Parts &lhs, const Parts &rhs, Value mask) {
  auto [shorter, longer] = std::minmax({lhs.sparseRank(), rhs.sparseRank()});
  Type pattern = splitter.patternType(shorter == 1 ? longer - 1 : longer);
  SmallVector<Type> types = {planType(splitter), pattern};
  Operation *plan =
      mask ? splitter.build<PlanProductWithinOp>(types, {lhs.pattern, rhs.pattern, mask})
           : splitter.build<PlanProductOp>(types, {lhs.pattern, rhs.pattern});
  return {plan->getResult(1), multiply(splitter, plan->getResult(0), lhs, rhs)};
}

Value sparseProductAt(Splitter &splitter, const Parts &lhs, const Parts &rhs, Value mask) {
  Value plan = splitter.make<PlanProductAtOp>(planType(splitter), {lhs.pattern, rhs.pattern, mask});
  return multiply(splitter, plan, lhs, rhs);
}

void addSpgemmRules() {
  SizeAnalysis::addRule<PlanProductOp, PlanProductWithinOp>(productSizes);
  SizeAnalysis::addRule<SpgemmOp>(valueSizes);
  SizeAnalysis::addRule<CheckFactorsOp>(
      [](SizeAnalysis &sizes, CheckFactorsOp op, unsigned) { return sizes.of(op.getInput()); });
}

} // namespace sparse_mlir::compiler
