#include "ForwardPass.h"

namespace sparse_mlir::compiler {

void ForwardPass::forward(ArrayRef<Operation *> ops) {
  for (Operation *op : ops) {
    location = op->getLoc();
    if (isControlFlow(op)) {
      forwardControlFlow(op);
    } else if (llvm::any_of(op->getResults(), [&](Value result) { return wants(result); }) &&
               llvm::any_of(op->getOperands(), [&](Value x) { return tangents_.contains(x); })) {
      setInsertionPointAfter(op);
      if (isa<TapePushOp, TapePopOp>(op))
        forwardTape(op);
      else
        push(op);
    }
  }
}

void ForwardPass::forwardTape(Operation *op) {
  auto differentiable = [](ValueRange values) {
    return llvm::filter_to_vector(values, [](Value x) { return isDifferentiable(x.getType()); });
  };
  SmallVector<Value> results = differentiable(op->getResults());
  auto operands = llvm::map_to_vector(differentiable(op->getOperands()),
                                      [&](Value x) { return tangentOrZeros(x); });
  auto types = llvm::map_to_vector(results, [&](Value x) { return tangentType(x); });
  Operation *same = build(op->getName().getStringRef(), types, operands);
  for (auto [result, tangent] : llvm::zip(results, same->getResults()))
    setTangent(result, tangent);
}

/// Each channel that matters gets a second one for its tangents.
void ForwardPass::forwardControlFlow(Operation *op) {
  auto channels = llvm::filter_to_vector(
      channelsOf(op), [&](const Channel &channel) { return wants(channel.targets[0]); });
  if (channels.empty())
    return;
  auto types = llvm::to_vector(op->getResultTypes());
  SmallVector<Value> initials;
  SmallVector<unsigned> results;
  SmallVector<std::pair<Operation *, unsigned>> yielded;
  setInsertionPoint(op);
  for (const Channel &channel : channels) {
    for (OpOperand *source : channel.sources)
      if (source->getOwner() == op)
        initials.push_back(tangentOrZeros(source->get()));
      else
        yielded.emplace_back(source->getOwner(), source->getOperandNumber());
    for (Value target : channel.targets)
      if (auto result = dyn_cast<OpResult>(target)) {
        results.push_back(result.getResultNumber());
        types.push_back(tangentType(result));
      } else {
        setTangent(target, target.getParentBlock()->addArgument(tangentType(target), location));
      }
  }
  op->insertOperands(op->getNumOperands(), initials);
  for (Region &region : op->getRegions())
    if (!region.empty())
      forward(opsOf(region.front()));
  for (auto [end, index] : yielded) {
    setInsertionPoint(end);
    end->insertOperands(end->getNumOperands(), tangentOrZeros(end->getOperand(index)));
  }
  Operation *wider = widen(op, types);
  for (auto [result, tangent] : llvm::zip(results, wider->getResults().take_back(results.size())))
    setTangent(wider->getResult(result), tangent);
}

} // namespace sparse_mlir::compiler
