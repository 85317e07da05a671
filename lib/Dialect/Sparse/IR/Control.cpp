#include "Inference.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"

namespace sparse_mlir::compiler::sparse {
namespace {

void requireTypes(TypeRange found, TypeRange expected, const char *what) {
  if (llvm::equal(found, expected))
    return;
  std::string text;
  llvm::raw_string_ostream stream(text);
  llvm::interleaveComma(expected, stream << "(");
  llvm::interleaveComma(found, stream << "), but has (");
  fail("needs ", what, " ", text, ")");
}

void checkCotangents(ValueRange cotangents, FunctionType callee) {
  auto results = llvm::filter_to_vector(callee.getResults(), isInexact);
  if (cotangents.size() != results.size())
    fail("needs one cotangent for each of the ", results.size(),
         " real or complex results, after the arguments, but has ", cotangents.size());
  for (auto [cotangent, type] : llvm::zip(cotangents, results)) {
    ValueType given = describe(cotangent);
    ValueType result = describe(type);
    if (given.dtype != result.dtype || !mayEqual(given.shape, result.shape))
      fail("has the cotangent ", given, " for the result ", result);
    requireSameDenseDims(given, result);
  }
}

/// The gradient of a tensor may be declared to hold only the rows that are gathered from it.
Type gradientType(Type argument, Type declared) {
  if (!isDense(argument) || !isSparse(declared))
    return argument;
  auto table = cast<RankedTensorType>(argument);
  if (table.getRank() == 0)
    return argument;
  return CooType::get(table.getContext(), table.getShape(), table.getElementType(),
                      table.getRank() - 1);
}

LogicalResult verifyDerivative(Operation *op, SymbolTableCollection &symbols) {
  return runCheck(op, [&] {
    auto name = op->getAttrOfType<FlatSymbolRefAttr>("callee");
    auto function = symbols.lookupNearestSymbolFrom<func::FuncOp>(op, name);
    if (!function || function.isExternal())
      fail("names @", name.getValue().str(), ", which is not a function with a body");
    FunctionType callee = function.getFunctionType();
    size_t count = isa<GradOp>(op) ? op->getNumOperands() : callee.getNumInputs();
    requireTypes(TypeRange(op->getOperands()).take_front(count), callee.getInputs(),
                 "the arguments");
    if (isa<VjpOp>(op))
      checkCotangents(op->getOperands().drop_front(count), callee);
    else if (callee.getNumResults() == 0 || describe(callee.getResult(0)).shape.rank() != 0 ||
             !isFloat(describe(callee.getResult(0)).dtype))
      fail("needs the first result of @", name.getValue().str(),
           " to be real and of rank 0; reduce it with sparse.sum, or use sparse.vjp");

    auto results = llvm::to_vector(callee.getResults());
    for (int64_t argument : differentiatedArguments(op)) {
      if (argument < 0 || argument >= callee.getNumInputs())
        fail("has ", argument, " in wrt, but the function has ", callee.getNumInputs(),
             " arguments, numbered from 0");
      Type type = callee.getInput(argument);
      bool isDeclared = results.size() < op->getNumResults();
      results.push_back(isDeclared ? gradientType(type, op->getResultTypes()[results.size()])
                                   : type);
      if (!isInexact(type))
        fail("cannot differentiate for argument ", argument, ", ", describe(type),
             ", which is neither real nor complex");
    }
    requireTypes(op->getResultTypes(), results, "the function's results, then the gradients,");
  });
}

} // namespace

LogicalResult GradOp::verifySymbolUses(SymbolTableCollection &symbolTable) {
  return verifyDerivative(*this, symbolTable);
}

LogicalResult VjpOp::verifySymbolUses(SymbolTableCollection &symbolTable) {
  return verifyDerivative(*this, symbolTable);
}

LogicalResult ExpectCloseOp::verify() {
  return runCheck(*this, [&] {
    requireShape(describe(getGot()).shape, describe(getWant()).shape, "what it got");
    if (!(getAtol() >= 0 && getRtol() >= 0))
      fail("needs tolerances of 0 or more");
  });
}

SPARSE_ADD_FAMILY(SparseDialect, ControlOps)

} // namespace sparse_mlir::compiler::sparse

#define GET_OP_CLASSES
#include "sparse-mlir/Dialect/Sparse/IR/Control.cpp.inc"
