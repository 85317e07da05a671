#include "RuntimeCalls.h"
#include "sparse-mlir/Dialect/Plan/IR/GraphBuilder.h"

#include "llvm/ADT/TypeSwitch.h"

namespace sparse_mlir::compiler {
namespace {

/// Keeps the user's names apart from the runtime's and the C library's.
std::string symbolOf(StringRef function) { return ("graph." + function).str(); }

bool isRuntimeOp(Operation *op) { return isa_and_nonnull<rt::RuntimeDialect>(op->getDialect()); }

/// `site` is that of a `runtime.call`.
SmallVector<Value> lowerOp(RuntimeCalls &calls, Operation *op, int32_t site) {
  ValueRange operands = op->getOperands();
  SmallVector<Value> results;
  TypeSwitch<Operation *>(op)
      .Case([&](rt::CallOp call) {
        results = calls.invoke(call.getFunction(), site, operands, op->getNumResults());
      })
      .Case([&](rt::RetainOp) { calls.retain(operands[0]); })
      .Case([&](rt::ReleaseOp) { calls.release(operands[0]); })
      .Case([&](rt::RequireOp check) { calls.require(operands[0], check.getMessage()); })
      .Case([&](rt::CacheHasOp) { results = {calls.cacheHas(operands[0])}; })
      .Case([&](rt::CacheGetOp) {
        for (int32_t index = 0; std::cmp_less(index, op->getNumResults()); ++index)
          results.push_back(calls.cacheGet(operands[0], index));
      })
      .Case([&](rt::BoxOp box) {
        results = {calls.box(operands, box.getType().clone(toIntegers(box.getShape())))};
      })
      .Case([&](rt::UnboxOp unbox) {
        results = {calls.unbox(operands[0], operands.drop_front(), unbox.getType())};
      });
  return results;
}

/// Every object becomes a pointer, and the function takes the run as its first argument.
void lowerFunction(func::FuncOp function, ProgramBuilder &program) {
  // A site depends on types, so all are made before any type changes.
  SmallVector<std::pair<Operation *, int32_t>> pending;
  forEachOp(function, [&](Operation *op) {
    if (isRuntimeOp(op))
      pending.emplace_back(op, isa<rt::CallOp>(op) ? program.addSite(cast<rt::CallOp>(op)) : 0);
  });

  Type pointer = LLVM::LLVMPointerType::get(function.getContext());
  auto retype = [&](ValueRange values) {
    for (Value value : values)
      if (isObject(value.getType()))
        value.setType(pointer);
  };
  function.front().insertArgument(0U, pointer, function.getLoc());
  retype(function.getArguments());
  forEachOp(function, [&](Operation *op) {
    if (isRuntimeOp(op))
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
  for (auto [op, site] : pending) {
    calls.setInsertionPoint(op);
    calls.setLoc(op->getLoc());
    op->replaceAllUsesWith(lowerOp(calls, op, site));
    op->erase();
  }
  guardControlFlow(function, calls);
  function.setType(calls.getFunctionType(function.front().getArgumentTypes(),
                                         function.front().back().getOperandTypes()));
  function.setPrivate();
  function.removeArgAttrsAttr();
  function.removeResAttrsAttr();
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

LogicalResult requireRuntimeDialect(ModuleOp module) {
  if (!module->hasAttr(rt::kDevice))
    return emitError(module.getLoc(), "the graph must be lowered by --sparse-to-runtime first");
  WalkResult found = module.walk([&](Operation *op) -> WalkResult {
    bool isLeft = isa_and_nonnull<SparseDialect, PlanDialect>(op->getDialect());
    if (isLeft || (op->getParentOp() == module) != isa<func::FuncOp, rt::KernelOp>(op))
      return op->emitOpError("has no place in a graph that --sparse-to-runtime has lowered");
    return WalkResult::advance();
  });
  return failure(found.wasInterrupted());
}

} // namespace

LogicalResult convertToLLVM(ModuleOp module) {
  if (failed(requireRuntimeDialect(module)))
    return failure();
  ProgramBuilder program(module.getContext());
  for (auto kernel : llvm::make_early_inc_range(module.getOps<rt::KernelOp>())) {
    program.addKernel(kernel);
    kernel.erase();
  }
  for (func::FuncOp function : llvm::to_vector(module.getOps<func::FuncOp>())) {
    if (function.isExternal())
      return function.emitOpError("has no body");
    std::string entry = function.isPublic() ? ("entry." + function.getName()).str() : "";
    FunctionType original = function.getFunctionType();
    if (function.isPublic())
      program.addEntry(function, entry);
    function.setName(symbolOf(function.getName()));
    lowerFunction(function, program);
    if (!entry.empty())
      addEntryPoint(function, original, entry, program);
  }
  module->setAttr(kProgram, program.finish(module->removeAttr(rt::kDevice)));
  return lowerUpstreamOps(module);
}

} // namespace sparse_mlir::compiler
