#include "Inverse.h"

namespace sparse_mlir::compiler {
namespace {

void rule(OneOf<SubstituteOp, IterateOp> auto op, Pullback &pullback) {
  pullBackInverse(op, pullback, [](Value rows) { return rows; });
}

} // namespace

SPARSE_GRADIENT_RULES(SolveOps)

} // namespace sparse_mlir::compiler
