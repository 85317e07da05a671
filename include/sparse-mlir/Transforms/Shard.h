// The passes for a run on several ranks, and for one that can resume.
#pragma once

#include "sparse-mlir/Transforms/Passes.h"

namespace sparse_mlir::compiler {

/// On an argument that is split by rows.
constexpr llvm::StringLiteral kShard = "sparse.shard";
/// On a module after `--sparse-shard`. For each public function it has `{type, arguments,
/// results}`: the type that the user wrote, and the positions of what is split.
constexpr llvm::StringLiteral kSharding = "sparse.sharding";

std::unique_ptr<Pass> createSparseShard();
std::unique_ptr<Pass> createSparseCheckpoint();

/// Fails on an argument or a result that has an attribute of ours other than a valid `kShard`.
LogicalResult checkMarks(func::FuncOp function);
void addShardRules();
void attachShardRules(MLIRContext &context);

} // namespace sparse_mlir::compiler
