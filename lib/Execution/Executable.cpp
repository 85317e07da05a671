#include "sparse-mlir/Execution/Executable.h"

#include "Frontend.h"
#include "Jit.h"
#include "ProgramReader.h"
#include "sparse-mlir/Autodiff/Autodiff.h"
#include "sparse-mlir/Dialect/Plan/IR/GraphBuilder.h"
#include "sparse-mlir/Dialect/Sparse/Transforms/Shard.h"
#include "sparse-mlir/Support/FloatingPointMode.h"
#include "sparse-mlir/Support/Words.h"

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

std::vector<int64_t> inexactArguments(func::FuncOp function) {
  std::vector<int64_t> indices;
  for (auto [index, type] : llvm::enumerate(function.getArgumentTypes()))
    if (isInexact(type))
      indices.push_back(static_cast<int64_t>(index));
  return indices;
}

func::FuncOp addVjpFunction(func::FuncOp function, ArrayRef<int64_t> wrt) {
  auto arguments = llvm::to_vector(function.getArgumentTypes());
  auto results = llvm::to_vector(function.getResultTypes());
  for (int64_t index : wrt) {
    if (!llvm::is_contained(inexactArguments(function), index))
      fail("@", function.getName().str(), " has no real or complex argument ", index);
    results.push_back(arguments[index]);
  }
  llvm::append_range(arguments, llvm::make_filter_range(function.getResultTypes(), isInexact));
  GraphBuilder builder(function);
  auto wrapper = func::FuncOp::create(builder, function.getLoc(), kVjpName,
                                      builder.getFunctionType(arguments, results));
  builder.setInsertionPointToStart(wrapper.addEntryBlock());
  Operation *vjp = builder.build<sparse::VjpOp>(
      results, wrapper.getArguments(),
      {{"callee", FlatSymbolRefAttr::get(function)}, builder.integers("wrt", wrt)});
  func::ReturnOp::create(builder, function.getLoc(), vjp->getResults());
  return wrapper;
}

SmallVector<func::FuncOp> publicFunctions(ModuleOp module) {
  return llvm::filter_to_vector(module.getOps<func::FuncOp>(),
                                [](func::FuncOp function) { return function.isPublic(); });
}

/// Leaves only the chosen function public, so that no other is compiled.
void keepOnlyEntry(ModuleOp module, const CompileOptions &options) {
  SmallVector<func::FuncOp> functions = publicFunctions(module);
  auto names = llvm::map_to_vector(functions,
                                   [](func::FuncOp function) { return function.getName().str(); });
  func::FuncOp entry = functions[chooseFunction(names, options.function)];
  for (func::FuncOp function : functions)
    if (function != entry)
      function.setPrivate();
  if (!options.backwardFor.empty()) {
    entry.setPrivate();
    addVjpFunction(entry, options.backwardFor)
        ->setAttr(kHalves,
                  Builder(entry).getDenseI32ArrayAttr({static_cast<int>(entry.getNumArguments()),
                                                       static_cast<int>(entry.getNumResults())}));
  } else if (options.withVjp) {
    addVjpFunction(entry, inexactArguments(entry));
  }
}

SmallVector<std::string> entryNames(const LoweredProgram &lowered) {
  return llvm::map_to_vector(lowered.entries,
                             [](const auto &entry) { return entry.signature.name; });
}

/// Of a graph in any form.
std::vector<std::string> publicNames(ModuleOp module) {
  std::vector<std::string> names;
  if (auto program = module->getAttrOfType<DictionaryAttr>(kProgram)) {
    auto device = program.getAs<StringAttr>("device");
    llvm::append_range(names, entryNames(readProgram(module, device ? device.getValue() : "")));
  }
  for (func::FuncOp function : publicFunctions(module))
    names.push_back(function.getName().str());
  if (names.empty())
    fail("the graph has no public function");
  return names;
}

