// Moves work off the edges: to the rows of a table before they are gathered, or to the sums of
// edges afterwards. What is left between a gather and a reduction can then be fused.
#include "Rewrites.h"

#include "llvm/ADT/TypeSwitch.h"

namespace sparse_mlir::compiler::plan {
namespace {

/// Offers each op to `rewrite`, in order, so that it sees what has become of its operands.
void sweep(func::FuncOp function, bool keepsArgumentGathers,
           function_ref<void(Edges &, Operation *)> rewrite) {
  SmallVector<Operation *> ops;
  forEachOp(function, [&](Operation *op) {
    if (op->getNumResults() == 1 && isDense(op->getResultTypes()[0]))
      ops.push_back(op);
  });
  Edges edges(function, keepsArgumentGathers);
  for (Operation *op : ops) {
    if (!op->use_empty())
      rewrite(edges, op);
    // Asked in order, no question about a value recurses far.
    edges.isComputed(op->getResult(0));
  }
  if (edges.hasChanged())
    simplify(function);
}

void moveToNodes(Edges &edges, Operation *op) {
  if (isMovableMap(op) || isa<BroadcastOp>(op))
    return mapBeforeRearranging(edges, op);
  TypeSwitch<Operation *>(op)
      .Case<GemmOp, GroupedGemmOp>([&](auto product) { multiplyBeforeGathers(edges, product); })
      .Case<ReshapeOp, ReadRangeOp>([&](auto) { rearrangeBeforeGathers(edges, op); })
      .Case<GroupSumOp, GroupExtremeOp, ReduceAtOp>(
          [&](auto) { reduceBeforeRearranging(edges, op); });
}

} // namespace

void reorder(func::FuncOp function, bool keepsArgumentGathers) {
  bool hasEdges = false;
  forEachOp(function,
            [&](Operation *op) { hasEdges |= isa<GatherOp, GroupOp, ReadAtOp, ReduceAtOp>(op); });
  if (!hasEdges)
    return;
  sweep(function, keepsArgumentGathers, moveToNodes);
  // This needs to know who reads a product, so what the first sweep has replaced must be gone.
  sweep(function, keepsArgumentGathers, [](Edges &edges, Operation *op) {
    if (isa<GroupSumOp, ReduceAtOp>(op))
      sumBeforeMultiplying(edges, op);
  });
}

} // namespace sparse_mlir::compiler::plan
