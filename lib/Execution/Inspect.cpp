#include "sparse-mlir/Execution/Inspect.h"

#include "Frontend.h"
#include "sparse-mlir/Dialect/Plan/Transforms/SizeAnalysis.h"

#include "mlir/Dialect/Arith/IR/Arith.h"

namespace sparse_mlir {
namespace compiler::plan {
namespace {

/// Puts what `SizeAnalysis` knows in terms of a function's arguments.
class ResultSizes {
public:
  explicit ResultSizes(func::FuncOp function) : function_(function) { sizes_.analyze(function); }

  std::vector<SymbolicSize> of(Value result) {
    if (!isShaped(result.getType()))
      return {};
    Extents extents = sizes_.of(result);
    if (auto whole = result.getDefiningOp<WithValuesOp>())
      extents.push_back(sizes_.entriesOf(whole.getPattern()));
    else if (!isDense(result.getType()))
      extents.push_back(sizes_.entriesOf(result));
    std::vector<SymbolicSize> found;
    for (const Extent &extent : extents) {
      found.push_back({extent.constant, {}});
      for (const SizeAtom &atom : extent.atoms)
        found.back().sources.push_back(sourceOf(atom));
    }
    return found;
  }

private:
  std::pair<int64_t, int64_t> sourceOf(const SizeAtom &atom) {
    bool isDimension = atom.kind == SizeAtom::Kind::Dimension;
    auto argument = dyn_cast_or_null<BlockArgument>(isDimension ? atom.value : countOf(atom));
    if (argument && argument.getOwner() == &function_.front())
      return {argument.getArgNumber(), isDimension ? atom.index : SymbolicSize::kContents};
    if (!llvm::is_contained(unknown_, atom))
      unknown_.push_back(atom);
    return {SymbolicSize::kNoArgument, llvm::find(unknown_, atom) - unknown_.begin()};
  }

  /// The scalar or the tensor of rank 0 that holds the size, if there is one.
  static Value countOf(const SizeAtom &atom) {
    if (atom.kind != SizeAtom::Kind::Element)
      return {};
    auto box = atom.value.getDefiningOp<BoxOp>();
    if (!box)
      return rankOf(atom.value) == 0 ? atom.value : Value();
    Value scalar = box.getElements()[atom.index];
    auto cast = scalar.getDefiningOp<arith::IndexCastOp>();
    return cast ? cast.getIn() : scalar;
  }

  func::FuncOp function_;
  SizeAnalysis sizes_;
  SmallVector<SizeAtom> unknown_;
};

bool isRead(Value value) {
  return llvm::any_of(value.getUses(), [](OpOperand &use) {
    Operation *user = use.getOwner();
    if (isa<ValuesOp, RefineOp, CheckShapeOp>(user) && use.getOperandNumber() == 0)
      return isRead(user->getResult(0));
    return !isa<ShapeOp, NnzOp, PatternOp>(user);
  });
}

std::string nameOf(BlockArgument argument, StringRef text, StringRef file) {
  if (auto named = dyn_cast<NameLoc>(argument.getLoc()))
    return named.getName().str();
  auto place = dyn_cast<FileLineColLoc>(argument.getLoc());
  if (!place || place.getFilename() != file || place.getColumn() == 0)
    return "";
  for (unsigned line = 1; line < place.getLine() && !text.empty(); ++line)
    text = text.split('\n').second;
  text = text.substr(place.getColumn() - 1);
  if (!text.consume_front("%"))
    return "";
  return text.take_while([](char c) { return llvm::isAlnum(c) || StringRef("_$.-").contains(c); })
      .str();
}

} // namespace
} // namespace compiler::plan

FunctionFacts inspectFunction(std::string_view graph, const std::string &file,
                              const std::string &function) {
  using namespace compiler;
  ParsedGraph parsed(graph, file);
  FunctionFacts facts;
  parsed.locating([&] {
    func::FuncOp entry = parsed.isolate(function);
    parsed.split();
    plan::ResultSizes sizes(entry);
    for (Value result : entry.front().getTerminator()->getOperands())
      facts.resultSizes.push_back(sizes.of(result));
    for (BlockArgument argument : entry.getArguments())
      if (plan::isRead(argument))
        facts.readArguments.push_back(argument.getArgNumber());
  });
  return facts;
}

std::vector<std::string> findArgumentNames(std::string_view graph, const std::string &file,
                                           const std::string &function) {
  using namespace compiler;
  ParsedGraph parsed(graph, file);
  StringRef text(graph);
  text.consume_front("\xEF\xBB\xBF");
  std::vector<std::string> names;
  if (auto entry = parsed.module().lookupSymbol<func::FuncOp>(function))
    for (BlockArgument argument : entry.getArguments())
      names.push_back(plan::nameOf(argument, text, file));
  return names;
}

} // namespace sparse_mlir
