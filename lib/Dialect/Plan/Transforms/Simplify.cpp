#include "sparse-mlir/Dialect/Plan/Transforms/SizeChecks.h"
#include "sparse-mlir/Dialect/Plan/Transforms/Transforms.h"

#include "llvm/ADT/TypeSwitch.h"

namespace sparse_mlir::compiler::plan {

namespace {

/// Finds a simpler value for the result of an op. It erases nothing.
class Folder {
public:
  explicit Folder(Operation *op, SizeAnalysis &sizes) : builder_(op), sizes_(sizes) {}

  Value fold(Operation *op) {
    return TypeSwitch<Operation *, Value>(op)
        .Case<RefineOp, PatternOp, ValuesOp, TransposeOp, GemmOp, MultiplyOp, CheckFitsOp>(
            [&](auto op) { return fold(op); })
        .Case<ReshapeOp, BroadcastOp, ReduceToOp, CheckShapeOp>(
            [&](auto) { return foldResize(op); })
        .Case<ConjOp, RealOp, CastOp>([&](auto) {
          bool isIdentity = op->getOperand(0).getType() == op->getResultTypes()[0] &&
                            (isa<CastOp>(op) || !isComplex(describe(op->getOperand(0)).dtype));
          return isIdentity ? op->getOperand(0) : Value();
        })
        .Default(Value());
  }

private:
  /// The earliest value of the same type that is known to have the sizes.
  Value fold(RefineOp op) {
    Value found;
    for (Value input = op.getInput();;) {
      if (input.getType() == op.getType() && sizes_.of(input) == sizes_.of(op.getResult()))
        found = input;
      auto earlier = input.getDefiningOp<RefineOp>();
      if (!earlier)
        return found;
      input = earlier.getInput();
    }
  }

  Value fold(PatternOp op) {
    auto made = op.getInput().getDefiningOp<WithValuesOp>();
    return made ? made.getPattern() : Value();
  }

  Value fold(ValuesOp op) {
    auto made = op.getInput().getDefiningOp<WithValuesOp>();
    return made ? made.getValues() : Value();
  }

  /// Every gradient starts as a product with 1.
  Value fold(MultiplyOp op) {
    for (unsigned side : {0U, 1U})
      if (auto factor = op->getOperand(side).getDefiningOp<ConstantOp>();
          factor && rankOf(factor) == 0)
        if (auto real = dyn_cast<DenseFPElementsAttr>(factor.getValue());
            real && real.getSplatValue<APFloat>().isExactlyValue(1))
          return op->getOperand(1 - side);
    return {};
  }

  Value fold(CheckFitsOp op) {
    for (auto [dense, sparse] : llvm::zip(sizes_.of(op.getInput()), sizes_.of(op.getPattern())))
      if (!dense.is(1) && !(dense == sparse))
        return {};
    return op.getInput();
  }

  Value foldResize(Operation *op) {
    Value input = op->getOperand(0);
    if (sizes_.of(input) == sizes_.of(op->getResult(0)))
      return input;
    auto earlier = input.getDefiningOp<ReshapeOp>();
    // A reshape that may fail has to stay. Dimensions of 1 in front change nothing for a broadcast.
    if (earlier && isProved(earlier, sizes_) &&
        (isa<ReshapeOp>(op) || (isa<BroadcastOp>(op) && rankOf(earlier->getOperand(0)) == 0))) {
      op->setOperand(0, earlier->getOperand(0));
      return foldResize(op);
    }
    return {};
  }

  Value fold(TransposeOp op) {
    auto earlier = op.getInput().getDefiningOp<TransposeOp>();
    if (!earlier)
      return {};
    SmallVector<int64_t> first = toIntegers(earlier.getPermutationAttr());
    SmallVector<int64_t> both = toIntegers(op.getPermutationAttr());
    for (int64_t &axis : both)
      axis = first[axis];
    return builder_.transpose(earlier.getInput(), both);
  }

  Value fold(GemmOp op) {
    for (OpOperand &operand : op->getOpOperands().take_front(2)) {
      auto transpose = operand.get().getDefiningOp<TransposeOp>();
      if (!transpose ||
          toIntegers(transpose.getPermutationAttr()) != swappingLast(rankOf(transpose)))
        continue;
      operand.set(transpose.getInput());
      if (operand.getOperandNumber() == 0)
        op.setTransposeLhs(!op.getTransposeLhs());
      else
        op.setTransposeRhs(!op.getTransposeRhs());
    }
    return {};
  }

  GraphBuilder builder_;
  SizeAnalysis &sizes_;
};

/// Rebuilds sizes from where they first arise. Then reading a value's shape neither keeps it from
/// being fused away, nor keeps a plan inside the loop that computes it.
void resolveSizes(Operation *op, SizeAnalysis &sizes) {
  int length = 1;
  if (auto made = dyn_cast<MakeShapeOp>(op))
    length = static_cast<int>(made.getSizes().size());
  else if (isa<ShapeOp>(op))
    length = rankOf(op->getOperand(0));
  Value result = op->getResult(0);
  Extents extents = sizes.contents(result, length);
  auto isOwn = [&](const Extent &extent) {
    return extent.atoms.size() == 1 && extent.atoms[0].value == op->getOperand(0);
  };
  auto isResult = [&](const Extent &extent) {
    return extent.atoms.size() == 1 && extent.atoms[0].value == result;
  };
  if (isa<MakeShapeOp>(op) ? llvm::any_of(extents, isResult)
                           : !extents.empty() && llvm::all_of(extents, isOwn))
    return;
  GraphBuilder builder(op);
  result.replaceAllUsesWith(SizeAnalysis::materialize(builder, extents, rankOf(result)));
}

/// A value that every source of a channel is, but for the channel's own targets, need not be
/// carried.
void forwardUnchanged(Operation *op) {
  for (const Channel &channel : channelsOf(op)) {
    Value first = channel.sources[0]->get();
    if (!isDefinedIn(first, op) && llvm::all_of(channel.sources, [&](OpOperand *source) {
          return source->get() == first || llvm::is_contained(channel.targets, source->get());
        }))
      for (Value target : channel.targets)
        target.replaceAllUsesWith(first);
  }
}

void foldOps(func::FuncOp function) {
  SizeAnalysis sizes;
  forEachOp(function, [&](Operation *op) {
    if (isControlFlow(op))
      forwardUnchanged(op);
    // In order, so that no query has to recurse far.
    for (Value result : op->getResults())
      if (isDense(result.getType()) || isPattern(result.getType()) ||
          (isSparse(result.getType()) && !isControlFlow(op)))
        sizes.of(result);
    if (auto check = dyn_cast<CheckSizesOp>(op); check && isProved(check, sizes))
      check.erase();
    else if (isa<ShapeOp, NnzOp, MakeShapeOp>(op))
      resolveSizes(op, sizes);
    else if (Value simpler = Folder(op, sizes).fold(op))
      op->getResult(0).replaceAllUsesWith(simpler);
  });
}

} // namespace

void simplify(func::FuncOp function) {
  // Sharing equal ops makes more sizes equal, and folding makes more ops equal.
  for (int round = 0; round < 2; ++round) {
    foldOps(function);
    eraseDeadCode(function);
    shareEqualOps(function);
  }
}

} // namespace sparse_mlir::compiler::plan
