#include "Term.h"

namespace sparse_mlir::compiler {
namespace {

void rule(WriteRangeOp op, Pullback &pullback) {
  Term g = incoming(pullback, op);
  pullback.add(op.getPart(), [&] {
    return pullback.make<ReadRangeOp>(op.getType(), {g.value, op.getRange()},
                                      pullback.integer("step", 1));
  });
  pullback.add(op.getBase(), [&] {
    Value zeros = pullback.broadcast(g.constant(0), Size(op.getRange(), 1));
    return pullback.make<WriteRangeOp>(op.getType(), {g.value, zeros, op.getRange()});
  });
}

} // namespace

SPARSE_GRADIENT_RULES(JacobianOps)

} // namespace sparse_mlir::compiler
