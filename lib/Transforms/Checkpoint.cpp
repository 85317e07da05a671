// Makes each outermost loop of a public function save what it carries, and start from what was
// saved.
#include "sparse-mlir/Dialect/ShardOps.h"
#include "sparse-mlir/Transforms/Channels.h"
#include "sparse-mlir/Transforms/GraphBuilder.h"
#include "sparse-mlir/Transforms/Shard.h"

#include "mlir/Dialect/Arith/IR/Arith.h"

namespace sparse_mlir::compiler {
namespace {

SmallVector<Value> boxed(GraphBuilder &builder, ValueRange values) {
  return llvm::map_to_vector(
      values, [&](Value value) { return isShaped(value.getType()) ? value : builder.box(value); });
}

void addCheckpoints(Operation *loop, int64_t number) {
  GraphBuilder builder(loop);
  builder.location = NameLoc::get(loop->getName().getIdentifier(), loop->getLoc());
  NamedAttribute name = builder.integer("loop", number);
  auto counted = dyn_cast<scf::ForOp>(loop);

  // The state of a counted loop starts with its counter.
  SmallVector<OpOperand *> starts;
  for (OpOperand &operand : loop->getOpOperands())
    if (!counted || operand.getOperandNumber() == 0 ||
        operand.getOperandNumber() >= counted.getNumControlOperands())
      starts.push_back(&operand);
  SmallVector<Value> initial =
      boxed(builder, llvm::map_to_vector(starts, [](OpOperand *start) { return start->get(); }));
  Operation *restore =
      builder.build<CheckpointRestoreOp>(ValueRange(initial).getTypes(), initial, name);
  for (auto [start, restored] : llvm::zip(starts, restore->getResults())) {
    Type type = start->get().getType();
    start->set(isShaped(type) ? restored : builder.unbox(restored, type));
  }

  Operation *yield = loop->getRegions().back().front().getTerminator();
  builder.setInsertionPoint(yield);
  SmallVector<Value> next;
  if (counted)
    next.push_back(arith::AddIOp::create(builder, builder.location, counted.getInductionVar(),
                                         counted.getStep()));
  llvm::append_range(next, yield->getOperands());
  builder.build<CheckpointSaveOp>({}, boxed(builder, next), name);
}

struct CheckpointPass : PassWrapper<CheckpointPass, OperationPass<ModuleOp>> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(CheckpointPass)

  StringRef getArgument() const override { return "sparse-checkpoint"; }
  StringRef getDescription() const override {
    return "Let each outermost loop save its carried values, and resume from them";
  }
  void getDependentDialects(DialectRegistry &registry) const override {
    registry.insert<SparseDialect>();
  }

  void runOnOperation() override {
    int64_t count = 0;
    for (auto function : getOperation().getOps<func::FuncOp>())
      if (function.isPublic())
        function.walk<WalkOrder::PreOrder>([&](Operation *op) {
          if (!isLoop(op))
            return WalkResult::advance();
          addCheckpoints(op, count++);
          return WalkResult::skip();
        });
    if (count == 0) {
      emitError(getOperation().getLoc(), "there is no loop to save checkpoints of");
      signalPassFailure();
    }
  }
};

} // namespace

std::unique_ptr<Pass> createSparseCheckpoint() { return std::make_unique<CheckpointPass>(); }

} // namespace sparse_mlir::compiler
