#include "Activity.h"

#include "sparse-mlir/Dialect/Plan/IR/GraphBuilder.h"
#include "sparse-mlir/Dialect/Utils/Channels.h"

#include "llvm/ADT/SetOperations.h"

namespace sparse_mlir::compiler {
namespace {

using Edges = DenseMap<Value, SmallVector<Value, 2>>;

DenseSet<Value> reachable(const Edges &edges, ValueRange roots) {
  DenseSet<Value> reached(roots.begin(), roots.end());
  for (SmallVector<Value> pending(roots); !pending.empty();)
    for (Value next : edges.lookup(pending.pop_back_val()))
      if (reached.insert(next).second)
        pending.push_back(next);
  return reached;
}

} // namespace

DenseSet<Value> findActiveValues(Operation *function, ValueRange inputs, ValueRange outputs) {
  Edges forward, backward;
  auto connect = [&](Value from, ValueRange targets) {
    for (Value to : targets)
      if (isDifferentiable(from.getType()) && isDifferentiable(to.getType())) {
        forward[from].push_back(to);
        backward[to].push_back(from);
      }
  };
  forEachOp(function, [&](Operation *op) {
    if (isControlFlow(op)) {
      for (const Channel &channel : channelsOf(op)) {
        for (OpOperand *source : channel.sources)
          connect(source->get(), channel.targets);
        // The backward pass carries one cotangent for the whole channel.
        for (Value target : channel.targets)
          connect(target, channel.targets);
      }
    } else if (!isa<StopGradientOp>(op)) {
      for (Value operand : op->getOperands())
        connect(operand, op->getResults());
    }
  });
  DenseSet<Value> active = reachable(forward, inputs);
  llvm::set_intersect(active, reachable(backward, outputs));
  return active;
}

} // namespace sparse_mlir::compiler
