#include "PushMasks.h"
#include "sparse-mlir/Dialect/Plan/IR/GraphBuilder.h"
#include "sparse-mlir/Dialect/Plan/Transforms/Transforms.h"

namespace sparse_mlir::compiler::plan {

namespace {

/// `value` without the checks of its declared sizes, which are made apart.
Value unrefined(Value value) {
  while (auto refine = value.getDefiningOp<RefineOp>())
    value = refine.getInput();
  return value;
}

/// A product with a filled-in matrix, as a sparse one: an absent factor gives 0 in either.
Value sparseProduct(GemmOp op) {
  for (unsigned side : {0U, 1U}) {
    auto filled = unrefined(op->getOperand(side)).getDefiningOp<DensifyOp>();
    if (!filled || rankOf(filled.getPattern()) != 2 || rankOf(filled.getValues()) != 1 ||
        op.getBias() || op.getRelu())
      continue;
    GraphBuilder builder(op);
    // On the right, a b = (b^T a^T)^T.
    auto flips = [&](unsigned operand) {
      return (operand == 0 ? op.getTransposeLhs() : op.getTransposeRhs()) != (side == 1);
    };
    auto flipped = [&](Value matrix, bool flip) {
      return flip ? builder.transpose(matrix, swappingLast(rankOf(matrix))) : matrix;
    };
    Value dense = flipped(op->getOperand(1 - side), flips(1 - side));
    return flipped(flips(side)
                       ? builder.spmmTransposed(filled.getPattern(), filled.getValues(), dense)
                       : builder.spmm(filled.getPattern(), filled.getValues(), dense),
                   side == 1);
  }
  return {};
}

} // namespace

void avoidDense(func::FuncOp function) {
  if (pushMasks(function))
    simplify(function);
  bool changed = false;
  forEachOp(function, [&](Operation *op) {
    if (auto product = dyn_cast<GemmOp>(op))
      if (Value sparse = sparseProduct(product)) {
        product.replaceAllUsesWith(sparse);
        changed = true;
      }
  });
  if (changed)
    simplify(function);
}

} // namespace sparse_mlir::compiler::plan
