#include "RuntimeCalls.h"

#include "mlir/Conversion/ArithToLLVM/ArithToLLVM.h"
#include "mlir/Conversion/ControlFlowToLLVM/ControlFlowToLLVM.h"
#include "mlir/Conversion/FuncToLLVM/ConvertFuncToLLVM.h"
#include "mlir/Conversion/LLVMCommon/ConversionTarget.h"
#include "mlir/Conversion/LLVMCommon/TypeConverter.h"
#include "mlir/Conversion/SCFToControlFlow/SCFToControlFlow.h"
#include "mlir/Dialect/Arith/Transforms/Passes.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Rewrite/FrozenRewritePatternSet.h"
#include "mlir/Rewrite/PatternApplicator.h"

namespace sparse_mlir::compiler {

namespace {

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

} // namespace

LogicalResult lowerUpstreamOps(ModuleOp module) {
  if (failed(lowerToBranches(module)))
    return failure();
  // One conversion in place of MLIR's three passes, each of which would visit all our calls.
  LLVMTypeConverter types(module.getContext());
  RewritePatternSet patterns(module.getContext());
  SymbolTableCollection symbols;
  arith::populateCeilFloorDivExpandOpsPatterns(patterns);
  arith::populateArithToLLVMConversionPatterns(types, patterns);
  cf::populateControlFlowToLLVMConversionPatterns(types, patterns);
  populateFuncToLLVMConversionPatterns(types, patterns, &symbols);
  LLVMConversionTarget target(*module.getContext());
  if (failed(applyPartialConversion(module, target, std::move(patterns))))
    return failure();
  SmallVector<UnrealizedConversionCastOp> casts;
  module.walk([&](UnrealizedConversionCastOp cast) { casts.push_back(cast); });
  reconcileUnrealizedCasts(casts);
  return success();
}

} // namespace sparse_mlir::compiler
