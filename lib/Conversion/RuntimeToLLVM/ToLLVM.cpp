#include "RuntimeCalls.h"
#include "sparse-mlir/Support/Error.h"
#include "sparse-mlir/Dialect/Plan/IR/GraphBuilder.h"
#include "sparse-mlir/Dialect/Sparse/Transforms/Shard.h"

#include "mlir/Dialect/ControlFlow/IR/ControlFlow.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"

namespace sparse_mlir::compiler {

#define GEN_PASS_DEF_SPARSETORUNTIME
#include "sparse-mlir/Dialect/Passes.h.inc"

namespace {

/// Keeps the user's names apart from the runtime's and the C library's.
std::string symbolOf(StringRef function) { return ("graph." + function).str(); }

/// The call for an op. It depends on types, so all are found before any type changes.
struct PendingCall {
  Operation *op;
  int32_t site;
};

void requireLowerable(Operation *op) {
  if (isa<GradOp, VjpOp, StopGradientOp>(op))
    fail("must be expanded by --sparse-autodiff first");
  if (op->hasTrait<Elementwise>() && !isa<AddOp, DivideOp>(op))
    fail("must be put in a region by --sparse-fuse first");
}

SmallVector<Value> lowerOp(RuntimeCalls &calls, const PendingCall &pending) {
  Operation *op = pending.op;
  if (auto extract = dyn_cast<tensor::ExtractOp>(op))
    return {calls.unbox(op->getOperand(0), extract.getIndices(), extract.getType())};
  if (auto box = dyn_cast<BoxOp>(op))
    return {
        calls.box(op->getOperands(), RankedTensorType::get(toIntegers(box.getShape()),
                                                           elementOf(op->getResultTypes()[0])))};
  if (isa<CacheHasOp>(op))
    return {calls.cacheHas(op->getOperand(0))};
  if (isa<CacheGetOp>(op))
    return llvm::map_to_vector(op->getResults(), [&](OpResult result) {
      return calls.cacheGet(op->getOperand(0), static_cast<int32_t>(result.getResultNumber()));
    });
  if (auto require = dyn_cast<RequireOp>(op))
    calls.require(op->getOperand(0), require.getMessage());
  else if (isa<RetainOp>(op))
    calls.retain(op->getOperand(0));
  else if (isa<ReleaseOp>(op))
    calls.release(op->getOperand(0));
  else
    return calls.invoke(ProgramBuilder::calleeOf(op), pending.site, op->getOperands(),
                        op->getNumResults());
  return {};
}

/// Every object becomes a pointer, and the function takes the run as its first argument.
LogicalResult lowerFunction(func::FuncOp function, ProgramBuilder &program) {
  SmallVector<PendingCall> pending;
  Operation *current = function;
  try {
    forEachOp(function, [&](Operation *op) {
      requireLowerable(current = op);
      if (isa<tensor::ExtractOp, BoxOp, RetainOp, ReleaseOp, RequireOp, CacheHasOp, CacheGetOp>(op))
        pending.push_back({op, 0});
      else if (isa<SparseDialect>(op->getDialect()))
        pending.push_back({op, program.addSite(op)});
    });
  } catch (const Error &error) {
    return current->emitOpError(error.what());
  }

  Type pointer = LLVM::LLVMPointerType::get(function.getContext());
  auto retype = [&](ValueRange values) {
    for (Value value : values)
      if (isObject(value.getType()))
        value.setType(pointer);
  };
  function.front().insertArgument(0U, pointer, function.getLoc());
  retype(function.getArguments());
  forEachOp(function, [&](Operation *op) {
    if (isa<SparseDialect>(op->getDialect()))
      return;
    retype(op->getResults());
    for (Region &region : op->getRegions())
      retype(region.getArguments());
    if (auto call = dyn_cast<func::CallOp>(op)) {
      call.setCallee(symbolOf(call.getCallee()));
      call->insertOperands(0, function.getArgument(0));
    }
  });

  RuntimeCalls calls(function, program);
  for (const PendingCall &call : pending) {
    calls.setInsertionPoint(call.op);
    calls.setLoc(call.op->getLoc());
    call.op->replaceAllUsesWith(lowerOp(calls, call));
    call.op->erase();
  }
  guardControlFlow(function, calls);
  function.setType(calls.getFunctionType(function.front().getArgumentTypes(),
                                         function.front().back().getOperandTypes()));
  function.setPrivate();
  function.removeArgAttrsAttr();
  function.removeResAttrsAttr();
  function->removeAttr(kSplit);
  return success();
}

/// A `runtime::EntryPoint` for `function`, whose type was `original`.
void addEntryPoint(func::FuncOp function, FunctionType original, StringRef symbol,
                   ProgramBuilder &program) {
  OpBuilder builder(function);
  Type pointer = LLVM::LLVMPointerType::get(function.getContext());
  auto entry = func::FuncOp::create(builder, function.getLoc(), symbol,
                                    builder.getFunctionType({pointer, pointer}, {}));
  Value slots = entry.addEntryBlock()->getArgument(1);
  RuntimeCalls calls(entry, program);
  unsigned next = 0;
  SmallVector<Value> arguments = {calls.run()};
  for (Type type : original.getInputs()) {
    Value object = LLVM::LoadOp::create(calls, pointer, calls.slot(slots, next++));
    arguments.push_back(isObject(type) ? object : calls.unbox(object, {}, type));
    if (!isObject(type))
      calls.release(object);
  }
  for (Value result : func::CallOp::create(calls, function, arguments).getResults()) {
    if (result.getType() != pointer)
      result = calls.box(result, RankedTensorType::get({}, result.getType()));
    LLVM::StoreOp::create(calls, result, calls.slot(slots, next++));
  }
  func::ReturnOp::create(calls);
}

struct ToRuntimePass : impl::SparseToRuntimeBase<ToRuntimePass> {
  using Base::Base;

  void getDependentDialects(DialectRegistry &registry) const override {
    Base::getDependentDialects(registry);
    registry.insert<cf::ControlFlowDialect>();
  }

  void runOnOperation() override {
    if (failed(lower(getOperation())))
      signalPassFailure();
  }

  LogicalResult lower(ModuleOp module) {
    if (device != "cpu" && device != "cuda")
      return emitError(module.getLoc(), "unknown device '") << device << "'; expected cpu or cuda";
    for (Operation &op : module.getOps())
      if (!isa<func::FuncOp>(op) || !op.hasAttr(kSplit))
        return op.emitOpError(
            "cannot be lowered: a graph holds only functions, split by --sparse-split");
    rememberMarks(module);
    ProgramBuilder program(&getContext(), device);
    auto functions = llvm::to_vector(module.getOps<func::FuncOp>());
    for (func::FuncOp function : functions) {
      std::string entry = function.isPublic() ? ("entry." + function.getName()).str() : "";
      FunctionType original = function.getFunctionType();
      if (function.isPublic())
        program.addEntry(function, entry);
      function.setName(symbolOf(function.getName()));
      if (failed(lowerFunction(function, program)))
        return failure();
      if (!entry.empty())
        addEntryPoint(function, original, entry, program);
    }
    DictionaryAttr description = program.finish();
    if (description)
      module->setAttr(kProgram, description);
    return success(description != nullptr && succeeded(lowerToBranches(module)));
  }
};

} // namespace
} // namespace sparse_mlir::compiler
