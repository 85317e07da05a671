// The passes for a run on several ranks, and for one that can resume.
#pragma once

#include "sparse-mlir/Dialect/Sparse/Transforms/Transforms.h"

namespace sparse_mlir::compiler::sparse {

/// On an argument that is split by rows.
constexpr llvm::StringLiteral kShard = "sparse.shard";
/// On a module after `--sparse-shard`. For each public function it has `{type, arguments,
/// results}`: the type that the user wrote, and the positions of what is split. With the flag
/// `values`, it uses `values` or `with_values` of a split value.
constexpr llvm::StringLiteral kSharding = "sparse.sharding";
/// On a module whose functions may have lost their marks: the public ones that had any.
constexpr llvm::StringLiteral kMarked = "sparse.marked";
/// On a module after `--sparse-checkpoint`.
constexpr llvm::StringLiteral kCheckpoints = "sparse.checkpoints";

LogicalResult shard(ModuleOp module);
LogicalResult addCheckpoints(ModuleOp module);

/// Gives `replacement` the name of the public `function`, which stays for those that call it.
void replaceEntry(func::FuncOp function, func::FuncOp replacement, SymbolTable &symbols);
/// Fails on an argument or a result that has an attribute of ours other than a valid `kShard`.
LogicalResult checkMarks(func::FuncOp function);
/// Whether the public `function` has a `kShard`, or had one before `rememberMarks`.
bool hasMarks(ModuleOp module, StringRef function);
void rememberMarks(ModuleOp module);
void attachShardRules(MLIRContext &context);

} // namespace sparse_mlir::compiler::sparse
