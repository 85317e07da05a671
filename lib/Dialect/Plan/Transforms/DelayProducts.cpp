#include "DelayProducts.h"

#include "sparse-mlir/Dialect/Plan/IR/GraphBuilder.h"

namespace sparse_mlir::compiler::plan {

bool isAliveAt(Value value, Operation *place) {
  Block *block = place->getBlock();
  if (value.getParentBlock() != block ||
      (isa<BlockArgument>(value) && isa<func::FuncOp>(block->getParentOp())))
    return true;
  Operation *source = value.getDefiningOp();
  if (source && source->hasTrait<ChecksOperand>() && isAliveAt(source->getOperand(0), place))
    return true;
  return llvm::any_of(value.getUsers(), [&](Operation *user) {
    return !block->findAncestorOpInBlock(*user)->isBeforeInBlock(place);
  });
}

void delayProducts(func::FuncOp function) {
  // All are decided before any moves, as a move makes MLIR number the block again.
  SmallVector<std::pair<Operation *, Operation *>> moves;
  forEachOp(function, [&](Operation *op) {
    auto product = dyn_cast<GemmOp>(op);
    // With its left factor transposed it is the gradient of a weight, and small.
    if (!product || product.getTransposeLhs())
      return;
    Operation *first = nullptr;
    for (Operation *user : op->getUsers())
      if (user = op->getBlock()->findAncestorOpInBlock(*user);
          !first || user->isBeforeInBlock(first))
        first = user;
    // Amid elementwise ops it could keep them from fusing.
    if (first && !first->hasTrait<Elementwise>() &&
        llvm::all_of(op->getOperands(), [&](Value operand) {
          return rankOf(operand) < 2 || isAliveAt(operand, first);
        }))
      moves.emplace_back(op, first);
  });
  for (auto [op, first] : moves)
    op->moveBefore(first);
}

} // namespace sparse_mlir::compiler::plan
