#include "Tapes.h"

#include "EdgeValues.h"

#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/IRMapping.h"

namespace sparse_mlir::compiler::plan {
namespace {

/// The push that fills the tape, if a loop does that for the loop of `pop` alone.
TapePushOp pushFor(TapePopOp pop) {
  auto carried = dyn_cast<BlockArgument>(pop->getOperand(0));
  auto backward = dyn_cast<scf::ForOp>(pop->getParentOp());
  if (!carried || !backward || carried.getOwner() != backward.getBody() || !carried.hasOneUse() ||
      !pop->getResult(0).hasOneUse() ||
      backward.getTiedLoopYieldedValue(carried)->get() != pop->getResult(0) ||
      !backward.getTiedLoopResult(carried).use_empty())
    return {};
  Value tape = backward.getTiedLoopInit(carried)->get();
  auto forward = tape.getDefiningOp<scf::ForOp>();
  if (!forward || !tape.hasOneUse() || forward->getBlock() != backward->getBlock())
    return {};
  BlockArgument pushed = forward.getTiedLoopRegionIterArg(cast<OpResult>(tape));
  auto push = forward.getTiedLoopYieldedValue(pushed)->get().getDefiningOp<TapePushOp>();
  bool isAlone = push && push->hasOneUse() && push->getOperand(0) == pushed && pushed.hasOneUse() &&
                 forward.getTiedLoopInit(pushed)->get().getDefiningOp<TapeNewOp>();
  return isAlone && push->getBlock() == forward.getBody() ? push : TapePushOp();
}

class Frame {
public:
  Frame(TapePushOp push, TapePopOp pop, EdgeValues &values)
      : push_(push), pop_(pop), values_(values), builder_(pop),
        before_(llvm::from_range, push->getOperands().drop_front()) {}

  bool shrink() {
    for (Value value : push_->getOperands().drop_front())
      if (!isFree(value) && !findRecomputed(value))
        kept_.insert(value);
    if (recomputed_.empty())
      return false;

    SmallVector<Value> frame = {push_->getOperand(0)};
    llvm::append_range(frame, kept_);
    Operation *pop = builder_.build<TapePopOp>(ValueRange(frame).getTypes(), pop_->getOperand(0));
    copies_.map(frame, pop->getResults());
    for (auto [value, popped] : llvm::zip(push_->getOperands(), pop_->getResults()))
      popped.replaceAllUsesWith(copyOf(value));
    push_->setOperands(frame);
    return true;
  }

private:
  bool isOutside(Value value) const { return !isDefinedIn(value, push_->getParentOp()); }

  /// Sizes, constants and plans of indices that are the same in every iteration.
  bool isFree(Value value, int depth = 0) const {
    constexpr int kDeepest = 6;
    Operation *op = value.getDefiningOp();
    if (isOutside(value))
      return true;
    return op && depth < kDeepest &&
           (op->hasTrait<Trivial>() ||
            isa<GroupOp, CompactOp, GroupPairsOp, PlacesOp, RefineOp>(op)) &&
           llvm::all_of(op->getOperands(), [&](Value x) { return isFree(x, depth + 1); });
  }

  /// Notes what computing it again takes, if that puts nothing as large on the tape.
  bool findRecomputed(Value value) {
    Operation *op = value.getDefiningOp();
    if (!op || values_.stepOf(op) == EdgeStep::None || !values_.isWritten(op))
      return false;
    if (recomputed_.contains(op) || !tried_.insert(op).second)
      return recomputed_.contains(op);
    EdgeExpression expression = values_.expressionOf(op);
    bool isOfEdges = !expression.gathers.empty();
    for (Value stored : expression.stored) {
      if (!values_.isAsLarge(stored, value) || isFree(stored))
        continue;
      if (!before_.contains(stored))
        return false;
      isOfEdges = findRecomputed(stored) || isOfEdges;
    }
    if (!isOfEdges || llvm::any_of(expression.gathers, [&](Operation *gather) {
          return !isFree(gather->getOperand(0));
        }))
      return false;
    recomputed_.insert_range(expression.ops);
    for (Operation *step : expression.ops)
      for (Value operand : step->getOperands())
        if (!recomputed_.contains(operand.getDefiningOp()) && !isFree(operand))
          kept_.insert(operand);
    return true;
  }

  Value copyOf(Value value) {
    if (!copies_.contains(value) && !isOutside(value)) {
      llvm::for_each(value.getDefiningOp()->getOperands(), [&](Value x) { copyOf(x); });
      builder_.clone(*value.getDefiningOp(), copies_);
    }
    return copies_.lookupOrDefault(value);
  }

  Operation *push_, *pop_;
  EdgeValues &values_;
  GraphBuilder builder_;
  DenseSet<Value> before_;
  SetVector<Value> kept_;
  DenseSet<Operation *> tried_, recomputed_;
  IRMapping copies_;
};

} // namespace

bool recomputeTapedEdges(func::FuncOp function) {
  SmallVector<std::pair<TapePushOp, TapePopOp>> pairs;
  forEachOp(function, [&](Operation *op) {
    if (auto pop = dyn_cast<TapePopOp>(op))
      if (TapePushOp push = pushFor(pop))
        pairs.emplace_back(push, pop);
  });
  if (pairs.empty())
    return false;
  EdgeValues values(function);
  // A loop that both pops and pushes, for a higher derivative, is left as it is.
  DenseSet<Operation *> changed;
  SmallVector<Operation *> replaced;
  for (auto [push, pop] : pairs)
    if (!changed.contains(push->getParentOp()) && Frame(push, pop, values).shrink()) {
      changed.insert(pop->getParentOp());
      replaced.push_back(pop);
    }
  for (Operation *pop : replaced)
    pop->erase();
  return !replaced.empty();
}

} // namespace sparse_mlir::compiler::plan
