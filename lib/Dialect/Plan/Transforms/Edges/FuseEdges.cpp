// Makes one kernel of each reduction over edges, together with all that leads to it from gathers.
// The values on the way are not stored. Each kernel that needs one computes it, so the backward
// pass does too.
//
// A kernel cannot fail, as its indices are checked by plans and its sizes by `check_sizes`, all of
// which stay where they are. So it may run later than the ops that it stands for.
#include "Outline.h"
#include "Tapes.h"
#include "sparse-mlir/Dialect/Plan/Transforms/SizeChecks.h"
#include "sparse-mlir/Dialect/Plan/Transforms/Transforms.h"

#include "mlir/IR/Dominance.h"

#include <deque>
#include <set>

namespace sparse_mlir::compiler::plan {
namespace {

/// How many ops a kernel may move past.
constexpr int kFarthest = 500;

/// Gives a gather's index a plan, which checks it once and is shared with the gradient.
void planGathers(func::FuncOp function) {
  auto mayFuse = [](Operation *user) {
    return user->hasTrait<Elementwise>() || user->hasTrait<ChecksOperand>() ||
           isa<BroadcastOp, GroupSumOp, GroupExtremeOp, ReduceAtOp, ReduceToOp>(user);
  };
  SmallVector<GatherOp> gathers;
  forEachOp(function, [&](Operation *op) {
    auto gather = dyn_cast<GatherOp>(op);
    if (gather && gather.getAxis() == 0 && rankOf(gather.getIndex()) == 1 &&
        rankOf(gather.getInput()) > 1 && llvm::any_of(op->getUsers(), mayFuse))
      gathers.push_back(gather);
  });
  for (GatherOp gather : gathers) {
    GraphBuilder builder(gather);
    Value plan = builder.make<GroupOp>(
        GroupingType::get(builder.getContext()),
        {gather.getIndex(), builder.count(builder.sizesOf(gather.getInput())[0])});
    gather.replaceAllUsesWith(
        builder.make<GroupSpreadOp>(gather.getType(), {plan, gather.getInput()}));
    gather.erase();
  }
  if (!gathers.empty())
    simplify(function);
}

/// An index that has passed the strict check has nothing to wrap, so its plan serves gathers too.
void shareStrictPlans(func::FuncOp function) {
  DominanceInfo dominance(function);
  DenseMap<std::pair<Value, Value>, GroupOp> strict;
  forEachOp(function, [&](Operation *op) {
    auto plan = dyn_cast<GroupOp>(op);
    if (!plan)
      return;
    GroupOp &earlier = strict[{plan.getIndex(), plan.getSize()}];
    if (earlier && dominance.properlyDominates(earlier.getOperation(), op)) {
      plan.replaceAllUsesWith(earlier.getPlan());
      plan.erase();
    } else if (plan.getStrict()) {
      earlier = plan;
    }
  });
}

/// A grouped product gathers its tiles anyway, and so can read them from a table.
void gatherInGroupedProducts(func::FuncOp function) {
  forEachOp(function, [](Operation *op) {
    if (!isa<GroupedGemmOp, GroupedOuterOp>(op) || op->getNumOperands() > 3)
      return;
    auto gather = op->getOperand(1).getDefiningOp<GroupSpreadOp>();
    if (!gather || gather.getAxis() != 0 || rankOf(gather.getValues()) != 2)
      return;
    op->setOperand(1, gather.getValues());
    op->insertOperands(3, gather.getPlan());
  });
  eraseDeadCode(function);
}

std::string describeUser(Operation *op) {
  auto named = dyn_cast<NameLoc>(op->getLoc());
  std::string text = (named ? named.getName() : op->getName().getIdentifier()).str();
  if (auto place = op->getLoc()->findInstanceOf<FileLineColLoc>())
    text += " in line " + std::to_string(place.getLine());
  return text;
}

std::string whyStored(Operation *value, Operation *user) {
  if (!user)
    return "computing it again would keep more alive, or make too large a kernel";
  if (isa<func::ReturnOp>(user))
    return "it is a result";
  if (isa<TapePushOp>(user))
    return "the backward pass of a loop or a branch needs it";
  if (user->hasTrait<OpTrait::IsTerminator>() || isControlFlow(user) ||
      user->getBlock() != value->getBlock())
    return "it enters or leaves a loop or a branch";
  return describeUser(user) + " needs it whole";
}

class EdgeFuser {
public:
  EdgeFuser(func::FuncOp function, ValueRange late) : values_(function) {
    SmallVector<Value> pending = late;
    while (!pending.empty())
      for (Operation *user : pending.pop_back_val().getUsers())
        for (; user != function && isLate_.insert(user).second; user = user->getParentOp())
          llvm::append_range(pending, user->getResults());
  }

