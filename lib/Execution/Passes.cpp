// Makes a pass of each of the compiler's steps. The lower layers have only functions.
#include "Passes.h"

#include "sparse-mlir/Autodiff/Autodiff.h"
#include "sparse-mlir/Conversion/RuntimeToLLVM.h"
#include "sparse-mlir/Conversion/SparseToPlan.h"
#include "sparse-mlir/Conversion/UpstreamToSparse.h"
#include "sparse-mlir/Dialect/Plan/Transforms/StaticSizes.h"
#include "sparse-mlir/Dialect/Runtime/Transforms/PlanMemory.h"
#include "sparse-mlir/Dialect/Sparse/Transforms/Shard.h"
#include "sparse-mlir/Execution/Draw.h"

namespace sparse_mlir::compiler {

#define GEN_PASS_DEF_SPARSEIMPORT
#define GEN_PASS_DEF_SPARSEINLINE
#define GEN_PASS_DEF_SPARSEDECOMPOSE
#define GEN_PASS_DEF_SPARSECHECKPOINT
#define GEN_PASS_DEF_SPARSESHARD
#define GEN_PASS_DEF_SPARSESPLIT
#define GEN_PASS_DEF_SPARSESIMPLIFY
#define GEN_PASS_DEF_SPARSEFOLDPATTERNS
#define GEN_PASS_DEF_SPARSEAVOIDDENSE
#define GEN_PASS_DEF_SPARSEFUSEATTENTION
#define GEN_PASS_DEF_SPARSEREORDER
#define GEN_PASS_DEF_SPARSEAUTODIFF
#define GEN_PASS_DEF_SPARSEFUSEEDGES
#define GEN_PASS_DEF_SPARSEHALVES
#define GEN_PASS_DEF_SPARSEHOIST
#define GEN_PASS_DEF_SPARSEREADINPLACE
#define GEN_PASS_DEF_SPARSEFUSEEPILOGUES
#define GEN_PASS_DEF_SPARSERECOMPUTE
#define GEN_PASS_DEF_SPARSEFUSE
#define GEN_PASS_DEF_SPARSEPLANMEMORY
#define GEN_PASS_DEF_SPARSETORUNTIME
#define GEN_PASS_DEF_SPARSETOLLVM
#define GEN_PASS_DEF_SPARSEDRAW
#include "sparse-mlir/Dialect/Passes.h.inc"

namespace {

/// A pass on `plan` can also run alone, on a function that has not come so far yet.
LogicalResult onPlan(func::FuncOp function, function_ref<void(func::FuncOp)> work) {
  if (failed(convertToPlan(function)))
    return failure();
  work(function);
  writeStaticSizes(function);
  return success();
}

/// `step` is an expression over the pass's options and `root`, the op that it runs on.
#define SPARSE_PASS(Name, step)                                                                    \
  struct Name##Pass : impl::Sparse##Name##Base<Name##Pass> {                                       \
    using Base::Base;                                                                              \
    void runOnOperation() override {                                                               \
      if (auto root = getOperation(); failed(step))                                                \
        signalPassFailure();                                                                       \
    }                                                                                              \
  }

SPARSE_PASS(Import, importUpstream(root));
SPARSE_PASS(Inline, sparse::inlineIntoEntries(root));
SPARSE_PASS(Decompose, sparse::decompose(root));
SPARSE_PASS(Checkpoint, sparse::addCheckpoints(root));
SPARSE_PASS(Shard, sparse::shard(root));
SPARSE_PASS(Split, onPlan(root, [](func::FuncOp) {}));
SPARSE_PASS(Autodiff, differentiate(root, {avoidDense, foldPatterns, fuseAttention, reorder}));
SPARSE_PASS(Simplify, onPlan(root, simplify));
SPARSE_PASS(AvoidDense, onPlan(root, avoidDense));
SPARSE_PASS(FoldPatterns, onPlan(root, foldPatternsAndPeel));
SPARSE_PASS(FuseAttention, onPlan(root, fuseAttention));
SPARSE_PASS(Reorder, onPlan(root, [](func::FuncOp function) { reorder(function, false); }));
SPARSE_PASS(ReadInPlace, onPlan(root, readInPlace));
SPARSE_PASS(FuseEpilogues, onPlan(root, fuseEpilogues));
SPARSE_PASS(FuseEdges, onPlan(root, [&](func::FuncOp function) {
              fuseEdges(function, cotangentsOfHalves(function), remarks);
            }));
SPARSE_PASS(Halves, cutIntoHalves(root));
SPARSE_PASS(Recompute, onPlan(root, recompute));
SPARSE_PASS(Fuse, onPlan(root, [&](func::FuncOp function) { fuse(function, chains); }));
SPARSE_PASS(Hoist, onPlan(root, [&](func::FuncOp function) { hoist(function, remarks); }));
SPARSE_PASS(PlanMemory,
            onPlan(root, [&](func::FuncOp function) { rt::planMemory(function, reuse); }));
SPARSE_PASS(ToRuntime, convertToRuntime(root, device, reuse, precision));
SPARSE_PASS(ToLLVM, convertToLLVM(root));
SPARSE_PASS(Draw, draw(root, file));

} // namespace
} // namespace sparse_mlir::compiler
