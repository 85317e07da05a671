#include "DelayProducts.h"
#include "Invariance.h"
#include "sparse-mlir/Dialect/Plan/Transforms/Transforms.h"

#include "mlir/IR/IRMapping.h"

namespace sparse_mlir::compiler::plan {

namespace {

constexpr size_t kMostRecomputedOps = 6;

/// Numbers the stretches of a block: the ops from one kernel that fusion cannot absorb to the next.
DenseMap<Operation *, int> numberStretches(Block &block) {
  DenseMap<Operation *, int> stretches;
  int stretch = 0;
  for (Operation &op : block) {
    bool isKernel = !op.hasTrait<Elementwise>() && !isa<BroadcastOp, ReduceToOp, ConstantOp>(op) &&
                    llvm::any_of(op.getResultTypes(),
                                 [](Type type) { return isDense(type) && isInexact(type); });
    stretches[&op] = stretch;
    stretch += isKernel ? 1 : 0;
  }
  return stretches;
}

/// Within one block, between ops that fusion cannot bring together.
class Recomputer {
public:
  Recomputer(Block &block, const Invariance &invariance)
      : block_(block), invariance_(invariance), stretches_(numberStretches(block)) {}

  void run() {
    for (Operation *reader : llvm::to_vector(llvm::make_pointer_range(block_)))
      if (reader->hasTrait<Elementwise>())
        recomputeOperands(reader);
  }

private:
  void recomputeOperands(Operation *reader) {
    for (Value operand : llvm::to_vector(reader->getOperands()))
      if (SetVector<Operation *> chain;
          isKeptFor(operand, reader) && collect(operand, reader, chain))
        for (Operation *copy : recompute(chain, reader))
          recomputeOperands(copy);
  }

  /// The stretch of the last op that reads `value`, or of the last that cannot recompute it.
  int lastStretch(Value value, bool ofKernelsOnly) {
    int last = -1;
    for (Operation *user : value.getUsers())
      if (!ofKernelsOnly || !user->hasTrait<Elementwise>() || user->getBlock() != &block_)
        last = std::max(last, stretches_.lookup(block_.findAncestorOpInBlock(*user)));
    return last;
  }

  /// Whether only elementwise ops keep `value` alive from an earlier stretch until `reader`.
  bool isKeptFor(Value value, Operation *reader) {
    Operation *source = value.getDefiningOp();
    int stretch = stretches_.lookup(reader);
    return source && source->getBlock() == &block_ && rankOf(value) > 0 &&
           rankOf(value) == rankOf(reader->getResult(0)) && stretches_.lookup(source) < stretch &&
           lastStretch(value, true) < stretch;
  }

  /// Whether keeping `value` until `reader` would spare keeping several cheap functions of it.
  bool standsForSeveral(Value value, Operation *reader) {
    return llvm::count_if(value.getUsers(), [&](Operation *user) {
             return user->hasTrait<Cheap>() && llvm::count(user->getOperands(), value) == 1 &&
                    user->getResult(0).getType() == value.getType() &&
                    isKeptFor(user->getResult(0), reader) &&
                    lastStretch(user->getResult(0), false) >= stretches_.lookup(reader);
           }) > 1;
  }

  /// Adds the cheap ops that compute `value` from what is alive at `reader` anyway.
  bool collect(Value value, Operation *reader, SetVector<Operation *> &chain, size_t depth = 0) {
    Operation *source = value.getDefiningOp();
    if (!source || !source->hasTrait<Cheap>() || invariance_.loopOf(source) ||
        depth == kMostRecomputedOps)
      return false;
    for (Value operand : source->getOperands()) {
      bool isAlive = rankOf(operand) < rankOf(value) || operand.getParentBlock() != &block_ ||
                     invariance_.loopOf(operand.getDefiningOp()) ||
                     lastStretch(operand, false) >= stretches_.lookup(reader) ||
                     standsForSeveral(operand, reader);
      if (!isAlive && !collect(operand, reader, chain, depth + 1))
        return false;
    }
    chain.insert(source);
    return chain.size() <= kMostRecomputedOps;
  }

  /// Gives the copies.
  SmallVector<Operation *> recompute(const SetVector<Operation *> &chain, Operation *reader) {
    OpBuilder builder(reader);
    IRMapping mapping;
    int stretch = stretches_.lookup(reader);
    SmallVector<Operation *> copies;
    for (Operation *op : chain)
      stretches_[copies.emplace_back(builder.clone(*op, mapping))] = stretch;
    Value original = chain.back()->getResult(0);
    original.replaceUsesWithIf(mapping.lookup(original), [&](OpOperand &use) {
      Operation *user = use.getOwner();
      return user->getBlock() == &block_ && !user->isBeforeInBlock(reader) &&
             stretches_.lookup(user) == stretch;
    });
    return copies;
  }

  Block &block_;
  const Invariance &invariance_;
  DenseMap<Operation *, int> stretches_;
};

} // namespace

void recompute(func::FuncOp function) {
  Invariance invariance(function);
  function.walk([&](Block *block) {
    if (!block->getParentOp()->hasTrait<Generated>())
      Recomputer(*block, invariance).run();
  });
  eraseDeadCode(function);
  delayProducts(function);
}
} // namespace sparse_mlir::compiler::plan