  void run() {
    for (Operation *root : values_.roots()) {
      Operation *writer = values_.writerOf(root);
      EdgeKernel kernel{{root}, values_.expressionOf(writer ? writer : root)};
      llvm::for_each(kernel.expression.gathers, [&](Operation *gather) { findPlan(gather); });
      if (values_.stepOf(root) == EdgeStep::Segment)
        findPlan(root);
      auto recent = llvm::reverse(
          llvm::drop_begin(kernels_, kernels_.size() - std::min(kernels_.size(), kMostCandidates)));
      bool hasJoined = llvm::any_of(recent, [&](EdgeKernel &earlier) {
        return (!writer || llvm::is_contained(earlier.roots, writer)) && join(earlier, kernel);
      });
      if (hasJoined || !writer)
        planned_.insert(root);
      if (!hasJoined && !writer)
        kernels_.push_back(std::move(kernel));
    }
    // Last root first, so that no kernel reads a value that has been replaced.
    DenseMap<Operation *, const EdgeKernel *> byLastRoot;
    for (const EdgeKernel &kernel : kernels_)
      byLastRoot[kernel.roots.back()] = &kernel;
    for (Operation *root : llvm::reverse(values_.roots()))
      if (const EdgeKernel *kernel = byLastRoot.lookup(root))
        outline(*kernel, values_, plans_);
  }

  void explain() {
    std::set<std::pair<const void *, std::string>> said;
    auto say = [&](Operation *op, const std::string &why) {
      if (said.emplace(op->getLoc().getAsOpaquePointer(), why).second)
        emitRemark(op->getLoc()) << "a tensor of edges x features is stored: " << why;
    };
    DenseSet<Operation *> explained;
    for (auto [value, user] : values_.storedValues()) {
      say(values_.makerOf(value), whyStored(value, user));
      explained.insert(value);
    }
    for (Operation *root : values_.roots())
      for (Value stored : values_.expressionOf(root).stored)
        if (Operation *op = stored.getDefiningOp();
            op && !explained.contains(op) && !op->hasTrait<SharesMemory>() &&
            !op->hasTrait<Trivial>() && values_.isAsLarge(stored, values_.valueOf(root)))
          say(op, values_.stepOf(op) == EdgeStep::None ? describeUser(op) + " gives it whole"
                                                       : "several ops need it");
  }

private:
  static constexpr size_t kMostCandidates = 8;

  void findPlan(Operation *step) {
    Value &plan = plans_[step];
    if (plan || !isPattern(step->getOperand(0).getType())) {
      plan = plan ? plan : step->getOperand(0);
      return;
    }
    Value pattern = step->getOperand(0);
    Value table = isa<ReadAtOp>(step) ? step->getOperand(1) : step->getResult(0);
    Extents shape = slice(values_.sizes.of(table), 0, rankOf(pattern));
    for (auto &[known, made] : places_[pattern])
      if (known == shape && made->getBlock() == step->getBlock() && made->isBeforeInBlock(step)) {
        plan = made;
        return;
      }
    GraphBuilder builder(step);
    Value sizes =
        isa<ReadAtOp>(step) ? SizeAnalysis::materialize(builder, shape, 1) : step->getOperand(2);
    plan = builder.make<PlacesOp>(GroupingType::get(builder.getContext()), {pattern, sizes});
    places_[pattern].emplace_back(shape, plan.getDefiningOp<PlacesOp>());
  }

  Value orderOf(const EdgeKernel &kernel) const {
    for (Operation *root : kernel.roots)
      if (values_.stepOf(root) == EdgeStep::Segment)
        return plans_.at(root);
    return {};
  }

  /// Whether the two can run as one, and then read less.
  bool areAlike(const EdgeKernel &a, const EdgeKernel &b) {
    Operation *first = a.roots[0], *second = b.roots[0];
    Extents space = values_.sizes.of(values_.valueOf(first));
    Extents other = values_.sizes.of(values_.valueOf(second));
    auto mayBeEqual = [](const Extent &x, const Extent &y) {
      return x == y || (!x.is(1) && !y.is(1) && !(x.atoms.empty() && y.atoms.empty()));
    };
    bool share =
        llvm::any_of(b.expression.gathers,
                     [&](Operation *gather) { return a.expression.gathers.contains(gather); }) ||
        llvm::any_of(b.expression.stored, [&](Value stored) {
          return a.expression.stored.contains(stored) && values_.isWide(stored);
        });
    // Each of two products has a hand-written kernel.
    bool areProducts = a.roots.size() == 1 && a.expression.isProduct() &&
                       b.expression.isProduct() && !values_.isWritten(first) &&
                       !values_.isWritten(second) && !(orderOf(a) && orderOf(b));
    return share && !areProducts && isLate_.contains(first) == isLate_.contains(second) &&
           first->getBlock() == second->getBlock() &&
           values_.invariance.loopOf(first) == values_.invariance.loopOf(second) &&
           std::ranges::equal(space, other, mayBeEqual) &&
           (!orderOf(a) || !orderOf(b) || orderOf(a) == orderOf(b));
  }

