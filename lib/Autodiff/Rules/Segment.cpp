#include "Term.h"
#include "sparse-mlir/Support/Error.h"

namespace sparse_mlir::compiler {
namespace {

void requireUnfused(auto op) {
  if (op.getRows())
    fail("has been fused with a gather; run --sparse-autodiff before --sparse-fuse-edges");
}

Value groupedGemm(Pullback &pullback, Value plan, Value rows, Value weights, bool isTransposed) {
  return pullback.make<GroupedGemmOp>(pullback.tensorType(2, rows), {plan, rows, weights},
                                      pullback.flag("transpose_weights", isTransposed));
}

void rule(GroupedGemmOp op, Pullback &pullback) {
  requireUnfused(op);
  Value g = incoming(pullback, op);
  bool isTransposed = op.getTransposeWeights();
  pullback.add(op.getWeights(), [&] {
    Value rows = pullback.conjugate(op.getInput());
    return pullback.make<GroupedOuterOp>(
        pullback.tensorType(3, g),
        {op.getPlan(), isTransposed ? g : rows, isTransposed ? rows : g});
  });
  // Last, so that it can overwrite the cotangent.
  pullback.add(op.getInput(), [&] {
    return groupedGemm(pullback, op.getPlan(), g, pullback.conjugate(op.getWeights()),
                       !isTransposed);
  });
}

void rule(GroupedOuterOp op, Pullback &pullback) {
  requireUnfused(op);
  Value g = incoming(pullback, op);
  pullback.add(op.getLhs(), [&] {
    return groupedGemm(pullback, op.getPlan(), pullback.conjugate(op.getRhs()), g, true);
  });
  pullback.add(op.getRhs(), [&] {
    return groupedGemm(pullback, op.getPlan(), pullback.conjugate(op.getLhs()), g, false);
  });
}

} // namespace

SPARSE_GRADIENT_RULES(SegmentOps)

} // namespace sparse_mlir::compiler
