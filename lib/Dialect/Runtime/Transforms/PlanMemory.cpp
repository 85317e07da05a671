// Every SSA value that is an object owns one reference. A terminator, a call and a loop's initial
// values take theirs over; every other op borrows its operands, unless it is marked to consume
// them.
#include "sparse-mlir/Dialect/Runtime/Transforms/PlanMemory.h"

#include "sparse-mlir/Dialect/Plan/IR/GraphBuilder.h"
#include "sparse-mlir/Dialect/Plan/Transforms/Transforms.h"
#include "sparse-mlir/Dialect/Runtime/IR/Ops.h"
#include "sparse-mlir/Dialect/Utils/Channels.h"

namespace sparse_mlir::compiler::rt {

namespace {

bool takesReferences(Operation *op) {
  return op->hasTrait<OpTrait::IsTerminator>() || isLoop(op) || isa<func::CallOp>(op);
}

bool isUsedInside(Value value, Operation *op) {
  return llvm::any_of(value.getUsers(),
                      [&](Operation *user) { return op->isProperAncestor(user); });
}

class MemoryPlanner {
public:
  explicit MemoryPlanner(bool reuse) : reuse_(reuse) {}

  /// `inherited` are values from outside whose references the block has to give up.
  void plan(Block &block, ArrayRef<Value> inherited) {
    auto ops = llvm::to_vector(llvm::make_pointer_range(block));
    DenseMap<Operation *, SmallVector<Value>> dying;
    SmallVector<Value> unusedOnEntry;
    auto own = [&](Value value) {
      if (!isObject(value.getType()))
        return;
      Operation *last = value.getParentBlock() == &block ? value.getDefiningOp() : nullptr;
      for (Operation *user : value.getUsers())
        if (Operation *here = block.findAncestorOpInBlock(*user))
          if (!last || last->isBeforeInBlock(here))
            last = here;
      (last ? dying[last] : unusedOnEntry).push_back(value);
    };
    llvm::for_each(inherited, own);
    llvm::for_each(block.getArguments(), own);
    for (Operation *op : ops)
      llvm::for_each(op->getResults(), own);

    GraphBuilder builder(ops.front());
    for (Value value : unusedOnEntry)
      builder.build<ReleaseOp>({}, value);
    for (Operation *op : ops)
      plan(op, dying.lookup(op));
  }

private:
  /// `dying` are the values whose last use, or unused definition, is `op`.
  void plan(Operation *op, SmallVector<Value> dying) {
    GraphBuilder builder(op);
    auto takeDying = [&](Value value) {
      bool isDying = llvm::is_contained(dying, value);
      llvm::erase(dying, value);
      return isDying;
    };
    SmallVector<int64_t> consumed;
    for (OpOperand &operand : op->getOpOperands()) {
      Value value = operand.get();
      if (!isObject(value.getType()))
        continue;
      if (takesReferences(op)) {
        if (isUsedInside(value, op) || !takeDying(value))
          builder.build<RetainOp>({}, value);
      } else if (reuse_ && isa<PlanDialect>(op->getDialect()) && takeDying(value)) {
        consumed.push_back(operand.getOperandNumber());
      }
    }
    if (!consumed.empty())
      op->setDiscardableAttr(kConsumes, builder.getI64ArrayAttr(consumed));

    // Both branches take over what dies in a branch, so that either can update it in place.
    SmallVector<Value> inherited;
    if (auto branch = dyn_cast<scf::IfOp>(op); branch && branch.elseBlock())
      for (Value value : SmallVector<Value>(dying))
        if (value.getDefiningOp() != op && takeDying(value))
          inherited.push_back(value);
    if (isControlFlow(op))
      for (Region &region : op->getRegions())
        for (Block &block : region)
          plan(block, inherited);

    builder.setInsertionPointAfter(op);
    for (Value value : dying)
      builder.build<ReleaseOp>({}, value);
  }

  bool reuse_;
};

} // namespace

void planMemory(func::FuncOp function, bool reuse) {
  for (Block &block : function.getBody())
    MemoryPlanner(reuse).plan(block, {});
}

void eraseReferenceCounts(func::FuncOp function) {
  forEachOp(function, [](Operation *op) {
    op->removeDiscardableAttr(kConsumes);
    if (isa<RetainOp, ReleaseOp>(op))
      op->erase();
  });
}
} // namespace sparse_mlir::compiler::rt
