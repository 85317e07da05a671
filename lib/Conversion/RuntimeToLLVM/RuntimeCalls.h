// Builds the calls of `Runtime/Core/Abi.h` inside one function, whose first argument is the run.
#pragma once

#include "ProgramBuilder.h"

#include "mlir/Dialect/LLVMIR/LLVMDialect.h"

namespace sparse_mlir::compiler {

class RuntimeCalls : public ImplicitLocOpBuilder {
public:
  RuntimeCalls(func::FuncOp function, ProgramBuilder &program);

  Type pointerType() { return LLVM::LLVMPointerType::get(context); }
  Value run() { return function_.getArgument(0); }

  /// A runtime op; gives its results.
  SmallVector<Value> invoke(StringRef name, int32_t site, ValueRange operands, unsigned results);
  void retain(Value object) { call("retain", {}, object); }
  void release(Value object) { call("release", {}, object); }
  Value box(ValueRange elements, RankedTensorType type);
  Value unbox(Value tensor, ValueRange position, Type element);
  void require(Value condition, StringRef message);
  Value proceed() { return isSet(call("proceed", getI32Type(), run())); }
  Value cacheHas(Value cache) { return isSet(call("cache_has", getI32Type(), cache)); }
  Value cacheGet(Value cache, int32_t index) {
    return call("cache_get", pointerType(), {cache, integer(index)});
  }
  Value enter();
  void leave() { call("leave", {}, run()); }

  /// Word `index` of the array at `base`.
  Value slot(Value base, unsigned index);

private:
  Value call(StringRef name, Type result, ValueRange operands);
  Value integer(int32_t value);
  Value isSet(Value flag);
  /// Stack memory of at least `words` words. All calls share it.
  Value scratch(int64_t words);

  func::FuncOp function_;
  ProgramBuilder &program_;
  LLVM::ConstantOp scratchWords_;
  Value scratch_;
};

/// Makes the loops and calls in `function` end after a failure, and its arithmetic fail instead of
/// trapping.
void guardControlFlow(func::FuncOp function, RuntimeCalls &calls);

/// Lowers the ops of MLIR's own dialects: the guarded loops, branches, functions and scalars.
LogicalResult lowerUpstreamOps(ModuleOp module);

} // namespace sparse_mlir::compiler
