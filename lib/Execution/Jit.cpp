#include "Jit.h"

#include "sparse-mlir/Conversion/Passes.h"
#include "sparse-mlir/Runtime/Run.h"
#include "sparse-mlir/Support/Environment.h"
#include "sparse-mlir/Support/Installation.h"
#include "sparse-mlir/Support/Scalar.h"

#include "mlir/IR/Threading.h"
#include "mlir/Target/LLVMIR/Dialect/Builtin/BuiltinToLLVMIRTranslation.h"
#include "mlir/Target/LLVMIR/Dialect/LLVMIR/LLVMToLLVMIRTranslation.h"
#include "mlir/Target/LLVMIR/Export.h"
#include "llvm/AsmParser/Parser.h"
#include "llvm/ExecutionEngine/Orc/AbsoluteSymbols.h"
#include "llvm/ExecutionEngine/Orc/CompileUtils.h"
#include "llvm/ExecutionEngine/Orc/ExecutionUtils.h"
#include "llvm/ExecutionEngine/Orc/LLJIT.h"
#include "llvm/IR/Verifier.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Support/TargetSelect.h"

#include <dlfcn.h>

namespace sparse_mlir::compiler {
namespace {

namespace orc = llvm::orc;

void require(llvm::Error error) {
  if (error)
    fail("cannot compile the graph: ", llvm::toString(std::move(error)));
}

template <class T>
T require(llvm::Expected<T> value) {
  require(value.takeError());
  return std::move(*value);
}

/// For scalar `arith` on `bf16`, whose helpers libgcc has only from GCC 13 on. The result is in the
/// low half of a floating-point register.
template <class Real>
float truncateToBFloat16(Real number) {
  return bitCast<float>(uint32_t{BFloat16(static_cast<float>(number)).bits});
}

std::string kernelSymbol(size_t index) { return concat(kKernelName.str(), ".", index); }

/// This processor, or what `SPARSE_CPU_ISA` leaves of it.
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

std::unique_ptr<llvm::MemoryBuffer> compile(llvm::Module &module, orc::JITTargetMachineBuilder host,
                                            llvm::CodeGenOptLevel level) {
  std::unique_ptr<llvm::TargetMachine> machine =
      require(host.setCodeGenOptLevel(level).createTargetMachine());
  module.setTargetTriple(machine->getTargetTriple());
  module.setDataLayout(machine->createDataLayout());
  defineVectorMath(module, *machine);
  if (llvm::verifyModule(module))
    fail("the lowered graph is damaged; lower it again");
  return require(orc::SimpleCompiler(*machine)(module));
}

std::unique_ptr<llvm::MemoryBuffer> compileKernel(const std::string &ir, size_t index,
                                                  const orc::JITTargetMachineBuilder &host) {
  llvm::LLVMContext context;
  llvm::SMDiagnostic diagnostic;
  std::unique_ptr<llvm::Module> module = llvm::parseAssemblyString(ir, diagnostic, context);
  if (!module || !module->getFunction(kKernelName))
    fail("a kernel of the lowered graph is damaged; lower it again");
  module->getFunction(kKernelName)->setName(kernelSymbol(index));
  return compile(*module, host, llvm::CodeGenOptLevel::Less);
}

/// This code only passes pointers from call to call, so optimising it would gain nothing.
std::unique_ptr<llvm::MemoryBuffer> compileGraph(ModuleOp graph,
                                                 const orc::JITTargetMachineBuilder &host) {
  llvm::LLVMContext context;
  std::unique_ptr<llvm::Module> module = translateModuleToLLVMIR(graph, context);
  if (!module)
    fail("the lowered graph holds ops outside the LLVM dialect");
  return compile(*module, host, llvm::CodeGenOptLevel::None);
}

/// Finds SLEEF and the C library. Python loads what its modules link out of the program's sight.
std::unique_ptr<orc::DefinitionGenerator> searchOwnLibraries(char symbolPrefix) {
  static void *const library = dlopen(ownFile().c_str(), RTLD_LAZY | RTLD_NOLOAD);
  return std::make_unique<orc::DynamicLibrarySearchGenerator>(
      llvm::sys::DynamicLibrary(library ? library : RTLD_DEFAULT), symbolPrefix);
}

} // namespace

Jit::Jit(ModuleOp module, std::span<const std::string> kernels) {
  registerBuiltinDialectTranslation(*module.getContext());
  registerLLVMDialectTranslation(*module.getContext());
  orc::JITTargetMachineBuilder host = describeHost();
  jit_ = require(orc::LLJITBuilder()
                     .setJITTargetMachineBuilder(host)
                     .setPlatformSetUp(orc::setUpInactivePlatform)
                     .create());
  // A failed lookup says what is wrong, once.
  jit_->getExecutionSession().setErrorReporter(llvm::consumeError);
  jit_->getMainJITDylib().addGenerator(searchOwnLibraries(jit_->getDataLayout().getGlobalPrefix()));
  orc::SymbolMap symbols;
  auto table = runtime::abiSymbols();
  table.emplace_back("__truncsfbf2", reinterpret_cast<void *>(truncateToBFloat16<float>));
  table.emplace_back("__truncdfbf2", reinterpret_cast<void *>(truncateToBFloat16<double>));
  for (auto [name, address] : table)
    symbols[jit_->mangleAndIntern(name)] = {orc::ExecutorAddr::fromPtr(address),
                                            llvm::JITSymbolFlags::Exported};
  require(jit_->getMainJITDylib().define(orc::absoluteSymbols(std::move(symbols))));

  std::vector<std::unique_ptr<llvm::MemoryBuffer>> objects(kernels.size() + 1);
  std::vector<std::string> errors(objects.size());
  parallelFor(module.getContext(), 0, objects.size(), [&](size_t index) {
    try {
      objects[index] = index == 0 ? compileGraph(module, host)
                                  : compileKernel(kernels[index - 1], index - 1, host);
    } catch (const Error &error) {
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
