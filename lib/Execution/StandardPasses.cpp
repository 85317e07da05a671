#include "StandardPasses.h"

#include "sparse-mlir/Dialect/Plan/IR/Ops.h"
#include "sparse-mlir/Dialect/Sparse/IR/Ops.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Transforms/InliningUtils.h"
#include "mlir/Transforms/Passes.h"

namespace sparse_mlir::compiler {
namespace {

struct AlwaysInlined : DialectInlinerInterface {
  explicit AlwaysInlined(Dialect *dialect) : DialectInlinerInterface(dialect) {}

  bool isLegalToInline(Operation *, Region *, bool, IRMapping &) const override { return true; }
  bool isLegalToInline(Region *, Region *, bool, IRMapping &) const override { return true; }
};

/// In place of MLIR's own for `func`, which would lose a custom gradient with its call.
struct FunctionInlining : AlwaysInlined {
  using AlwaysInlined::AlwaysInlined;
  using AlwaysInlined::isLegalToInline;
  using DialectInlinerInterface::handleTerminator;

  bool isLegalToInline(Operation *call, Operation *callable, bool) const override {
    return callable->getRegion(0).hasOneBlock() && !callable->hasAttr(sparse::kCustomVjp) &&
           !callable->hasAttr("no_inline") && !call->hasAttr("no_inline");
  }
  void handleTerminator(Operation *op, ValueRange valuesToReplace) const override {
    for (auto [result, returned] : llvm::zip(valuesToReplace, op->getOperands()))
      result.replaceAllUsesWith(returned);
  }
};

} // namespace

// --remove-dead-values is left out: it drops the unused arguments of a custom gradient.
void registerStandardPasses() {
  registerCanonicalizer();
  registerCSE();
  registerControlFlowSink();
  registerInliner();
  registerLoopInvariantCodeMotion();
  registerPrintIRPass();
  registerPrintOpStats();
  registerSCCP();
  registerStripDebugInfo();
  registerSymbolDCE();
  registerSymbolPrivatize();
}

void registerInlining(DialectRegistry &registry) {
  registry.addExtension(
      +[](MLIRContext *, SparseDialect *ops) { ops->addInterfaces<AlwaysInlined>(); });
  registry.addExtension(
      +[](MLIRContext *, PlanDialect *ops) { ops->addInterfaces<AlwaysInlined>(); });
  registry.addExtension(
      +[](MLIRContext *, func::FuncDialect *ops) { ops->addInterfaces<FunctionInlining>(); });
}

} // namespace sparse_mlir::compiler
