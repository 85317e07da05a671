#include "sparse-mlir/Execution/ObjectFile.h"

#include "Frontend.h"
#include "MachineCode.h"
#include "ProgramReader.h"
#include "sparse-mlir/CodeGen/Names.h"
#include "sparse-mlir/Runtime/Core/Image.h"

#include "llvm/IR/IRBuilder.h"
#include "llvm/Linker/Linker.h"
#include "llvm/Target/TargetMachine.h"

namespace sparse_mlir {
namespace compiler {
namespace {

using Machine = std::unique_ptr<llvm::TargetMachine>;

/// In the order of `runtime::InstructionSet`.
std::vector<Machine> machinesOfThisArchitecture() {
  llvm::orc::JITTargetMachineBuilder builder = describeHost();
  builder.getFeatures() = llvm::SubtargetFeatures();
  builder.setCodeGenOptLevel(llvm::CodeGenOptLevel::Less);
  std::vector<const char *> processors = {"generic"};
  if (builder.getTargetTriple().isX86())
    processors = {"x86-64", "x86-64-v3", "x86-64-v4"};
  std::vector<Machine> machines;
  machines.reserve(processors.size());
  for (const char *processor : processors)
    machines.push_back(require(builder.setCPU(processor).createTargetMachine()));
  return machines;
}

/// Makes one LLVM module of a graph's code, its kernels and its `runtime::CompiledModule`.
class LibraryBuilder {
public:
  LibraryBuilder(ModuleOp graph, const std::string &device)
      : lowered_(readProgram(graph, device)), module_(translateGraph(graph, context_)) {
    image_.device = device;
    image_.program = lowered_.program;
    for (const LoweredProgram::Entry &entry : lowered_.entries)
      image_.functions.push_back(entry.signature);
    if (image_.functions.empty())
      fail("the graph has no public function");
  }

  ObjectFile build(const std::string &symbol) {
    optimizeOnlyRecursion(*module_);
    std::vector<std::string> entries;
    entries.reserve(lowered_.entries.size());
    for (const LoweredProgram::Entry &entry : lowered_.entries)
      entries.push_back(entry.symbol);
    std::vector<std::string> kernels = addKernels();
    llvm::Constant *imports = routeImports();
    std::string image = runtime::serialize(image_);
    llvm::Constant *record = constant(llvm::ConstantStruct::getAnon(
        {builder_.getInt64(runtime::kAbiVersion),
         constant(llvm::ConstantDataArray::getString(context_, image, false)),
         builder_.getInt64(image.size()), tableOf(entries), tableOf(kernels), imports}));

    for (llvm::Function &function : *module_)
      if (!function.isDeclaration())
        function.setVisibility(llvm::GlobalValue::HiddenVisibility);
    llvm::Function *getter =
        llvm::Function::Create(llvm::FunctionType::get(builder_.getPtrTy(), false),
                               llvm::Function::ExternalLinkage, symbol, *module_);
    builder_.SetInsertPoint(llvm::BasicBlock::Create(context_, "", getter));
    builder_.CreateRet(record);
    // Several graphs may be linked into one program, and the code generator looks for the helpers
    // that it calls by name.
    for (llvm::Function &function : *module_)
      if (!function.isDeclaration() && &function != getter)
        function.setLinkage(function.getName().starts_with("__") ? llvm::Function::WeakAnyLinkage
                                                                 : llvm::Function::InternalLinkage);
    return {emitObject(*module_, *machines_[0])->getBuffer().str(), image_.functions};
  }

private:
  std::vector<std::string> addKernels() {
    std::vector<std::string> symbols;
    for (const Machine &machine : machines_)
      for (const std::string &ir : lowered_.hostKernels) {
        symbols.push_back(concat(kKernelName.str(), ".", symbols.size()));
        std::unique_ptr<llvm::Module> kernel = parseKernel(ir, symbols.back(), *machine, context_);
        kernel->getFunction(symbols.back())->addFnAttr("target-cpu", machine->getTargetCPU());
        if (llvm::Linker::linkModules(*module_, std::move(kernel)))
          fail("a kernel of the lowered graph is damaged; lower it again");
      }
    return symbols;
  }

  /// Defines a helper that the code generator may call, as a call of the runtime's.
  void forwardHelper(StringRef name, llvm::Type *argument) {
    auto *type = llvm::FunctionType::get(builder_.getFloatTy(), argument, false);
    auto *helper = llvm::Function::Create(type, llvm::Function::ExternalLinkage, name, *module_);
    builder_.SetInsertPoint(llvm::BasicBlock::Create(context_, "", helper));
    builder_.CreateRet(builder_.CreateCall(
        module_->getOrInsertFunction(("import." + name).str(), type), helper->getArg(0)));
  }

  /// Sends each call of an outside function through a table, and gives that table.
  llvm::Constant *routeImports() {
    forwardHelper("__truncsfbf2", builder_.getFloatTy());
    forwardHelper("__truncdfbf2", builder_.getDoubleTy());
    SmallVector<llvm::Function *> imports;
    for (llvm::Function &function : *module_)
      if (function.isDeclaration() && !function.isIntrinsic())
        imports.push_back(&function);
    auto *type = llvm::ArrayType::get(builder_.getPtrTy(), imports.size());
    llvm::GlobalVariable *table = constant(llvm::ConstantAggregateZero::get(type));
    table->setConstant(false);
    for (auto [index, function] : llvm::enumerate(imports)) {
      StringRef name = function->getName();
      name.consume_front("import.");
      image_.imports.push_back(name.str());
      for (llvm::Use &use : llvm::make_early_inc_range(function->uses())) {
        if (!isa<llvm::CallInst>(use.getUser()))
          fail("the lowered graph is damaged; lower it again");
        builder_.SetInsertPoint(cast<llvm::CallInst>(use.getUser()));
        use.set(builder_.CreateLoad(builder_.getPtrTy(),
                                    builder_.CreateConstGEP2_64(type, table, 0, index)));
      }
      function->eraseFromParent();
    }
    return table;
  }

  llvm::Constant *tableOf(ArrayRef<std::string> symbols) {
    SmallVector<llvm::Constant *> functions;
    for (const std::string &symbol : symbols)
      if (!functions.emplace_back(module_->getFunction(symbol)))
        fail("the lowered graph is damaged; lower it again");
    return constant(llvm::ConstantArray::get(
        llvm::ArrayType::get(builder_.getPtrTy(), functions.size()), functions));
  }

  llvm::GlobalVariable *constant(llvm::Constant *value) {
    return new llvm::GlobalVariable(*module_, value->getType(), true,
                                    llvm::GlobalValue::PrivateLinkage, value);
  }

  std::vector<Machine> machines_ = machinesOfThisArchitecture();
  llvm::LLVMContext context_;
  llvm::IRBuilder<> builder_{context_};
  LoweredProgram lowered_;
  std::unique_ptr<llvm::Module> module_;
  runtime::Image image_;
};

} // namespace
} // namespace compiler

ObjectFile ObjectFile::compile(std::string_view graph, const std::string &name,
                               const ObjectOptions &options) {
  compiler::ParsedGraph parsed(graph, name);
  ObjectFile object;
  parsed.locating([&] {
    if (!parsed.isLowered())
      parsed.lower({options.device, options.optimize, options.precision});
    object = compiler::LibraryBuilder(parsed.module(), options.device).build(options.symbol);
  });
  return object;
}

} // namespace sparse_mlir
