#include "Term.h"

namespace sparse_mlir::compiler {
namespace {

/// The same seed gives the same mask, which therefore is never kept.
void rule(DropoutOp op, Pullback &pullback) {
  pullback.add(op.getInput(), [&] {
    Operation *again = pullback.clone(*op);
    again->setOperand(0, incoming(pullback, op));
    return again->getResult(0);
  });
}

} // namespace

SPARSE_GRADIENT_RULES(RandomOps)

} // namespace sparse_mlir::compiler
