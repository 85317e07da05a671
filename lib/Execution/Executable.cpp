#include "sparse-mlir/Execution/Executable.h"

#include "Frontend.h"
#include "Jit.h"
#include "ProgramReader.h"
#include "sparse-mlir/Support/Words.h"
#include "sparse-mlir/Transforms/GraphBuilder.h"

namespace sparse_mlir {
namespace compiler {
namespace {

/// No name in a graph's text has a space, unless it is quoted.
constexpr llvm::StringLiteral kVjpName = "vjp of the entry";

size_t chooseFunction(ArrayRef<std::string> names, const std::string &wanted) {
  StringRef name = wanted.empty() ? "main" : StringRef(wanted).ltrim('@');
  if (const auto *found = llvm::find(names, name); found != names.end())
    return found - names.begin();
  if (wanted.empty() && names.size() == 1)
    return 0;
  if (names.empty())
    fail("the graph has no public function");
  if (std::string hint = suggestion(name, names); !wanted.empty() && !hint.empty())
    fail("the graph has no public function @", name.str(), hint);
  fail("the graph has no public function @", name.str(), "; choose one of @",
       llvm::join(names, ", @"), " with --function");
}

void addVjpFunction(func::FuncOp function) {
  auto arguments = llvm::to_vector(function.getArgumentTypes());
  auto results = llvm::to_vector(function.getResultTypes());
  SmallVector<int64_t> wrt;
  for (auto [index, type] : llvm::enumerate(function.getArgumentTypes()))
    if (isInexact(type)) {
      wrt.push_back(static_cast<int64_t>(index));
      results.push_back(type);
    }
  llvm::append_range(arguments, llvm::make_filter_range(function.getResultTypes(), isInexact));
  GraphBuilder builder(function);
  auto wrapper = func::FuncOp::create(builder, function.getLoc(), kVjpName,
                                      builder.getFunctionType(arguments, results));
  builder.setInsertionPointToStart(wrapper.addEntryBlock());
  Operation *vjp = builder.build<VjpOp>(
      results, wrapper.getArguments(),
      {{"callee", FlatSymbolRefAttr::get(function)}, builder.integers("wrt", wrt)});
  func::ReturnOp::create(builder, function.getLoc(), vjp->getResults());
}

/// Leaves only the chosen function public, so that no other is compiled.
void keepOnlyEntry(ModuleOp module, const CompileOptions &options) {
  auto functions = llvm::filter_to_vector(
      module.getOps<func::FuncOp>(), [](func::FuncOp function) { return function.isPublic(); });
  auto names = llvm::map_to_vector(functions,
                                   [](func::FuncOp function) { return function.getName().str(); });
  func::FuncOp entry = functions[chooseFunction(names, options.function)];
  for (func::FuncOp function : functions)
    if (function != entry)
      function.setPrivate();
  if (options.withVjp)
    addVjpFunction(entry);
}

class JitExecutable final : public Executable {
public:
  JitExecutable(ModuleOp module, runtime::Context &context, const CompileOptions &options)
      : context_(context), lowered_(readProgram(module, context.device().kind())),
        jit_(module, lowered_.hostKernels) {
    SmallVector<std::string> names;
    for (const LoweredProgram::Entry &entry : lowered_.entries)
      if (entry.signature.name == kVjpName)
        vjp_ = load(entry);
      else
        names.push_back(entry.signature.name);
    std::string name = names[chooseFunction(names, options.function)];
    entry_ = load(*llvm::find_if(lowered_.entries,
                                 [&](const auto &entry) { return entry.signature.name == name; }));
    if (options.withVjp && !vjp_.code)
      fail("a lowered graph cannot be differentiated; give its source");

    std::vector<kernels::GeneratedKernel> &kernels = lowered_.program.kernels;
    for (size_t index = 0; index < lowered_.hostKernels.size(); ++index)
      kernels[index].block = reinterpret_cast<kernels::BlockFunction>(jit_.kernel(index));
    if (!kernels.empty())
      context.kernels<kernels::GeneratedKernels>().load(kernels);
  }

  const Signature &signature() const override { return entry_.signature; }

  Values call(Values arguments, runtime::Observer *observer) override {
    return run(entry_, std::move(arguments), observer);
  }

  Values callVjp(Values argumentsAndCotangents) override {
    return run(vjp_, std::move(argumentsAndCotangents), nullptr);
  }

private:
  struct Function {
    Signature signature;
    runtime::EntryPoint code = nullptr;
  };

  Function load(const LoweredProgram::Entry &entry) const {
    return {entry.signature, reinterpret_cast<runtime::EntryPoint>(jit_.function(entry.symbol))};
  }

  Values run(const Function &function, Values arguments, runtime::Observer *observer) {
    if (!function.code || arguments.size() != function.signature.arguments.size())
      fail("cannot call ", function.signature, " with ", arguments.size(), " arguments");
    return runtime::Run(context_, lowered_.program, observer)
        .call(function.code, std::move(arguments), function.signature.results.size());
  }

  runtime::Context &context_;
  LoweredProgram lowered_;
  Jit jit_;
  Function entry_, vjp_;
};

} // namespace
} // namespace compiler

std::unique_ptr<Executable> Executable::compile(std::string_view graph, const std::string &name,
                                                runtime::Context &context,
                                                const CompileOptions &options) {
  using namespace compiler;
  ParsedGraph parsed(graph, name);
  std::unique_ptr<Executable> executable;
  parsed.locating([&] {
    if (!parsed.isLowered()) {
      keepOnlyEntry(parsed.module(), options);
      parsed.lower({context.device().kind(), options.optimize, options.remarks});
    }
    executable = std::make_unique<JitExecutable>(parsed.module(), context, options);
  });
  return executable;
}

} // namespace sparse_mlir
