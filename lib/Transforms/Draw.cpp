#include "sparse-mlir/Transforms/Passes.h"

namespace sparse_mlir::compiler {

#define GEN_PASS_DEF_SPARSEDRAW
#include "sparse-mlir/Dialect/Passes.h.inc"

namespace {

struct DrawPass : impl::SparseDrawBase<DrawPass> {
  using Base::Base;

  void runOnOperation() override {}
};

} // namespace
} // namespace sparse_mlir::compiler
