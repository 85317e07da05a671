#include "Inverse.h"
#include "sparse-mlir/Dialect/SolveOps.h"

namespace sparse_mlir::compiler {
namespace {

template <class Op>
void inverseRule(Op op, Pullback &pullback) {
  pullBackInverse(op, pullback, [](Value rows) { return rows; });
}

} // namespace

void attachSolveRules(MLIRContext &context) {
  attachRule<inverseRule<SubstituteOp>, SubstituteOp>(context);
  attachRule<inverseRule<IterateOp>, IterateOp>(context);
}

} // namespace sparse_mlir::compiler