  /// Moves `earlier` down to `later`, and what needs its results meanwhile behind that.
  bool join(EdgeKernel &earlier, const EdgeKernel &later) {
    if (!areAlike(earlier, later))
      return false;
    EdgeExpression both = earlier.expression;
    both.add(later.expression);
    if (!both.fitsWith(earlier.roots.size() + 1))
      return false;
    Operation *root = later.roots[0];
    DenseSet<Operation *> moving(earlier.roots.begin(), earlier.roots.end());
    auto needsMoving = [&](Operation *op) {
      return op
          ->walk([&](Operation *inner) {
            return llvm::any_of(inner->getOperands(),
                                [&](Value x) { return moving.contains(x.getDefiningOp()); })
                       ? WalkResult::interrupt()
                       : WalkResult::advance();
          })
          .wasInterrupted();
    };
    SmallVector<Operation *> waiting;
    int distance = 0;
    for (Operation *op = earlier.roots.back()->getNextNode(); op != root; op = op->getNextNode()) {
      if (!op || ++distance > kFarthest)
        return false;
      if (!needsMoving(op))
        continue;
      if (planned_.contains(op) || !values_.cannotFail(op))
        return false;
      moving.insert(op);
      waiting.push_back(op);
    }
    if (llvm::any_of(root->getOpOperands(), [&](OpOperand &operand) {
          return moving.contains(operand.get().getDefiningOp()) &&
                 !(values_.writerOf(root) && &operand == &dataOf(root));
        }))
      return false;
    for (Operation *op : earlier.roots)
      op->moveBefore(root);
    for (Operation *op : llvm::reverse(waiting))
      op->moveAfter(root);
    earlier.roots.push_back(root);
    earlier.expression = std::move(both);
    return true;
  }

  EdgeValues values_;
  EdgePlans plans_;
  DenseMap<Value, SmallVector<std::pair<Extents, PlacesOp>, 2>> places_;
  std::deque<EdgeKernel> kernels_;
  DenseSet<Operation *> planned_, isLate_;
};

/// Moves each reduction that reads a stored tensor of edges up as far as it can go. In a backward
/// pass it comes last, and would keep that tensor alive beside the gradients on the edges.
void reduceEarly(func::FuncOp function) {
  EdgeValues values(function);
  for (Operation *root : values.roots()) {
    EdgeExpression expression = values.expressionOf(root);
    if (values.isWritten(root) || values.writerOf(root) ||
        llvm::none_of(expression.stored, [&](Value stored) {
          return values.isTemporary(stored, values.valueOf(root));
        }))
      continue;
    SmallVector<Operation *> moving = {root};
    DenseSet<Value> needed(llvm::from_range, root->getOperands());
    Operation *place = root->getPrevNode();
    for (int distance = 0; place && distance < kFarthest && values.cannotFail(place); ++distance) {
      if (llvm::any_of(place->getResults(),
                       [&](Value result) { return needed.contains(result); })) {
        if (!expression.ops.contains(place) && !isTrivial(place))
          break;
        moving.push_back(place);
        needed.insert_range(place->getOperands());
      }
      place = place->getPrevNode();
    }
    if (place)
      for (Operation *op : moving)
        op->moveAfter(place);
  }
}

bool hasEdges(func::FuncOp function) {
  bool found = false;
  forEachOp(function, [&](Operation *op) {
    found = found || isa<GroupOp, RowsOp, PlacesOp, ReadAtOp, ReduceAtOp>(op);
  });
  return found;
}

} // namespace

void fuseEdges(func::FuncOp function, ValueRange late, bool remarks) {
  planGathers(function);
  if (!hasEdges(function))
    return;
  if (recomputeTapedEdges(function))
    simplify(function);
  shareStrictPlans(function);
  gatherInGroupedProducts(function);
  reduceEarly(function);
  EdgeFuser fuser(function, late);
  if (remarks)
    fuser.explain();
  fuser.run();
  eraseDeadCode(function);
}

} // namespace sparse_mlir::compiler::plan
