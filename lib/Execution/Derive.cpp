#include "sparse-mlir/Execution/Derive.h"

#include "Frontend.h"
#include "sparse-mlir/Dialect/Sparse/IR/Ops.h"
#include "sparse-mlir/Support/Error.h"

#include "mlir/Bytecode/BytecodeWriter.h"

namespace sparse_mlir {
namespace compiler {
namespace {

using Body = function_ref<SmallVector<Value>(OpBuilder &, ValueRange arguments)>;

/// A private function, at the location of `inner`, that gives what `body` builds.
func::FuncOp addWrapper(SymbolTable &symbols, func::FuncOp inner, TypeRange arguments, Body body) {
  OpBuilder builder(inner.getContext());
  auto wrapper =
      func::FuncOp::create(inner.getLoc(), inner.getName(), builder.getFunctionType(arguments, {}));
  wrapper.setPrivate();
  symbols.insert(wrapper);
  builder.setInsertionPointToStart(wrapper.addEntryBlock());
  SmallVector<Value> results = body(builder, wrapper.getArguments());
  func::ReturnOp::create(builder, inner.getLoc(), results);
  wrapper.setType(builder.getFunctionType(arguments, ValueRange(results).getTypes()));
  return wrapper;
}

Value valuesOf(OpBuilder &builder, Value value) {
  if (!isSparse(value.getType()))
    return value;
  ValueType whole = describe(value);
  ValueType values{Layout::Dense, whole.dtype, {kAnySize}};
  values.shape.append(whole.shape.from(whole.sparseRank()));
  return sparse::ValuesOp::create(builder, value.getLoc(), typeOf(value.getContext(), values),
                                  value);
}

func::FuncOp addInexactValues(SymbolTable &symbols, func::FuncOp inner) {
  auto body = [&](OpBuilder &builder, ValueRange arguments) {
    SmallVector<Value> results;
    auto call = func::CallOp::create(builder, inner.getLoc(), inner, arguments);
    for (Value result : call.getResults())
      if (isInexact(result.getType()))
        results.push_back(valuesOf(builder, result));
    return results;
  };
  return addWrapper(symbols, inner, inner.getArgumentTypes(), body);
}

/// All results of `inner` are real or complex.
func::FuncOp addDerivative(SymbolTable &symbols, func::FuncOp inner, const Derivative &step) {
  SmallVector<Type> varied;
  for (int64_t index : step.wrt) {
    if (index < 0 || std::cmp_greater_equal(index, inner.getNumArguments()) ||
        !isInexact(inner.getArgumentTypes()[index]))
      fail("the function has no real or complex argument ", index);
    varied.push_back(inner.getArgumentTypes()[index]);
  }
  ArrayRef<Type> own = inner.getResultTypes();
  auto taken = llvm::to_vector(inner.getArgumentTypes());
  llvm::append_range(taken, step.isForward ? ArrayRef(varied) : own);
  auto given = llvm::to_vector(own);
  llvm::append_range(given, step.isForward ? own : ArrayRef(varied));
  return addWrapper(symbols, inner, taken, [&](OpBuilder &builder, ValueRange arguments) {
    StringRef name =
        step.isForward ? sparse::JvpOp::getOperationName() : sparse::VjpOp::getOperationName();
    Operation *op = builder.create(
        inner.getLoc(), builder.getStringAttr(name), arguments, given,
        {{"callee", FlatSymbolRefAttr::get(inner)}, {"wrt", builder.getI64ArrayAttr(step.wrt)}});
    return SmallVector<Value>(op->getResults().drop_front(own.size()));
  });
}

void derive(func::FuncOp entry, std::span<const Derivative> steps) {
  auto module = entry->getParentOfType<ModuleOp>();
  module.walk([](Operation *op) {
    if (isa<sparse::PrintOp, sparse::ExpectCloseOp>(op))
      op->erase();
  });
  SymbolTable symbols(module);
  StringAttr name = entry.getNameAttr();
  if (failed(symbols.renameToUnique(entry, {})))
    fail("cannot rename @", name.str());
  entry.setPrivate();
  func::FuncOp outermost = addInexactValues(symbols, entry);
  for (const Derivative &step : steps)
    outermost = addDerivative(symbols, outermost, step);
  outermost.setSymNameAttr(name);
  outermost.setPublic();
}

} // namespace
} // namespace compiler

std::string deriveGraph(std::string_view graph, const std::string &file,
                        const std::string &function, std::span<const Derivative> steps) {
  using namespace compiler;
  ParsedGraph parsed(graph, file);
  std::string bytecode;
  parsed.locating([&] {
    derive(parsed.isolate(function), steps);
    llvm::raw_string_ostream stream(bytecode);
    if (failed(writeBytecodeToFile(parsed.module(), stream)))
      fail("cannot write the derivative of @", function);
  });
  return bytecode;
}

} // namespace sparse_mlir
