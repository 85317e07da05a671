#include "sparse-mlir/Transforms/Channels.h"
#include "sparse-mlir/Transforms/GraphBuilder.h"
#include "sparse-mlir/Transforms/Passes.h"

namespace sparse_mlir::compiler {

#define GEN_PASS_DEF_SPARSEHOIST
#include "sparse-mlir/Dialect/Passes.h.inc"

namespace {

/// Ours can carry an error to its first use. Others must be unable to fail.
bool isMovable(Operation *op) {
  if (op->hasTrait<OpTrait::IsTerminator>() || isControlFlow(op))
    return false;
  return isa<SparseDialect>(op->getDialect())
             ? isMemoryEffectFree(op)
             : isPure(op) && llvm::none_of(op->getOperandTypes(), isObject);
}

void hoistFrom(Operation *loop) {
  SetVector<Operation *> invariant;
  forEachOp(loop, [&](Operation *op) {
    if (isMovable(op) && llvm::all_of(op->getOperands(), [&](Value operand) {
          return !isDefinedIn(operand, loop) || invariant.contains(operand.getDefiningOp());
        }))
      invariant.insert(op);
  });
  // Work under a condition may never be needed: of that, only plans and what they need move.
  DenseSet<Operation *> moving;
  for (Operation *op : llvm::reverse(invariant))
    if (op->getParentOp() == loop || op->hasTrait<Planning>() ||
        llvm::any_of(op->getUsers(), [&](Operation *user) { return moving.contains(user); }))
      moving.insert(op);
  for (Operation *op : invariant) {
    if (!moving.contains(op))
      continue;
    op->moveBefore(loop);
    // A rank that put off its error would leave the others waiting in a collective.
    if (isa<SparseDialect>(op->getDialect()) && !isa<ConstantOp, BoxOp, TapeNewOp>(op) &&
        !op->getName().stripDialect().starts_with("shard."))
      op->setDiscardableAttr(kSpeculative, UnitAttr::get(op->getContext()));
  }
}

/// The value that makes `op` differ between iterations: a carried one, or the result of an effect.
Value sourceOfChange(Operation *op, Operation *loop) {
  for (;;) {
    auto operands = op->getOperands();
    auto changing =
        llvm::find_if(operands, [&](Value operand) { return isDefinedIn(operand, loop); });
    if (changing == operands.end() || !isMovable(op))
      return op->getResult(0);
    op = (*changing).getDefiningOp();
    if (!op)
      return *changing;
  }
}

void explain(Operation *plan) {
  Operation *loop = plan->getParentOp();
  while (loop && !isLoop(loop))
    loop = loop->getParentOp();
  if (!loop)
    return;
  Value source = sourceOfChange(plan, loop);
  InFlightDiagnostic remark = emitRemark(plan->getLoc());
  remark << plan->getName().stripDialect() << " stays in its loop: it depends on ";
  if (Operation *op = source.getDefiningOp()) {
    remark << "the result of " << op->getName().getStringRef();
    if (auto place = op->getLoc()->findInstanceOf<FileLineColLoc>())
      remark << " in line " << place.getLine();
  } else if (!channelInto(source)) {
    remark << "the loop's counter";
  } else {
    remark << (isPattern(source.getType()) ? "a carried pattern" : "a carried value")
           << " that may change in each iteration";
  }
}

struct HoistPass : impl::SparseHoistBase<HoistPass> {
  using Base::Base;

  void runOnOperation() override {
    if (failed(splitPatterns(getOperation())))
      return signalPassFailure();
    getOperation().walk([](Operation *op) {
      if (isLoop(op))
        hoistFrom(op);
    });
    shareEqualOps(getOperation());
    if (remarks)
      forEachOp(getOperation(), [](Operation *op) {
        if (op->hasTrait<Planning>())
          explain(op);
      });
  }
};

} // namespace
} // namespace sparse_mlir::compiler
