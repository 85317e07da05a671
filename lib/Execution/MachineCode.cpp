#include "MachineCode.h"

#include "sparse-mlir/CodeGen/Names.h"
#include "sparse-mlir/Support/Environment.h"
#include "sparse-mlir/Support/Error.h"

#include "mlir/Target/LLVMIR/Export.h"
#include "llvm/ADT/SCCIterator.h"
#include "llvm/Analysis/CallGraph.h"
#include "llvm/AsmParser/Parser.h"
#include "llvm/ExecutionEngine/Orc/CompileUtils.h"
#include "llvm/IR/Verifier.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Support/TargetSelect.h"
#include "llvm/Target/TargetMachine.h"

namespace sparse_mlir::compiler {

namespace orc = llvm::orc;

void require(llvm::Error error) {
  if (error)
    fail("cannot compile the graph: ", llvm::toString(std::move(error)));
}

orc::JITTargetMachineBuilder describeHost() {
  [[maybe_unused]] static const bool initialized =
      llvm::InitializeNativeTarget() || llvm::InitializeNativeTargetAsmPrinter();
  orc::JITTargetMachineBuilder host = require(orc::JITTargetMachineBuilder::detectHost());
  host.setRelocationModel(llvm::Reloc::PIC_).setCodeModel(llvm::CodeModel::Small);
  std::string_view limit = environment("SPARSE_CPU_ISA");
  if (host.getTargetTriple().isX86() && (limit == "avx2" || limit == "portable"))
    host.getFeatures().AddFeature(limit == "avx2" ? "avx512f" : "sse3", false);
  return host;
}

std::unique_ptr<llvm::Module> translateGraph(ModuleOp graph, llvm::LLVMContext &context) {
  std::unique_ptr<llvm::Module> module = translateModuleToLLVMIR(graph, context);
  if (!module)
    fail("the lowered graph holds ops outside the LLVM dialect");
  return module;
}

bool optimizeOnlyRecursion(llvm::Module &graph) {
  llvm::CallGraph calls(graph);
  llvm::DenseSet<llvm::Function *> recursive;
  for (auto component = llvm::scc_begin(&calls); !component.isAtEnd(); ++component)
    if (component.hasCycle())
      for (llvm::CallGraphNode *node : *component)
        recursive.insert(node->getFunction());
  for (llvm::Function &function : graph)
    if (!function.isDeclaration() && !recursive.contains(&function)) {
      function.addFnAttr(llvm::Attribute::OptimizeNone);
      function.addFnAttr(llvm::Attribute::NoInline);
    }
  return !recursive.empty();
}

std::unique_ptr<llvm::Module> parseKernel(const std::string &ir, const std::string &symbol,
                                          const llvm::TargetMachine &machine,
                                          llvm::LLVMContext &context) {
  llvm::SMDiagnostic diagnostic;
  std::unique_ptr<llvm::Module> module = llvm::parseAssemblyString(ir, diagnostic, context);
  if (!module || !module->getFunction(kKernelName))
    fail("a kernel of the lowered graph is damaged; lower it again");
  module->getFunction(kKernelName)->setName(symbol);
  defineVectorMath(*module, machine);
  return module;
}

std::unique_ptr<llvm::MemoryBuffer> emitObject(llvm::Module &module, llvm::TargetMachine &machine) {
  module.setTargetTriple(machine.getTargetTriple());
  module.setDataLayout(machine.createDataLayout());
  if (llvm::verifyModule(module))
    fail("the lowered graph is damaged; lower it again");
  return require(orc::SimpleCompiler(machine)(module));
}

} // namespace sparse_mlir::compiler