class JitExecutable final : public Executable {
public:
  JitExecutable(ModuleOp module, runtime::Context &context, const CompileOptions &options)
      : context_(context), lowered_(readProgram(module, context.device().kind())),
        jit_(module, lowered_.hostKernels) {
    if (options.backwardFor.empty()) {
      SmallVector<std::string> names = entryNames(lowered_);
      llvm::erase(names, kVjpName);
      entry_ = load(names[chooseFunction(names, options.function)]);
      if (options.withVjp)
        vjp_ = load(kVjpName);
    } else {
      entry_ = load(kVjpName);
      vjp_ = load((kVjpName + kBackwardSuffix).str());
    }
    if (options.checkpoint && !module->hasAttr(sparse::kCheckpoints))
      fail("the graph was lowered without checkpoints; lower it with --sparse-lower=checkpoint");
    // On the CPU, calls may overlap.
    if (context.device().backend().isHost())
      for (const runtime::Site &site : lowered_.program.sites)
        if (site.callee == "constant")
          lowered_.program.constant(context, site);

    std::vector<kernels::GeneratedKernel> &kernels = lowered_.program.kernels;
    for (size_t index = 0; index < lowered_.hostKernels.size(); ++index)
      kernels[index].block = reinterpret_cast<kernels::BlockFunction>(jit_.kernel(index));
    if (!kernels.empty())
      context.kernels<kernels::GeneratedKernels>().load(kernels);
  }

  const Signature &signature() const override { return entry_.signature; }
  const Sharding &sharding() const override { return entry_.sharding; }

  Values call(Values arguments, runtime::Observer *observer) override {
    return run(entry_, context_, std::move(arguments), observer, {});
  }

  Values callVjp(Values argumentsAndCotangents) override {
    return run(vjp_, context_, std::move(argumentsAndCotangents), nullptr, {});
  }

  Values callForward(runtime::Context &context, Values arguments,
                     const runtime::CallOptions &options) override {
    return run(entry_, context, std::move(arguments), nullptr, options);
  }

  Values callBackward(runtime::Context &context, Values cotangentsAndTape,
                      const runtime::CallOptions &options) override {
    return run(vjp_, context, std::move(cotangentsAndTape), nullptr, options);
  }

private:
  struct Function {
    Signature signature;
    Sharding sharding;
    runtime::EntryPoint code = nullptr;
  };

  Function load(StringRef name) const {
    for (const auto &[signature, sharding, symbol] : lowered_.entries)
      if (signature.name == name)
        return {signature, sharding, reinterpret_cast<runtime::EntryPoint>(jit_.function(symbol))};
    fail("a lowered graph cannot be differentiated; give its source");
  }

  Values run(const Function &function, runtime::Context &context, Values arguments,
             runtime::Observer *observer, const runtime::CallOptions &options) {
    if (!function.code || arguments.size() != function.signature.arguments.size())
      fail("cannot call ", function.signature, " with ", arguments.size(), " arguments");
    return runtime::Run(context, lowered_.program, observer, options)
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
  DefaultFloatingPointMode mode;
  ParsedGraph parsed(graph, name);
  std::unique_ptr<Executable> executable;
  parsed.locating([&] {
    if (!parsed.isLowered()) {
      keepOnlyEntry(parsed.module(), options);
      parsed.lower({context.device().kind(), options.optimize, options.precision, options.remarks,
                    options.shard, options.checkpoint});
    } else if (options.shard && !parsed.module()->hasAttr(sparse::kSharding)) {
      fail("the graph was lowered for one process; lower it with --sparse-lower=shard");
    }
    executable = std::make_unique<JitExecutable>(parsed.module(), context, options);
  });
  return executable;
}

std::vector<std::string> Executable::listFunctions(std::string_view graph,
                                                   const std::string &name) {
  using namespace compiler;
  ParsedGraph parsed(graph, name);
  std::vector<std::string> names;
  parsed.locating([&] { names = publicNames(parsed.module()); });
  return names;
}

bool Executable::isSharded(std::string_view graph, const std::string &name,
                           const std::string &function) {
  using namespace compiler;
  ParsedGraph parsed(graph, name);
  bool isMarked = false;
  parsed.locating([&] {
    std::vector<std::string> names = publicNames(parsed.module());
    isMarked = sparse::hasMarks(parsed.module(), names[chooseFunction(names, function)]);
  });
  return isMarked;
}

} // namespace sparse_mlir
