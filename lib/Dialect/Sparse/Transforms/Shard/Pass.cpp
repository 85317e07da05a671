#include "Sharder.h"

namespace sparse_mlir::compiler::sparse {
namespace {

SmallVector<int64_t> splitPositions(const Axes &axes) {
  return llvm::filter_to_vector(llvm::seq<int64_t>(std::ssize(axes)),
                                [&](int64_t index) { return axes[index] != Placed::kReplicated; });
}

bool isMarked(func::FuncOp function) {
  return llvm::any_of(llvm::seq(function.getNumArguments()),
                      [&](unsigned index) { return function.getArgAttr(index, kShard); });
}

} // namespace

LogicalResult shard(ModuleOp module) {
  if (module->hasAttr(kSharding))
    return success();
  rememberMarks(module);
  ShardState state{SymbolTable(module)};
  NamedAttrList records;
  // All are rewritten before any is replaced, as one may call another.
  SmallVector<std::pair<func::FuncOp, func::FuncOp>> replacements;
  for (func::FuncOp function : llvm::to_vector(module.getOps<func::FuncOp>())) {
    if (!function.isPublic())
      continue;
    if (failed(checkMarks(function)))
      return failure();
    Axes arguments;
    for (unsigned index = 0; index < function.getNumArguments(); ++index)
      arguments.push_back(function.getArgAttr(index, kShard) ? 0 : Placed::kReplicated);
    Sharder sharder(function, state);
    try {
      auto [rewritten, results] = sharder.rewrite(function, arguments, true);
      replacements.emplace_back(function, rewritten);
      NamedAttrList record({{"type", function.getFunctionTypeAttr()},
                            sharder.integers("arguments", splitPositions(arguments)),
                            sharder.integers("results", splitPositions(results))});
      if (state.splitsValues)
        record.set("values", sharder.getUnitAttr());
      records.set(function.getName(), record.getDictionary(module.getContext()));
    } catch (const Error &error) {
      return reportAt(sharder.location, error.what());
    }
  }
  for (auto [function, rewritten] : replacements)
    replaceEntry(function, rewritten, state.symbols);
  removeUnusedFunctions(module);
  module->setAttr(kSharding, records.getDictionary(module.getContext()));
  return success();
}

void attachShardRules(MLIRContext &context) {
  forEach(Families(), [&](auto family) { attachShardRules(family, context); });
}

void replaceEntry(func::FuncOp function, func::FuncOp replacement, SymbolTable &symbols) {
  StringAttr name = function.getSymNameAttr();
  std::ignore = symbols.renameToUnique(function, {});
  function.setPrivate();
  std::ignore = symbols.rename(replacement, name);
  replacement.setPublic();
}

bool hasMarks(ModuleOp module, StringRef function) {
  auto marked = module->getAttrOfType<DictionaryAttr>(kMarked);
  auto found = module.lookupSymbol<func::FuncOp>(function);
  return (marked && marked.contains(function)) || (found && isMarked(found));
}

void rememberMarks(ModuleOp module) {
  NamedAttrList marked(module->getAttrOfType<DictionaryAttr>(kMarked));
  for (auto function : module.getOps<func::FuncOp>())
    if (function.isPublic() && isMarked(function))
      marked.set(function.getName(), UnitAttr::get(module.getContext()));
  if (!marked.empty())
    module->setAttr(kMarked, marked.getDictionary(module.getContext()));
}

LogicalResult checkMarks(func::FuncOp function) {
  for (unsigned index = 0; index < function.getNumResults(); ++index)
    if (function.getResultAttr(index, kShard))
      return function.emitOpError("marks a result; mark arguments, and results follow");
  for (BlockArgument argument : function.getArguments()) {
    for (NamedAttribute mark :
         function_interface_impl::getArgAttrs(function, argument.getArgNumber())) {
      auto refuseMark = [&] { return emitError(argument.getLoc(), "this argument "); };
      auto axis = dyn_cast<IntegerAttr>(mark.getValue());
      if (!mark.getName().strref().starts_with("sparse."))
        continue;
      if (mark.getName() != kShard)
        return refuseMark() << "has the unknown attribute " << mark.getName() << "; did you mean '"
                            << kShard << "'?";
      if (!axis || !axis.getValue().isZero())
        return refuseMark() << "can only be split by rows, with " << kShard << " = 0";
      if (!isShaped(argument.getType()) || rankOf(argument) == 0)
        return refuseMark() << "has no rows to split";
    }
  }
  return success();
}

} // namespace sparse_mlir::compiler::sparse
