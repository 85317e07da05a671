#include "sparse-mlir/Dialect/Plan/IR/GraphBuilder.h"
#include "sparse-mlir/Dialect/Plan/Transforms/Transforms.h"
#include "sparse-mlir/Dialect/Utils/Channels.h"

namespace sparse_mlir::compiler::plan {
namespace {

/// Marks from the effects backwards, so that a value which only feeds itself around a loop dies.
class Liveness {
public:
  explicit Liveness(func::FuncOp function, bool keepsSizeChecks = true) {
    ops_.insert(function);
    forEachOp(function, [&](Operation *op) {
      bool carries = isControlFlow(op) || isa<scf::YieldOp, scf::ConditionOp>(op);
      bool isEffect = !carries && !isMemoryEffectFree(op);
      if (isa<func::ReturnOp>(op) || (isEffect && (keepsSizeChecks || !isa<CheckSizesOp>(op))))
        mark(op);
    });
    while (!pending_.empty()) {
      Value value = pending_.pop_back_val();
      mark(ownerOf(value));
      if (std::optional<Channel> channel = channelInto(value)) {
        values_.insert_range(channel->targets);
        for (OpOperand *source : channel->sources)
          mark(source->get());
      }
    }
  }

  bool isLive(Operation *op) const { return ops_.contains(op); }
  bool isLive(Value value) const { return values_.contains(value); }
  const DenseSet<Value> &values() const { return values_; }

private:
  void mark(Value value) {
    if (values_.insert(value).second)
      pending_.push_back(value);
  }

  void mark(Operation *op) {
    if (!ops_.insert(op).second)
      return;
    mark(op->getParentOp());
    ValueRange needed = op->getOperands();
    if (auto loop = dyn_cast<scf::ForOp>(op))
      needed = needed.take_front(loop.getNumControlOperands());
    else if (auto loop = dyn_cast<scf::WhileOp>(op))
      needed = ValueRange(loop.getConditionOp()->getOperands()).take_front();
    for (Value operand : needed)
      mark(operand);
  }

  DenseSet<Operation *> ops_;
  DenseSet<Value> values_;
  SmallVector<Value> pending_;
};

/// Nothing uses the dead targets any more.
void eraseDeadTargets(Operation *op, ArrayRef<Value> dead) {
  for (Region &region : op->getRegions())
    if (!region.empty())
      region.front().eraseArguments([&](Value value) { return llvm::is_contained(dead, value); });
  auto kept = llvm::filter_to_vector(ValueRange(op->getResults()),
                                     [&](Value value) { return !llvm::is_contained(dead, value); });
  Operation *smaller = withResultTypes(op, ValueRange(kept).getTypes());
  for (auto [old, result] : llvm::zip(kept, smaller->getResults()))
    old.replaceAllUsesWith(result);
  op->erase();
}

} // namespace

DenseSet<Value> findLiveValues(func::FuncOp function) { return Liveness(function).values(); }

DenseSet<Value> findValuesLiveWithoutChecks(func::FuncOp function) {
  return Liveness(function, false).values();
}

void eraseDeadCode(func::FuncOp function) {
  Liveness liveness(function);
  SmallVector<Operation *> deadOps;
  SmallVector<std::pair<Operation *, SmallVector<Value>>> shrinking;
  forEachOp(function, [&](Operation *op) {
    if (!liveness.isLive(op)) {
      if (!op->hasTrait<OpTrait::IsTerminator>() && liveness.isLive(op->getParentOp()))
        deadOps.push_back(op);
      return;
    }
    if (!isControlFlow(op))
      return;
    SmallVector<Value> targets;
    SmallVector<Channel> channels = channelsOf(op);
    // From the back, so that the operands still to be erased stay where they are.
    for (const Channel &channel : llvm::reverse(channels)) {
      if (liveness.isLive(channel.targets[0]))
        continue;
      llvm::append_range(targets, channel.targets);
      for (OpOperand *source : channel.sources)
        source->getOwner()->eraseOperand(source->getOperandNumber());
    }
    if (!targets.empty())
      shrinking.emplace_back(op, std::move(targets));
  });
  for (Operation *op : llvm::reverse(deadOps))
    op->erase();
  for (auto &[op, targets] : shrinking)
    eraseDeadTargets(op, targets);
}

} // namespace sparse_mlir::compiler::plan
