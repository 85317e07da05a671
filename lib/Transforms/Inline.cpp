#include "sparse-mlir/Transforms/GraphBuilder.h"
#include "sparse-mlir/Transforms/Shard.h"

namespace sparse_mlir::compiler {

#define GEN_PASS_DEF_SPARSEINLINE
#include "sparse-mlir/Dialect/Passes.h.inc"

namespace {

/// Calls that double at each level would otherwise grow a small graph without bound.
constexpr int64_t kMostInlinedOps = 50000;

/// The functions that `root` calls or differentiates, directly or not.
DenseSet<Operation *> reachableFrom(Operation *root, SymbolTable &symbols) {
  DenseSet<Operation *> reached;
  for (SmallVector<Operation *> pending = {root}; !pending.empty();)
    forEachOp(pending.pop_back_val(), [&](Operation *op) {
      if (auto name = op->getAttrOfType<FlatSymbolRefAttr>("callee"))
        if (Operation *callee = symbols.lookup(name.getAttr()); reached.insert(callee).second)
          pending.push_back(callee);
    });
  return reached;
}

struct InlinePass : impl::SparseInlineBase<InlinePass> {
  void runOnOperation() override {
    SymbolTable symbols(getOperation());
    for (auto function : getOperation().getOps<func::FuncOp>()) {
      if (failed(checkMarks(function)))
        return signalPassFailure();
      if (function.isPublic())
        inlineCalls(function, symbols);
    }
    removeUnusedFunctions(getOperation());
  }
};

} // namespace

void inlineCalls(func::FuncOp function, SymbolTable &symbols) {
  DenseMap<Operation *, bool> isRecursive;
  SmallVector<func::CallOp> calls;
  function.walk([&](func::CallOp call) { calls.push_back(call); });
  for (int64_t inlined = 0; !calls.empty() && inlined < kMostInlinedOps;) {
    func::CallOp call = calls.pop_back_val();
    auto callee = symbols.lookup<func::FuncOp>(call.getCallee());
    if (!isRecursive.contains(callee))
      isRecursive[callee] = reachableFrom(callee, symbols).contains(callee);
    if (isRecursive[callee] || !callee.getBody().hasOneBlock())
      continue;
    if (!callee->hasAttr(kSplit))
      function->removeAttr(kSplit);
    OpBuilder builder(call);
    Operation *previous = call->getPrevNode();
    call.replaceAllUsesWith(cloneBody(builder, callee.front(), call.getOperands()));
    for (Operation *op = call->getPrevNode(); op != previous; op = op->getPrevNode())
      op->walk([&](Operation *clone) {
        ++inlined;
        if (auto inner = dyn_cast<func::CallOp>(clone))
          calls.push_back(inner);
      });
    call.erase();
  }
}

void removeUnusedFunctions(ModuleOp module) {
  SymbolTable symbols(module);
  DenseSet<Operation *> used;
  for (auto function : module.getOps<func::FuncOp>())
    if (function.isPublic())
      used.insert_range(reachableFrom(function, symbols));
  for (auto function : llvm::make_early_inc_range(module.getOps<func::FuncOp>()))
    if (!function.isPublic() && !used.contains(function))
      function.erase();
}

} // namespace sparse_mlir::compiler
