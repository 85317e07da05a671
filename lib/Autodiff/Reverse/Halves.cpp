#include "sparse-mlir/Autodiff/Autodiff.h"

#include "Residuals.h"
#include "sparse-mlir/Conversion/SparseToPlan.h"
#include "sparse-mlir/Dialect/Plan/Transforms/StaticSizes.h"

namespace sparse_mlir::compiler {
namespace {

/// The ops of `body` that run in the forward half, which has `arguments` and gives `results`.
/// Nothing if they need any other argument.
std::optional<DenseSet<Operation *>> findForwardOps(Block &body, ValueRange arguments,
                                                    ValueRange results) {
  DenseSet<Value> needed(results.begin(), results.end());
  DenseSet<Operation *> forward;
  for (Operation &op : llvm::reverse(body.without_terminator())) {
    if (isMemoryEffectFree(&op) &&
        llvm::none_of(op.getResults(), [&](Value result) { return needed.contains(result); }))
      continue;
    forward.insert(&op);
    op.walk([&](Operation *inner) { needed.insert_range(inner->getOperands()); });
  }
  for (Value cotangent : body.getArguments().drop_front(arguments.size()))
    if (needed.contains(cotangent))
      return std::nullopt;
  // The tape need not hold a whole value for the sake of its sizes or its pattern.
  for (Operation &op : body)
    if (isa<ShapeOp, NnzOp, PatternOp>(op) && (forward.contains(op.getOperand(0).getDefiningOp()) ||
                                               llvm::is_contained(arguments, op.getOperand(0))))
      forward.insert(&op);
  return forward;
}

LogicalResult separate(func::FuncOp forward, unsigned argumentCount, unsigned resultCount) {
  Block &body = forward.front();
  Operation *end = body.getTerminator();
  auto kept = findForwardOps(body, body.getArguments().take_front(argumentCount),
                             end->getOperands().take_front(resultCount));
  if (!kept)
    return forward.emitOpError("has a forward half that needs a cotangent");

  GraphBuilder builder(forward);
  Type tapeType = TapeType::get(forward.getContext());
  auto inputs = llvm::to_vector(forward.getArgumentTypes().drop_front(argumentCount));
  inputs.push_back(tapeType);
  builder.setInsertionPointAfter(forward);
  auto backward = func::FuncOp::create(
      builder, forward.getLoc(), (forward.getName() + kBackwardSuffix).str(),
      builder.getFunctionType(inputs, forward.getResultTypes().drop_front(resultCount)));
  backward->setAttr(kSplit, builder.getUnitAttr());
  Block *rest = backward.addEntryBlock();
  for (Operation &op : llvm::make_early_inc_range(body.without_terminator()))
    if (!kept->contains(&op))
      op.moveBefore(rest, rest->end());
  builder.setInsertionPointToEnd(rest);
  func::ReturnOp::create(builder, end->getLoc(), end->getOperands().drop_front(resultCount));
  end->eraseOperands(resultCount, end->getNumOperands() - resultCount);
  for (auto [cotangent, moved] :
       llvm::zip(body.getArguments().drop_front(argumentCount), rest->getArguments()))
    Value(cotangent).replaceAllUsesWith(moved);
  body.eraseArguments(argumentCount, body.getNumArguments() - argumentCount);

  builder.setInsertionPoint(end);
  Value tape = builder.make<TapeNewOp>(tapeType, {});
  recordResiduals(builder, body, tape, *rest, rest->getArguments().back());
  end->insertOperands(resultCount, tape);
  forward.setType(builder.getFunctionType(body.getArgumentTypes(), end->getOperandTypes()));
  writeStaticSizes(forward);
  writeStaticSizes(backward);
  return success();
}

LogicalResult cut(func::FuncOp function, Attribute mark) {
  auto counts = dyn_cast<DenseI32ArrayAttr>(mark);
  if (!counts || counts.size() != 2 || counts[0] < 0 || counts[1] < 0 ||
      std::cmp_greater(counts[0], function.getNumArguments()) ||
      std::cmp_greater(counts[1], function.getNumResults()))
    return function.emitOpError("needs ")
           << kHalves << " = array<i32: ARGUMENTS, RESULTS>, with no more of either than it has";
  if (failed(convertToPlan(function)))
    return failure();
  return separate(function, counts[0], counts[1]);
}

} // namespace

ValueRange cotangentsOfHalves(func::FuncOp function) {
  auto counts = function->getAttrOfType<DenseI32ArrayAttr>(kHalves);
  if (!counts || counts.empty() || function.isExternal())
    return {};
  return function.getArguments().drop_front(
      std::min<size_t>(counts[0], function.getNumArguments()));
}

LogicalResult cutIntoHalves(ModuleOp module) {
  for (auto function : llvm::to_vector(module.getOps<func::FuncOp>()))
    if (Attribute mark = function->removeAttr(kHalves); mark && failed(cut(function, mark)))
      return failure();
  return success();
}

} // namespace sparse_mlir::compiler
