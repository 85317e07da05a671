#include "sparse-mlir/Autodiff/Autodiff.h"

#include "Autodiff/Rules/Attention.h"
#include "Derivatives.h"
#include "sparse-mlir/Conversion/SparseToPlan.h"
#include "sparse-mlir/Dialect/Plan/IR/GraphBuilder.h"
#include "sparse-mlir/Dialect/Plan/Transforms/StaticSizes.h"
#include "sparse-mlir/Dialect/Sparse/Transforms/Transforms.h"

namespace sparse_mlir::compiler {
namespace {

using sparse::kCustomVjp;

SmallVector<Operation *> derivativesIn(func::FuncOp function) {
  SmallVector<Operation *> derivatives;
  forEachOp(function, [&](Operation *op) {
    if (sparse::isDerivative(op))
      derivatives.push_back(op);
  });
  return derivatives;
}

/// A function that only calls `callee`, and so has its custom rule.
OwningOpRef<func::FuncOp> callerOf(func::FuncOp callee) {
  auto caller = func::FuncOp::create(callee.getLoc(), callee.getName(), callee.getFunctionType());
  auto builder = OpBuilder::atBlockEnd(caller.addEntryBlock());
  auto call = func::CallOp::create(builder, callee.getLoc(), callee, caller.getArguments());
  func::ReturnOp::create(builder, callee.getLoc(), call.getResults());
  return caller;
}

/// Whether some gradient of a tensor is declared sparse.
bool hasSparseGradients(ModuleOp module) {
  auto visit = [](Operation *op) {
    if (isa<sparse::GradOp, sparse::VjpOp>(op)) {
      SmallVector<int64_t> wrt = differentiatedArguments(op);
      for (auto [argument, gradient] : llvm::zip(wrt, op->getResults().take_back(wrt.size())))
        if (isDense(op->getOperand(argument).getType()) && isSparse(gradient.getType()))
          return WalkResult::interrupt();
    }
    return WalkResult::advance();
  };
  return module.walk(visit).wasInterrupted();
}

class Expander {
public:
  Expander(ModuleOp module, Preparation preparation)
      : symbols_(module), recursive_(sparse::findRecursiveFunctions(symbols_)),
        preparation_(preparation), hasSparseGradients_(hasSparseGradients(module)),
        hasCustomRules_(
            llvm::any_of(module.getOps(), [](Operation &op) { return op.hasAttr(kCustomVjp); })) {}

  /// Leaves `function` split, and free of derivatives.
  LogicalResult expand(func::FuncOp function) {
    if (!isFinished_.try_emplace(function, false).second)
      return success();
    sparse::inlineCalls(function, symbols_, recursive_);
    if (failed(convertToPlan(function)) || failed(expandAllIn(function)))
      return failure();
    isFinished_[function] = true;
    return success();
  }

  /// Once nothing is left to differentiate, a function with a custom rule is like any other.
  LogicalResult dropCustomRules(ModuleOp module) {
    if (!hasCustomRules_)
      return success();
    for (Operation &function : module.getOps())
      function.removeAttr(kCustomVjp);
    return success(llvm::all_of(module.getOps<func::FuncOp>(),
                                [&](func::FuncOp function) { return succeeded(tidy(function)); }));
  }

private:
  LogicalResult tidy(func::FuncOp function) {
    if (hasCustomRules_)
      sparse::inlineCalls(function, symbols_, recursive_);
    return splitAgain(function);
  }

  LogicalResult expandAllIn(func::FuncOp function) {
    // Custom rules come in as further calls and derivatives.
    for (SmallVector<Operation *> ops; !(ops = derivativesIn(function)).empty();)
      if (llvm::any_of(ops, [&](Operation *op) { return failed(expand(op)); }) ||
          failed(tidy(function)))
        return failure();
    return success();
  }

  /// Expands a function that the derivative `op` needs.
  LogicalResult expandFor(Operation *op, func::FuncOp function) {
    if (failed(expand(function)))
      return failure();
    if (!isFinished_[function])
      return op->emitOpError("differentiates a function that leads back to it");
    return success();
  }

  LogicalResult expandRulesFor(Operation *op, func::FuncOp function) {
    auto visit = [&](func::CallOp call) -> WalkResult {
      auto rule = symbols_.lookup(call.getCallee())->getAttrOfType<FlatSymbolRefAttr>(kCustomVjp);
      return rule ? expandFor(op, symbols_.lookup<func::FuncOp>(rule.getAttr())) : success();
    };
    return failure(hasCustomRules_ && function.walk(visit).wasInterrupted());
  }

  LogicalResult expand(Operation *op) {
    auto callee =
        symbols_.lookup<func::FuncOp>(op->getAttrOfType<FlatSymbolRefAttr>("callee").getAttr());
    if (failed(expandFor(op, callee)))
      return failure();
    OwningOpRef<func::FuncOp> copy =
        callee->hasAttr(kCustomVjp) ? callerOf(callee) : OwningOpRef<func::FuncOp>(callee.clone());
    if ((callee->hasAttr(kCustomVjp) && failed(convertToPlan(*copy))) ||
        failed(expandRulesFor(op, *copy)))
      return failure();
    // Its function does not run, but for prints and the like, and so must not fail.
    if (op->use_empty())
      forEachOp(*copy, [](Operation *inner) {
        if (inner->hasTrait<Assertion>())
          inner->erase();
      });
    if (preparation_.avoidDense)
      avoidDense(*copy);
    if (preparation_.foldPatterns)
      foldPatterns(*copy);
    if (preparation_.fuseAttention)
      fuseAttention(*copy);
    if (preparation_.reorder)
      reorder(*copy, hasSparseGradients_);
    unfuseAttentionGradients(*copy);
    auto finish = [&](func::FuncOp made) {
      return failure(failed(tidy(made)) || failed(expandAllIn(made)));
    };
    auto differentiate = isa<sparse::JvpOp>(op) ? addTangents : appendBackwardPass;
    if (failed(isa<sparse::JacobianOp>(op) ? appendJacobian(*copy, op, symbols_, finish)
                                           : differentiate(*copy, op, symbols_)))
      return failure();
    OpBuilder builder(op);
    op->replaceAllUsesWith(cloneBody(builder, copy->front(), op->getOperands()));
    op->erase();
    return success();
  }

  SymbolTable symbols_;
  DenseSet<Operation *> recursive_;
  Preparation preparation_;
  bool hasSparseGradients_;
  bool hasCustomRules_;
  DenseMap<Operation *, bool> isFinished_;
};

} // namespace

void eraseGradientMarks(Operation *root) {
  root->walk([](Operation *op) {
    if (!isa<StopGradientOp, SurrogateOp, KnownRootOp>(op))
      return;
    op->getResult(0).replaceAllUsesWith(op->getOperand(0));
    op->erase();
  });
}

LogicalResult differentiate(ModuleOp module, Preparation preparation) {
  sparse::removeUnusedFunctions(module);
  Expander expander(module, preparation);
  for (auto function : module.getOps<func::FuncOp>())
    if (failed(expander.expand(function)))
      return failure();
  if (failed(expander.dropCustomRules(module)))
    return failure();
  sparse::removeUnusedFunctions(module);
  eraseGradientMarks(module);
  llvm::for_each(module.getOps<func::FuncOp>(), writeStaticSizes);
  return success();
}

} // namespace sparse_mlir::compiler
