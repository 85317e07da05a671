#include "Jit.h"

#include "Kernels/CPU/Core/ThreadPool.h"
#include "MachineCode.h"
#include "sparse-mlir/CodeGen/Names.h"
#include "sparse-mlir/Runtime/Core/Run.h"
#include "sparse-mlir/Support/Installation.h"
#include "sparse-mlir/Support/Resources.h"

#include "llvm/ExecutionEngine/Orc/AbsoluteSymbols.h"
#include "llvm/ExecutionEngine/Orc/ExecutionUtils.h"
#include "llvm/ExecutionEngine/Orc/LLJIT.h"

#include <dlfcn.h>

namespace sparse_mlir::compiler {
namespace {

namespace orc = llvm::orc;

std::string kernelSymbol(size_t index) { return concat(kKernelName.str(), ".", index); }

std::unique_ptr<llvm::MemoryBuffer> compileKernel(const std::string &ir, size_t index,
                                                  orc::JITTargetMachineBuilder host) {
  auto machine =
      require(host.setCodeGenOptLevel(llvm::CodeGenOptLevel::Less).createTargetMachine());
  llvm::LLVMContext context;
  return emitObject(*parseKernel(ir, kernelSymbol(index), *machine, context), *machine);
}

std::unique_ptr<llvm::MemoryBuffer> compileGraph(ModuleOp graph,
                                                 orc::JITTargetMachineBuilder host) {
  llvm::LLVMContext context;
  std::unique_ptr<llvm::Module> module = translateGraph(graph, context);
  bool nests = optimizeOnlyRecursion(*module);
  host.setCodeGenOptLevel(nests ? llvm::CodeGenOptLevel::Less : llvm::CodeGenOptLevel::None);
  return emitObject(*module, *require(host.createTargetMachine()));
}

/// Finds SLEEF and the C library. Python loads what its modules link out of the program's sight.
std::unique_ptr<orc::DefinitionGenerator> searchOwnLibraries(char symbolPrefix) {
  static void *const library = dlopen(ownFile().c_str(), RTLD_LAZY | RTLD_NOLOAD);
  return std::make_unique<orc::DynamicLibrarySearchGenerator>(
      llvm::sys::DynamicLibrary(library ? library : RTLD_DEFAULT), symbolPrefix);
}

} // namespace

Jit::Jit(ModuleOp module, std::span<const std::string> kernels) {
  orc::JITTargetMachineBuilder host = describeHost();
  jit_ = require(orc::LLJITBuilder()
                     .setJITTargetMachineBuilder(host)
                     .setPlatformSetUp(orc::setUpInactivePlatform)
                     .create());
  // A failed lookup says what is wrong, once.
  jit_->getExecutionSession().setErrorReporter(llvm::consumeError);
  jit_->getMainJITDylib().addGenerator(searchOwnLibraries(jit_->getDataLayout().getGlobalPrefix()));
  orc::SymbolMap symbols;
  for (auto [name, address] : runtime::abiSymbols())
    symbols[jit_->mangleAndIntern(name)] = {orc::ExecutorAddr::fromPtr(address),
                                            llvm::JITSymbolFlags::Exported};
  require(jit_->getMainJITDylib().define(orc::absoluteSymbols(std::move(symbols))));

  std::vector<std::unique_ptr<llvm::MemoryBuffer>> objects(kernels.size() + 1);
  std::vector<std::string> errors(objects.size());
  sparse_mlir::kernels::cpu::ThreadPool pool(
      std::min(availableCores(), static_cast<int>(objects.size())));
  pool.run(std::ssize(objects), [&](int64_t index, int) {
    try {
      objects[index] = index == 0 ? compileGraph(module, host)
                                  : compileKernel(kernels[index - 1], index - 1, host);
    } catch (const std::exception &error) {
      errors[index] = error.what();
    }
  });
  for (auto [object, error] : llvm::zip(objects, errors)) {
    if (!object)
      fail(error);
    require(jit_->addObjectFile(std::move(object)));
  }
}

Jit::~Jit() = default;

void *Jit::kernel(size_t index) const { return function(kernelSymbol(index)); }

void *Jit::function(const std::string &symbol) const {
  return require(jit_->lookup(symbol)).toPtr<void *>();
}

} // namespace sparse_mlir::compiler
