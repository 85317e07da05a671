#include "sparse-mlir/Dialect/Utils/Channels.h"

#include "mlir/Dialect/SCF/IR/SCF.h"

namespace sparse_mlir::compiler {
namespace {

OpOperand *yielded(Region &region, unsigned index) {
  return &region.front().getTerminator()->getOpOperand(index);
}

/// A `while` has the channels into its first region, then those out of its condition.
unsigned channelCount(Operation *op) {
  return op->getNumResults() + (isa<scf::WhileOp>(op) ? op->getNumOperands() : 0);
}

Channel channelAt(Operation *op, unsigned index) {
  if (auto loop = dyn_cast<scf::ForOp>(op))
    return {{&loop.getInitArgsMutable()[index], yielded(loop.getRegion(), index)},
            {loop.getRegionIterArg(index), loop.getResult(index)}};
  Region &first = op->getRegion(0);
  Region &second = op->getRegion(1);
  if (isa<scf::IfOp>(op))
    return {{yielded(first, index), yielded(second, index)}, {op->getResult(index)}};
  if (index < op->getNumOperands())
    return {{&op->getOpOperand(index), yielded(second, index)}, {first.getArgument(index)}};
  index -= op->getNumOperands();
  return {{yielded(first, index + 1)}, {second.getArgument(index), op->getResult(index)}};
}

} // namespace

bool isLoop(Operation *op) { return isa<scf::ForOp, scf::WhileOp>(op); }
bool isControlFlow(Operation *op) { return isLoop(op) || isa<scf::IfOp>(op); }

SmallVector<Channel> channelsOf(Operation *op) {
  SmallVector<Channel> channels;
  for (unsigned index = 0; index < channelCount(op); ++index)
    channels.push_back(channelAt(op, index));
  return channels;
}

std::optional<Channel> channelInto(Value target) {
  Operation *op = ownerOf(target);
  if (!isControlFlow(op))
    return std::nullopt;
  unsigned outward = channelCount(op) - op->getNumResults();
  if (auto result = dyn_cast<OpResult>(target))
    return channelAt(op, outward + result.getResultNumber());
  unsigned number = cast<BlockArgument>(target).getArgNumber();
  if (isa<scf::ForOp>(op))
    return number == 0 ? std::nullopt : std::optional(channelAt(op, number - 1));
  return channelAt(op, target.getParentRegion() == &op->getRegion(0) ? number : outward + number);
}

Operation *ownerOf(Value value) {
  Operation *op = value.getDefiningOp();
  return op ? op : value.getParentBlock()->getParentOp();
}

Operation *withResultTypes(Operation *op, TypeRange types) {
  OperationState state(op->getLoc(), op->getName(), op->getOperands(), types,
                       op->getAttrDictionary().getValue());
  for (Region &region : op->getRegions())
    state.addRegion()->takeBody(region);
  return OpBuilder(op).create(state);
}

} // namespace sparse_mlir::compiler
