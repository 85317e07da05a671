// The steps from a lowered graph to an object file, shared by the JIT and `sparse-compile`.
#pragma once

#include "mlir/IR/BuiltinOps.h"
#include "llvm/ExecutionEngine/Orc/JITTargetMachineBuilder.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/MemoryBuffer.h"

namespace sparse_mlir::compiler {

void require(llvm::Error error);

template <class T>
T require(llvm::Expected<T> value) {
  require(value.takeError());
  return std::move(*value);
}

/// This processor, or what `SPARSE_CPU_ISA` leaves of it.
llvm::orc::JITTargetMachineBuilder describeHost();

std::unique_ptr<llvm::Module> translateGraph(mlir::ModuleOp graph, llvm::LLVMContext &context);
/// A graph's code only passes pointers from call to call, so optimising it would gain no time. But
/// then each value has a place of its own on the stack, which a recursive function cannot afford.
/// Marks all other functions not to be optimised, and gives whether there is a recursive one.
bool optimizeOnlyRecursion(llvm::Module &graph);
/// Its one function is called `symbol`, and computes with the vectors of `machine`.
std::unique_ptr<llvm::Module> parseKernel(const std::string &ir, const std::string &symbol,
                                          const llvm::TargetMachine &machine,
                                          llvm::LLVMContext &context);
std::unique_ptr<llvm::MemoryBuffer> emitObject(llvm::Module &module, llvm::TargetMachine &machine);

/// Defines the `kVectorMathPrefix` functions that `module` declares, by calls of SLEEF.
void defineVectorMath(llvm::Module &module, const llvm::TargetMachine &machine);

} // namespace sparse_mlir::compiler
