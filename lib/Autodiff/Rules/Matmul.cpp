#include "Extremum.h"
#include "sparse-mlir/Support/Error.h"

namespace sparse_mlir::compiler {
namespace {

void requireNoEpilogue(Value bias, bool relu) {
  if (bias || relu)
    fail("has its bias or relu folded in, and so cannot be differentiated; fuse afterwards");
}

/// The gradient of a factor from a product's batch, which may be larger or smaller than its own.
Value fitBatch(Pullback &pullback, Value gradient, Value factor) {
  if (rankOf(gradient) <= 2 && rankOf(factor) <= 2)
    return gradient;
  SizeList sizes = pullback.sizesOf(factor);
  return pullback.reduceTo(
      pullback.broadcast(gradient, pullback.join(pullback.sizesOf(gradient), sizes)), sizes);
}

void rule(GemmOp op, Pullback &pullback) {
  requireNoEpilogue(op.getBias(), op.getRelu());
  Value g = incoming(pullback, op);
  bool lhsIsTransposed = op.getTransposeLhs();
  bool rhsIsTransposed = op.getTransposeRhs();
  pullback.add(op.getLhs(), [&] {
    Value rhs = pullback.conjugate(op.getRhs());
    return fitBatch(pullback,
                    lhsIsTransposed ? pullback.gemm(rhs, g, rhsIsTransposed, true)
                                    : pullback.gemm(g, rhs, false, !rhsIsTransposed),
                    op.getLhs());
  });
  pullback.add(op.getRhs(), [&] {
    Value lhs = pullback.conjugate(op.getLhs());
    return fitBatch(pullback,
                    rhsIsTransposed ? pullback.gemm(g, lhs, true, lhsIsTransposed)
                                    : pullback.gemm(lhs, g, !lhsIsTransposed, false),
                    op.getRhs());
  });
}

/// Each element of the result is one product, whose factors the plans point to.
void pullBackWinners(SpmmOp op, Pullback &pullback) {
  Type grouping = GroupingType::get(op.getContext());
  Operation *plans = pullback.build<WinnersOp>({grouping, grouping},
                                               {op.getPattern(), op.getValues(), op.getDense()},
                                               pullback.text("reduce", op.getReduce()));
  std::array<Value, 2> factors = {op.getValues(), op.getDense()};
  Term g = incoming(pullback, op);
  for (unsigned own : {0U, 1U})
    pullback.add(factors[own], [&] {
      Value flat = pullback.reshape(factors[1 - own], Size(-1));
      Term other =
          g.with(pullback.make<GroupSpreadOp>(op.getType(), {plans->getResult(1 - own), flat}));
      Value sums =
          pullback.make<GroupSumOp>(flat.getType(), {plans->getResult(own), (g * other).value});
      return pullback.reshape(sums, pullback.sizesOf(factors[own]));
    });
}

void rule(SpmmOp op, Pullback &pullback) {
  requireNoEpilogue(op.getBias(), op.getRelu());
  if (op.getReduce() == "max" || op.getReduce() == "min")
    return pullBackWinners(op, pullback);
  Value pattern = op.getPattern();
  int heads = rankOf(op.getValues()) - 1;
  Term g = incoming(pullback, op);
  if (op.getReduce() == "mean") {
    Term one = g.with(pullback.constant(1.0, pullback.getI64Type()));
    Value counts = pullback.make<RowLengthsOp>(
        pullback.tensorType(rankOf(pattern), pullback.getI64Type()), pattern);
    Term count = apply<MaximumOp>(g.with(pullback.pad(counts, 0, heads)), one).as(countingType(g));
    g = (g.as(count) / count).as(g);
  }
  pullback.add(op.getValues(), [&] {
    return pullback.sddmm(pattern, g, pullback.conjugate(op.getDense()), heads);
  });
  pullback.add(op.getDense(), [&] {
    return fitBatch(pullback,
                    pullback.spmmTransposed(pattern, pullback.conjugate(op.getValues()), g),
                    op.getDense());
  });
}

void rule(SddmmOp op, Pullback &pullback) {
  Value g = incoming(pullback, op);
  pullback.add(op.getLhs(), [&] {
    return fitBatch(pullback, pullback.spmm(op.getPattern(), g, pullback.conjugate(op.getRhs())),
                    op.getLhs());
  });
  pullback.add(op.getRhs(), [&] {
    return fitBatch(pullback,
                    pullback.spmmTransposed(op.getPattern(), g, pullback.conjugate(op.getLhs())),
                    op.getRhs());
  });
}

void rule(CheckFactorsOp op, Pullback &pullback) { passOn(pullback, op, op.getInput()); }

} // namespace

SPARSE_GRADIENT_RULES(MatmulOps)

} // namespace sparse_mlir::compiler
