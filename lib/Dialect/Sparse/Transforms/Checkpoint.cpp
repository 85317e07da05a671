// Makes each outermost loop save what it carries, and start from what was saved. A loop is
// outermost if no loop, `grad` or `vjp` lies on the way to it from a public function.
#include "sparse-mlir/Dialect/Plan/IR/GraphBuilder.h"
#include "sparse-mlir/Dialect/Plan/Transforms/Transforms.h"
#include "sparse-mlir/Dialect/Sparse/Transforms/Shard.h"
#include "sparse-mlir/Dialect/Utils/Channels.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "llvm/ADT/MapVector.h"

namespace sparse_mlir::compiler::sparse {
namespace {

class LoopSaver : GraphBuilder {
public:
  LoopSaver(Operation *loop, const DenseSet<Value> &live)
      : GraphBuilder(loop), loop_(loop), counted_(dyn_cast<scf::ForOp>(loop)) {
    location = NameLoc::get(loop->getName().getIdentifier(), loop->getLoc());
    // Saving what nothing uses would compute it, and that might fail.
    for (BlockArgument argument : loop->getRegion(0).getArguments())
      if (live.contains(argument) || (counted_ && argument == counted_.getInductionVar()))
        state_.push_back(argument);
    isLive_ = !isMemoryEffectFree(loop) ||
              llvm::any_of(loop->getResults(), [&](Value result) { return live.contains(result); });
  }

  void addCheckpoints(int64_t number, bool repeats) {
    if (!isLive_)
      return;
    auto positions = llvm::map_to_vector(
        state_, [](BlockArgument argument) -> int64_t { return argument.getArgNumber(); });
    SmallVector<NamedAttribute> names = {integer("loop", number), flag("repeats", repeats),
                                         integers("positions", positions)};
    addSave(names);
    addRestore(names);
  }

private:
  template <class Op, class... Operands>
  Value scalar(Operands... operands) {
    return Op::create(*this, location, operands...);
  }

  /// An integer of a width that no tensor has is kept in 64 bits.
  static bool isOddInteger(Type type) { return type.isSignlessInteger() && !dtypeOf(type); }

  Value toTensor(Value value) {
    if (isOddInteger(value.getType()))
      value = scalar<arith::ExtSIOp>(getI64Type(), value);
    return isShaped(value.getType()) ? value : box(value);
  }

  Value fromTensor(Value tensor, Type type) {
    if (isOddInteger(type))
      return scalar<arith::TruncIOp>(type, unbox(tensor, getI64Type()));
    return isShaped(type) ? tensor : unbox(tensor, type);
  }

  /// The counter is saved with the step added, which may wrap around.
  void addSave(Attributes names) {
    setInsertionPoint(loop_->getRegions().back().front().getTerminator());
    auto next = llvm::map_to_vector(state_, [&](Value argument) {
      std::optional<Channel> channel = channelInto(argument);
      return toTensor(channel ? channel->sources[1]->get()
                              : scalar<arith::AddIOp>(argument, counted_.getStep()));
    });
    build<CheckpointSaveOp>({}, next, names);
  }

  /// No iteration has the upper bound for its counter, so that stands for "nothing was saved".
  void addRestore(Attributes names) {
    setInsertionPoint(loop_);
    auto initial = llvm::map_to_vector(state_, [&](Value argument) {
      std::optional<Channel> channel = channelInto(argument);
      return toTensor(channel
                          ? channel->sources[0]->get()
                          : scalar<arith::AddIOp>(counted_.getUpperBound(), counted_.getStep()));
    });
    Operation *restore = build<CheckpointRestoreOp>(ValueRange(initial).getTypes(), initial, names);
    for (auto [argument, tensor] : llvm::zip(state_, restore->getResults())) {
      Value restored = fromTensor(tensor, argument.getType());
      if (std::optional<Channel> channel = channelInto(argument))
        channel->sources[0]->set(restored);
      else
        counted_.setLowerBound(firstCounter(restored));
    }
  }

  /// The counter after the last iteration that was saved, but no further than the upper bound.
  Value firstCounter(Value restored) {
    Value end = counted_.getUpperBound();
    Value step = counted_.getStep();
    Value last = scalar<arith::SubIOp>(restored, step);
    Value next =
        scalar<arith::AddIOp>(last, scalar<arith::MinUIOp>(step, scalar<arith::SubIOp>(end, last)));
    Value isFresh = scalar<arith::CmpIOp>(arith::CmpIPredicate::eq, last, end);
    return scalar<arith::SelectOp>(isFresh, Value(counted_.getLowerBound()), next);
  }

  Operation *loop_;
  scf::ForOp counted_;
  SmallVector<BlockArgument> state_;
  bool isLive_;
};

/// A function may also be called within a loop, or differentiated, so it is a copy that saves.
class SavingCopies {
public:
  explicit SavingCopies(ModuleOp module) : symbols_(module) {
    for (func::FuncOp function : llvm::to_vector(module.getOps<func::FuncOp>()))
      if (function.isPublic())
        copyOf(function);
    for (size_t next = 0; next < copies_.size(); ++next)
      findLoops(copies_.begin()[next].second);
  }

  bool hasLoops() const { return !loops_.empty(); }

  void addCheckpoints() {
    for (int64_t number = 0; const auto &[copy, loops] : loops_) {
      DenseSet<Value> live = findLiveValues(copy);
      for (Operation *loop : loops)
        LoopSaver(loop, live).addCheckpoints(number++, called_.contains(copy));
    }
    for (auto [function, copy] : copies_)
      if (function.isPublic())
        replaceEntry(function, copy, symbols_);
  }

private:
  func::FuncOp copyOf(func::FuncOp function) {
    func::FuncOp &copy = copies_[function];
    if (!copy) {
      copy = function.clone();
      copy.setPrivate();
      symbols_.insert(copy, std::next(function->getIterator()));
    }
    return copy;
  }

  void findLoops(func::FuncOp copy) {
    copy.walk<WalkOrder::PreOrder>([&](Operation *op) {
      if (isLoop(op)) {
        loops_[copy].push_back(op);
        return WalkResult::skip();
      }
      if (auto call = dyn_cast<func::CallOp>(op)) {
        func::FuncOp callee = copyOf(symbols_.lookup<func::FuncOp>(call.getCallee()));
        call.setCallee(callee.getName());
        called_.insert(callee);
      }
      return WalkResult::advance();
    });
  }

  SymbolTable symbols_;
  llvm::MapVector<func::FuncOp, func::FuncOp> copies_;
  llvm::MapVector<func::FuncOp, SmallVector<Operation *>> loops_;
  DenseSet<func::FuncOp> called_;
};

} // namespace

LogicalResult addCheckpoints(ModuleOp module) {
  if (module->hasAttr(kCheckpoints))
    return success();
  SavingCopies copies(module);
  if (!copies.hasLoops())
    return emitError(module.getLoc(), "there is no loop to save checkpoints of");
  copies.addCheckpoints();
  removeUnusedFunctions(module);
  module->setAttr(kCheckpoints, UnitAttr::get(module.getContext()));
  return success();
}

} // namespace sparse_mlir::compiler::sparse
