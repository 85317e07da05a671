#include "Invariance.h"

#include "sparse-mlir/Dialect/Utils/Channels.h"

#include "mlir/Dialect/SCF/IR/SCF.h"

namespace sparse_mlir::compiler::plan {

Invariance::Invariance(Operation *function) {
  SmallVector<Operation *> around;
  for (Block &block : function->getRegion(0))
    visit(block, around);
}

bool Invariance::isRepeatable(Operation *op) {
  return !op->hasTrait<OpTrait::IsTerminator>() && !isControlFlow(op) &&
         (isMemoryEffectFree(op) || isa<CheckSizesOp>(op));
}

void Invariance::visit(Block &block, SmallVector<Operation *> &around) {
  for (Value argument : block.getArguments())
    depths_[argument] = around.size();
  for (Operation &op : block) {
    size_t depth = isRepeatable(&op) ? 0 : around.size();
    for (Value operand : op.getOperands())
      depth = std::max(depth, depths_.lookup(operand));
    if (depth < around.size())
      loops_[&op] = around[depth];
    for (Value result : op.getResults())
      depths_[result] = depth;
    if (!isControlFlow(&op))
      continue;
    if (isLoop(&op))
      around.push_back(&op);
    for (Region &region : op.getRegions())
      for (Block &inner : region)
        visit(inner, around);
    if (isLoop(&op))
      around.pop_back();
    // A branch stays where it is, but may give the same each time.
    if (auto branch = dyn_cast<scf::IfOp>(op))
      for (const Channel &channel : channelsOf(branch)) {
        depth = depths_.lookup(branch.getCondition());
        for (OpOperand *source : channel.sources)
          depth = std::max(depth, depths_.lookup(source->get()));
        depths_[channel.targets[0]] = depth;
      }
  }
}

} // namespace sparse_mlir::compiler::plan
