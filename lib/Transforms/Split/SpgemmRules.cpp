#include "ProductRules.h"
#include "sparse-mlir/Dialect/SpgemmOps.h"
#include "sparse-mlir/Transforms/SizeAnalysis.h"

namespace sparse_mlir::compiler {
namespace {

Type planType(Splitter &splitter) { return PlanType::get(splitter.getContext(), "product"); }

Value multiply(Splitter &splitter, Value plan, const Parts &lhs, const Parts &rhs) {
  return splitter.make<SpgemmOp>(lhs.values.getType(), {plan, lhs.values, rhs.values},
                                 splitter.text("gives", "result"));
}

Extents productSizes(SizeAnalysis &sizes, PlanProductOp op, unsigned /*result*/) {
  Extents lhs = sizes.of(op.getLhs());
  Extents rhs = sizes.of(op.getRhs());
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
      isa_and_nonnull<PlanProductOp, PlanProductAtOp>(plan)) {
    Value result = isa<PlanProductOp>(plan) ? plan->getResult(1) : plan->getOperand(2);
    entries = sizes.entriesOf(
        op.getGives() == "result" ? result : plan->getOperand(op.getGives() == "lhs" ? 0 : 1));
  }
  return Extents{entries} + slice(sizes.of(op.getFirst()), 1);
}

} // namespace

Parts sparseProduct(Splitter &splitter, const Parts &lhs, const Parts &rhs) {
  auto [shorter, longer] = std::minmax({lhs.sparseRank(), rhs.sparseRank()});
  Type pattern = splitter.patternType(shorter == 1 ? longer - 1 : longer);
  Operation *plan =
      splitter.build<PlanProductOp>({planType(splitter), pattern}, {lhs.pattern, rhs.pattern});
  return {plan->getResult(1), multiply(splitter, plan->getResult(0), lhs, rhs)};
}

Value sparseProductAt(Splitter &splitter, Value original, Value mask) {
  auto isMasked = [](OpOperand &use) {
    return isa<MaskAsOp>(use.getOwner()) && use.getOperandNumber() == 0;
  };
  auto product = original.getDefiningOp<MatmulOp>();
  if (!product || !isSparse(product.getType()) || !llvm::all_of(original.getUses(), isMasked))
    return {};
  Parts lhs = splitter.parts(product.getLhs());
  Parts rhs = splitter.parts(product.getRhs());
  // Factors that do not fit are still the product's fault.
  Splitter atProduct(product);
  atProduct.restoreInsertionPoint(splitter.saveInsertionPoint());
  atProduct.location = splitter.dense(original).getLoc();
  Value plan =
      atProduct.make<PlanProductAtOp>(planType(splitter), {lhs.pattern, rhs.pattern, mask});
  return multiply(atProduct, plan, lhs, rhs);
}

void addSpgemmRules() {
  SizeAnalysis::addRule<PlanProductOp>(productSizes);
  SizeAnalysis::addRule<SpgemmOp>(valueSizes);
  SizeAnalysis::addRule<CheckFactorsOp>(
      [](SizeAnalysis &sizes, CheckFactorsOp op, unsigned) { return sizes.of(op.getInput()); });
}

} // namespace sparse_mlir::compiler
