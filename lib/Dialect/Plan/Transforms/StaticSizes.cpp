#include "sparse-mlir/Dialect/Plan/Transforms/StaticSizes.h"

#include "sparse-mlir/Dialect/Plan/Transforms/SizeAnalysis.h"

#include "llvm/ADT/EquivalenceClasses.h"

namespace sparse_mlir::compiler::plan {
namespace {

constexpr llvm::StringLiteral kOpenSizes = "plan.open_sizes";

bool areLeftOpen(func::FuncOp function) {
  return function->getParentOp() && function->getParentOp()->hasAttr(kOpenSizes);
}

bool hasSizes(Value value) {
  return isPattern(value.getType()) || (isDense(value.getType()) && rankOf(value) > 0);
}

bool isBoundary(Operation *op) {
  return op->hasTrait<WholeValues>() || isa<func::FuncOp, func::CallOp, func::ReturnOp>(op);
}

bool keepsItsType(Value value) {
  return isBoundary(ownerOf(value)) || llvm::any_of(value.getUsers(), isBoundary);
}

/// The values that must have one type, because a region passes one on as another.
llvm::EquivalenceClasses<Value> findTies(func::FuncOp function) {
  llvm::EquivalenceClasses<Value> ties;
  auto tie = [&](ValueRange first, ValueRange second) {
    for (auto [a, b] : llvm::zip(first, second))
      if (hasSizes(a))
        ties.unionSets(a, b);
  };
  forEachOp(function, [&](Operation *op) {
    if (auto fused = dyn_cast<FusedOp>(op)) {
      tie(fused.getInputs(), fused.getBody().getArguments());
      tie(fused.getOutputs(), fused.getBody().front().back().getOperands());
    } else if (isControlFlow(op)) {
      for (const Channel &channel : channelsOf(op)) {
        tie(channel.targets.front(), channel.targets.back());
        for (OpOperand *source : channel.sources)
          tie(channel.targets.front(), source->get());
      }
    }
  });
  return ties;
}

/// Gives each set of tied values the type that `typeFor` finds for them.
void retype(func::FuncOp function, function_ref<Type(ArrayRef<Value>)> typeFor) {
  llvm::EquivalenceClasses<Value> ties = findTies(function);
  auto visit = [&](Value value) {
    if (!hasSizes(value) || (ties.contains(value) && ties.getLeaderValue(value) != value))
      return;
    SmallVector<Value, 4> tied = {value};
    if (ties.contains(value))
      tied = llvm::to_vector<4>(ties.members(value));
    if (Type type = typeFor(tied); type != value.getType() && llvm::none_of(tied, keepsItsType))
      for (Value member : tied)
        member.setType(type);
  };
  function.walk<WalkOrder::PreOrder>([&](Block *block) {
    llvm::for_each(block->getArguments(), visit);
    for (Operation &op : *block)
      llvm::for_each(op.getResults(), visit);
  });
}

} // namespace

void leaveSizesOpen(ModuleOp module) {
  for (auto function : module.getOps<func::FuncOp>())
    if (function->hasAttr(kSplit))
      eraseStaticSizes(function);
  module->setAttr(kOpenSizes, UnitAttr::get(module.getContext()));
}

void eraseStaticSizes(func::FuncOp function) {
  if (!areLeftOpen(function))
    retype(function, [](ArrayRef<Value> tied) { return eraseSizes(tied[0].getType()); });
}

void writeStaticSizes(func::FuncOp function) {
  if (areLeftOpen(function))
    return;
  SizeAnalysis sizes;
  sizes.analyze(function);
  retype(function, [&](ArrayRef<Value> tied) {
    Shape shape;
    for (const Extent &extent : sizes.of(tied[0]))
      shape.append(extent.atoms.empty() ? extent.constant : kAnySize);
    for (Value other : tied.drop_front())
      for (auto [axis, extent] : llvm::enumerate(sizes.of(other)))
        if (!extent.is(shape[static_cast<int>(axis)]))
          shape[static_cast<int>(axis)] = kAnySize;
    bool isOpen = llvm::count(shape, kAnySize) == shape.rank();
    return isOpen ? tied[0].getType() : reshapedType(tied[0].getType(), shape);
  });
}

} // namespace sparse_mlir::compiler::plan
