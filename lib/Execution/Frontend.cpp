#include "Frontend.h"

#include "Passes.h"
#include "ProgramReader.h"

#include "sparse-mlir/Conversion/RuntimeToLLVM.h"
#include "sparse-mlir/Conversion/UpstreamToSparse.h"
#include "sparse-mlir/Dialect/Plan/Transforms/StaticSizes.h"
#include "sparse-mlir/Dialect/Runtime/IR/Ops.h"
#include "sparse-mlir/Execution/Nesting.h"
#include "sparse-mlir/Runtime/Core/Context.h"
#include "sparse-mlir/Support/Environment.h"
#include "sparse-mlir/Support/Words.h"

#include "mlir/Parser/Parser.h"
#include "mlir/Target/LLVMIR/Dialect/Builtin/BuiltinToLLVMIRTranslation.h"
#include "mlir/Target/LLVMIR/Dialect/LLVMIR/LLVMToLLVMIRTranslation.h"
#include "llvm/Support/SourceMgr.h"

namespace sparse_mlir::compiler {
namespace {

bool isVerifying() { return isEnabled("SPARSE_VERIFY"); }

std::string suggestOp(Diagnostic &diagnostic) {
  std::string message = diagnostic.str();
  if (!StringRef(message).contains("is unknown"))
    return "";
  std::vector<std::string> known;
  for (OperationName name : diagnostic.getLocation().getContext()->getRegisteredOperations())
    known.push_back(name.getStringRef().str());
  return suggestion(StringRef(message).split('\'').second.split('\'').first, known);
}

/// A graph that another version lowered may hold types that this one cannot even parse.
void requireSameAbi(StringRef source) {
  StringRef version = source.split((kProgram + " = {abi = ").str()).second;
  if (int64_t abi = 0; !version.consumeInteger(10, abi))
    requireAbi(abi);
}

} // namespace

ParsedGraph::ParsedGraph(std::string_view graph, std::string name) : name_(std::move(name)) {
  try {
    requireShallowNesting(graph, name_);
  } catch (const Error &error) {
    throw runtime::LocatedError(error.what());
  }
  DialectRegistry registry;
  registerDialects(registry);
  registerBuiltinDialectTranslation(registry);
  registerLLVMDialectTranslation(registry);
  context_.appendDialectRegistry(registry);
  context_.loadDialect<SparseDialect>();
  context_.getDiagEngine().registerHandler([this](Diagnostic &diagnostic) { record(diagnostic); });
  llvm::SourceMgr sources;
  StringRef source(graph);
  source.consume_front("\xEF\xBB\xBF");
  sources.AddNewSourceBuffer(llvm::MemoryBuffer::getMemBufferCopy(source, name_), {});
  module_ = parseSourceFile<ModuleOp>(sources, &context_);
  if (!module_)
    locating([&] { requireSameAbi(source); });
  require(static_cast<bool>(module_));
  // Callers read the types of functions before the pipeline runs.
  require(succeeded(importUpstream(module())));
  if (module()->hasAttr(rt::kDevice))
    runPasses([](OpPassManager &passes) { passes.addPass(createSparseToLLVM()); });
}

bool ParsedGraph::isLowered() const { return module()->hasAttr(kProgram); }

func::FuncOp ParsedGraph::isolate(const std::string &function) const {
  if (isLowered())
    fail("a lowered graph cannot be differentiated or traced; give its source");
  auto entry = module().lookupSymbol<func::FuncOp>(function);
  if (!entry || !entry.isPublic())
    fail("the graph has no public function @", function);
  for (auto other : module().getOps<func::FuncOp>())
    if (other != entry)
      other.setPrivate();
  return entry;
}

void ParsedGraph::split() {
  leaveSizesOpen(module());
  runPasses([](OpPassManager &passes) {
    passes.addPass(createSparseInline());
    passes.addNestedPass<func::FuncOp>(createSparseDecompose());
    passes.addPass(createSparseAutodiff({false, false, false, false}));
    passes.addNestedPass<func::FuncOp>(createSparseSimplify());
  });
}

void ParsedGraph::lower(const PipelineOptions &options) {
  // Kernels become PTX side by side.
  context_.enableMultithreading(options.device == "cuda");
  if (!isVerifying())
    leaveSizesOpen(module());
  runPasses([&](OpPassManager &passes) { buildPipeline(passes, options); });
}

void ParsedGraph::runPasses(llvm::function_ref<void(OpPassManager &)> add) {
  PassManager passes(&context_);
  passes.enableVerifier(isVerifying());
  add(passes);
  require(succeeded(passes.run(module())));
}

void ParsedGraph::locating(llvm::function_ref<void()> work) const {
  try {
    work();
  } catch (const runtime::LocatedError &) {
    throw;
  } catch (const Error &error) {
    throw runtime::LocatedError(concat(name_, ": error: ", error.what()));
  }
}

void ParsedGraph::record(Diagnostic &diagnostic) {
  std::string place = describeLocation(diagnostic.getLocation());
  if (diagnostic.getSeverity() == DiagnosticSeverity::Remark)
    llvm::errs() << place << ": remark: " << diagnostic.str() << '\n';
  else if (diagnostic.getSeverity() == DiagnosticSeverity::Error && error_.empty())
    error_ = concat(place, ": error: ", diagnostic.str(), suggestOp(diagnostic));
}

void ParsedGraph::require(bool succeeded) const {
  if (!succeeded)
    throw runtime::LocatedError(error_);
}

} // namespace sparse_mlir::compiler
