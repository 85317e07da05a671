// The ops of a rank are in split form as they are written. These are their sizes.
#include "sparse-mlir/Dialect/ShardOps.h"
#include "sparse-mlir/Dialect/Sparse/Transforms/Shard.h"
#include "sparse-mlir/Dialect/Plan/Transforms/SizeAnalysis.h"

namespace sparse_mlir::compiler {

void addShardRules() {
  SizeAnalysis::addRule<ShardCheckOp, ShardVaryOp, ShardSumOp, ShardReceiveOp>(
      [](SizeAnalysis &sizes, auto op, unsigned) { return sizes.of(op.getInput()); });
  SizeAnalysis::addRule<ShardSendOp>([](SizeAnalysis &sizes, ShardSendOp op, unsigned) {
    return Extents{Extent{kAnySize}} + slice(sizes.of(op.getInput()), 1);
  });
  SizeAnalysis::addRule<ShardIterateOp>(
      [](SizeAnalysis &sizes, ShardIterateOp op, unsigned) { return sizes.of(op.getRhs()); });
  SizeAnalysis::addRule<ShardColumnsOp>([](SizeAnalysis &sizes, ShardColumnsOp op, unsigned index) {
    return index == 0 ? Extents() : Extents{sizes.of(op.getPattern())[0], Extent{kAnySize}};
  });
}

} // namespace sparse_mlir::compiler
