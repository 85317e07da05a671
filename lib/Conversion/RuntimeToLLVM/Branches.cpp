#include "RuntimeCalls.h"

#include "mlir/Conversion/SCFToControlFlow/SCFToControlFlow.h"
#include "mlir/Rewrite/FrozenRewritePatternSet.h"
#include "mlir/Rewrite/PatternApplicator.h"

namespace sparse_mlir::compiler {

LogicalResult lowerToBranches(ModuleOp module) {
  RewritePatternSet patterns(module.getContext());
  populateSCFToControlFlowConversionPatterns(patterns);
  FrozenRewritePatternSet frozen(std::move(patterns));
  PatternApplicator applicator(frozen);
  applicator.applyDefaultCostModel();
  SmallVector<Operation *> ops;
  module.walk([&](Operation *op) {
    if (isa<scf::IfOp, scf::WhileOp>(op))
      ops.push_back(op);
  });
  // Each op moves all that follows it to a new block. MLIR's own pass starts at the front, and so
  // takes quadratic time.
  PatternRewriter rewriter(module.getContext());
  return success(llvm::all_of(llvm::reverse(ops), [&](Operation *op) {
    rewriter.setInsertionPoint(op);
    return succeeded(applicator.matchAndRewrite(op, rewriter));
  }));
}

} // namespace sparse_mlir::compiler
