#include "PatternAnalysis.h"
#include "sparse-mlir/Dialect/Plan/Transforms/Transforms.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/IR/Dominance.h"

namespace sparse_mlir::compiler::plan {

namespace {

class PatternFolder {
public:
  void run(func::FuncOp function) {
    forEachOp(function, [&](Operation *op) {
      for (Region &region : op->getRegions())
        for (Value argument : region.getArguments())
          share(argument, op);
      for (Value result : op->getResults())
        share(result, op);
      foldKernel(op);
    });
  }

private:
  /// Replaces a pattern by an equal one that is already there.
  void share(Value pattern, Operation *at) {
    if (!isPattern(pattern.getType()) || pattern.getType() != eraseSizes(pattern.getType()))
      return;
    SmallVector<Value> &equals = byForm_[forms_.of(pattern)];
    // A check stays for what it tells of the sizes.
    if (at->hasTrait<ChecksOperand>())
      return;
    // Ops come in order, so a region that has been left is never entered again.
    llvm::erase_if(equals, [&](Value earlier) {
      return !at->isAncestor(ownerOf(earlier)) && !dominance_.properlyDominates(earlier, at) &&
             !ownerOf(earlier)->isAncestor(at);
    });
    for (Value earlier : equals)
      if (dominance_.properlyDominates(earlier, at))
        return pattern.replaceAllUsesWith(earlier);
    equals.push_back(pattern);
  }

  bool isIdentity(Value plan) {
    auto align = plan.getDefiningOp<AlignOp>();
    return align && forms_.of(align.getFrom()) == forms_.of(align.getTo());
  }

  void foldKernel(Operation *op) {
    GraphBuilder builder(op);
    if (auto realign = dyn_cast<RealignOp>(op)) {
      if (Value values = foldRealign(realign))
        realign.replaceAllUsesWith(values);
    } else if (auto merge = dyn_cast<MergeAddOp>(op)) {
      if (isIdentity(merge.getLhsPlan()) && isIdentity(merge.getRhsPlan()))
        merge.replaceAllUsesWith(builder.map(merge.getSubtract() ? SubtractOp::getOperationName()
                                                                 : AddOp::getOperationName(),
                                             {merge.getLhs(), merge.getRhs()}));
    } else if (auto split = dyn_cast<MergeSplitOp>(op)) {
      for (OpResult result : split->getResults())
        if (isIdentity(split->getOperand(result.getResultNumber())))
          result.replaceAllUsesWith(split.getValues());
    } else if (auto permute = dyn_cast<GroupSumOp>(op); permute && undoesTranspose(permute)) {
      permute.replaceAllUsesWith(permute.getValues().getDefiningOp<GroupSumOp>().getValues());
    } else if (permute && undoesRenumbering(permute)) {
      permute.replaceAllUsesWith(permute.getValues().getDefiningOp<GroupSpreadOp>().getValues());
    }
  }

  Value foldRealign(RealignOp op) {
    if (isIdentity(op.getPlan()))
      return op.getValues();
    // Out to a larger pattern and back again.
    auto earlier = op.getValues().getDefiningOp<RealignOp>();
    auto back = op.getPlan().getDefiningOp<AlignOp>();
    auto out = earlier ? earlier.getPlan().getDefiningOp<AlignOp>() : AlignOp();
    if (!back || !out)
      return {};
    PatternForm start = forms_.of(out->getOperand(earlier.getReverse() ? 1 : 0));
    PatternForm middle = forms_.of(out->getOperand(earlier.getReverse() ? 0 : 1));
    bool returns = start == forms_.of(back->getOperand(op.getReverse() ? 0 : 1));
    return returns && PatternAnalysis::isInside(start, middle) ? earlier.getValues() : Value();
  }

  bool undoesTranspose(GroupSumOp op) {
    auto earlier = op.getValues().getDefiningOp<GroupSumOp>();
    if (!earlier || earlier.getBase() || op.getBase())
      return false;
    auto first = earlier.getPlan().getDefiningOp<TransposePatternOp>();
    auto second = op.getPlan().getDefiningOp<TransposePatternOp>();
    return first && second && forms_.of(second.getPattern()) == forms_.of(first.getResult()) &&
           forms_.of(second.getResult()) == forms_.of(first.getPattern());
  }

