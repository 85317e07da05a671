#include "CodeGen/Map/Kernel.h"

#include "sparse-mlir/CodeGen/Names.h"
#include "sparse-mlir/Support/Environment.h"
#include "sparse-mlir/Support/Error.h"
#include "sparse-mlir/Support/Installation.h"

#include "llvm/AsmParser/Parser.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/LegacyPassManager.h"
#include "llvm/IR/Module.h"
#include "llvm/IRReader/IRReader.h"
#include "llvm/Linker/Linker.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Support/TargetSelect.h"
#include "llvm/Target/TargetMachine.h"
#include "llvm/Transforms/Utils/Cloning.h"

namespace sparse_mlir::compiler {
namespace {

std::string findLibdevice() {
  SmallVector<std::string> roots = {std::string(environment("CUDA_HOME")),
                                    std::string(environment("CUDA_PATH"))};
  // NVIDIA's Python packages, beside ours.
  roots.push_back((installedFolder().parent_path() / "nvidia" / "cu13").string());
  if (llvm::ErrorOr<std::string> nvcc = llvm::sys::findProgramByName("nvcc"))
    roots.push_back(llvm::sys::path::parent_path(llvm::sys::path::parent_path(*nvcc)).str());
  roots.append({"/usr/local/cuda", "/usr/lib/cuda"});
  for (const std::string &root : roots)
    if (std::string path = root + "/nvvm/libdevice/libdevice.10.bc";
        !root.empty() && llvm::sys::fs::exists(path))
      return path;
  fail("needs nvvm/libdevice/libdevice.10.bc of the CUDA toolkit for its math; set CUDA_HOME, or "
       "pip install sparse-mlir[cuda]");
}

bool isUnresolved(const llvm::Function &function) {
  return function.isDeclaration() && function.getName().starts_with("__nv_");
}

void linkLibdevice(llvm::Module &module) {
  std::string path = findLibdevice();
  llvm::SMDiagnostic diagnostic;
  std::unique_ptr<llvm::Module> library =
      llvm::getLazyIRFileModule(path, diagnostic, module.getContext());
  if (!library)
    fail("cannot read ", path, ": ", diagnostic.getMessage().str());
  library->setTargetTriple(module.getTargetTriple());
  library->setDataLayout(module.getDataLayout());
  // A call that stays unresolved would only fail when the driver loads the kernel.
  if (llvm::Linker::linkModules(module, std::move(library), llvm::Linker::LinkOnlyNeeded) ||
      llvm::any_of(module, isUnresolved))
    fail("cannot link its math from ", path);
  for (llvm::Function &function : module)
    if (!function.isDeclaration() && function.getName() != kKernelName)
      function.setLinkage(llvm::Function::InternalLinkage);
}

/// Only short functions, at the calls that ask for it, and not so many that compiling gets slow.
/// libdevice would have all inlined.
void inlineMarkedCalls(llvm::Function &kernel) {
  constexpr unsigned kMostInstructions = 320, kMostAdded = 12000;
  SmallVector<llvm::CallInst *> marked;
  for (llvm::Instruction &instruction : llvm::instructions(kernel))
    if (auto *call = dyn_cast<llvm::CallInst>(&instruction);
        call && call->getAttributes().hasFnAttr(llvm::Attribute::AlwaysInline) &&
        call->getCalledFunction()->getInstructionCount() <= kMostInstructions)
      marked.push_back(call);
  unsigned added = 0;
  for (llvm::CallInst *call : marked) {
    added += call->getCalledFunction()->getInstructionCount();
    if (added > kMostAdded)
      break;
    llvm::InlineFunctionInfo ignored;
    llvm::InlineFunction(*call, ignored);
  }
}

std::unique_ptr<llvm::TargetMachine> createMachine() {
  llvm::Triple triple("nvptx64-nvidia-cuda");
  static const llvm::Target *const target = [&] {
    LLVMInitializeNVPTXTargetInfo();
    LLVMInitializeNVPTXTarget();
    LLVMInitializeNVPTXTargetMC();
    LLVMInitializeNVPTXAsmPrinter();
    std::string ignored;
    return llvm::TargetRegistry::lookupTarget(triple, ignored);
  }();
  return std::unique_ptr<llvm::TargetMachine>(
      target->createTargetMachine(triple, "sm_80", "+ptx80", {}, std::nullopt));
}

} // namespace

std::string compileToPtx(const std::string &ir) {
  llvm::LLVMContext context;
  llvm::SMDiagnostic diagnostic;
  std::unique_ptr<llvm::Module> module = llvm::parseAssemblyString(ir, diagnostic, context);
  std::unique_ptr<llvm::TargetMachine> machine = createMachine();
  module->setTargetTriple(machine->getTargetTriple());
  module->setDataLayout(machine->createDataLayout());
  if (llvm::any_of(*module, isUnresolved))
    linkLibdevice(*module);
  inlineMarkedCalls(*module->getFunction(kKernelName));

  SmallString<0> ptx;
  llvm::raw_svector_ostream stream(ptx);
  llvm::legacy::PassManager passes;
  machine->addPassesToEmitFile(passes, stream, nullptr, llvm::CodeGenFileType::AssemblyFile);
  passes.run(*module);
  return ptx.str().str();
}

} // namespace sparse_mlir::compiler
