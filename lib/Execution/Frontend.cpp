#include "Frontend.h"

#include "sparse-mlir/Conversion/Passes.h"
#include "sparse-mlir/Execution/Nesting.h"
#include "sparse-mlir/Runtime/Core/Context.h"
#include "sparse-mlir/Support/Words.h"

#include "llvm/Support/SourceMgr.h"
#include "mlir/Parser/Parser.h"
#include "mlir/Target/LLVMIR/Dialect/Builtin/BuiltinToLLVMIRTranslation.h"
#include "mlir/Target/LLVMIR/Dialect/LLVMIR/LLVMToLLVMIRTranslation.h"

namespace sparse_mlir::compiler {
namespace {

std::string suggestOp(Diagnostic &diagnostic) {
  std::string message = diagnostic.str();
  if (!StringRef(message).contains("is unknown"))
    return "";
  std::vector<std::string> known;
  for (OperationName name : diagnostic.getLocation().getContext()->getRegisteredOperations())
    known.push_back(name.getStringRef().str());
  return suggestion(StringRef(message).split('\'').second.split('\'').first, known);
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
  context_.getDiagEngine().registerHandler([this](Diagnostic &diagnostic) { record(diagnostic); });
  llvm::SourceMgr sources;
  StringRef source(graph);
  source.consume_front("\xEF\xBB\xBF");
  sources.AddNewSourceBuffer(llvm::MemoryBuffer::getMemBufferCopy(source, name_), {});
  module_ = parseSourceFile<ModuleOp>(sources, &context_);
  require(static_cast<bool>(module_));
}

bool ParsedGraph::isLowered() const { return module()->hasAttr(kProgram); }

void ParsedGraph::lower(const PipelineOptions &options) {
  // Kernels become PTX side by side.
  context_.enableMultithreading(options.device == "cuda");
  PassManager passes(&context_);
  passes.enableVerifier(false);
  buildPipeline(passes, options);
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