  /// A rank's entries go back to the user's order after an op, and to that of places for the next.
  static bool undoesRenumbering(GroupSumOp op) {
    auto earlier = op.getValues().getDefiningOp<GroupSpreadOp>();
    return earlier && !op.getBase() && earlier.getPlan() == op.getPlan() &&
           op.getPlan().getDefiningOp<ShardRenumberOp>();
  }

  PatternAnalysis forms_;
  DominanceInfo dominance_;
  std::map<PatternForm, SmallVector<Value>> byForm_;
};

/// Whether `pattern` comes from the patterns that `loop` carries and from outside it, by unions
/// and intersections alone. Carried patterns of that kind stop changing, most after one iteration.
bool settles(Value pattern, Operation *loop) {
  SetVector<Value> sources;
  sources.insert(pattern);
  for (size_t next = 0; next < sources.size(); ++next) {
    Operation *op = ownerOf(sources[next]);
    if (op == loop || !isDefinedIn(sources[next], loop))
      continue;
    if (!isa<UnionOp, IntersectOp>(op) && !op->hasTrait<ChecksOperand>())
      return false;
    for (Value operand : op->getOperands())
      if (isPattern(operand.getType()))
        sources.insert(operand);
  }
  return true;
}

bool carriesSettlingPattern(Operation *loop) {
  return llvm::any_of(channelsOf(loop), [&](const Channel &channel) {
    return isPattern(channel.targets[0].getType()) && channel.sources.size() == 2 &&
           settles(channel.sources[1]->get(), loop);
  });
}

/// Runs the first iteration in front of the loop, under the condition that there is one.
void peel(Operation *op) {
  OpBuilder builder(op);
  Location at = op->getLoc();
  auto counted = dyn_cast<scf::ForOp>(op);
  SmallVector<Value> first;
  if (counted) {
    first = {arith::CmpIOp::create(builder, at,
                                   counted.getUnsignedCmp() ? arith::CmpIPredicate::ult
                                                            : arith::CmpIPredicate::slt,
                                   counted.getLowerBound(), counted.getUpperBound())};
    llvm::append_range(first, counted.getInitArgs());
  } else {
    first = cloneBody(builder, op->getRegion(0).front(), op->getOperands());
  }
  auto branch = scf::IfOp::create(builder, at, op->getResultTypes(), first[0], true, true);
  op->replaceAllUsesWith(branch);
  builder.setInsertionPointToEnd(branch.elseBlock());
  scf::YieldOp::create(builder, at, ArrayRef(first).drop_front());

  builder.setInsertionPointToEnd(branch.thenBlock());
  first.erase(first.begin());
  if (counted) {
    Value start = counted.getLowerBound();
    first.insert(first.begin(), start);
    Value room = arith::SubIOp::create(builder, at, counted.getUpperBound(), start);
    counted.setLowerBound(arith::AddIOp::create(
        builder, at, start, arith::MinUIOp::create(builder, at, counted.getStep(), room)));
  }
  SmallVector<Value> carried = cloneBody(builder, op->getRegions().back().front(), first);
  op->setOperands(op->getNumOperands() - carried.size(), carried.size(), carried);
  op->moveBefore(scf::YieldOp::create(builder, at, op->getResults()));
}

} // namespace

void foldPatternsAndPeel(func::FuncOp function) {
  foldPatterns(function);
  // Peeling doubles a body, so it stops at the loops around a peeled one.
  SmallVector<Operation *> settling;
  function.walk([&](Operation *op) {
    if (isLoop(op) && carriesSettlingPattern(op) &&
        (settling.empty() || !op->isAncestor(settling.back())))
      settling.push_back(op);
  });
  llvm::for_each(settling, peel);
  if (!settling.empty())
    foldPatterns(function);
}

void foldPatterns(func::FuncOp function) {
  PatternFolder().run(function);
  simplify(function);
}

} // namespace sparse_mlir::compiler::plan
