#include "sparse-mlir/Transforms/Passes.h"

namespace sparse_mlir::compiler {

#define GEN_PASS_DEF_SPARSEFUSEATTENTION
#include "sparse-mlir/Dialect/Passes.h.inc"

namespace {

struct FuseAttentionPass : impl::SparseFuseAttentionBase<FuseAttentionPass> {
  using Base::Base;

  void runOnOperation() override {}
};

} // namespace
} // namespace sparse_mlir::compiler
