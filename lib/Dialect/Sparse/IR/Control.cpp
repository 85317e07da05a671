#include "Inference.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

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

/// `given` are tangents or cotangents, as `kind` says, of the arguments or results `of`.
void requireDerivatives(ValueRange given, TypeRange primals, const char *kind, const char *of) {
  for (auto [value, type] : llvm::zip(given, primals)) {
    ValueType derivative = describe(value);
    ValueType primal = describe(type);
    if (derivative.dtype != primal.dtype || !mayEqual(derivative.shape, primal.shape))
      fail("has the ", kind, " ", derivative, " for the ", of, " ", primal);
    requireSameDenseDims(derivative, primal);
  }
}

void checkCotangents(ValueRange cotangents, FunctionType callee) {
  auto results = llvm::filter_to_vector(callee.getResults(), isInexact);
  if (cotangents.size() != results.size())
    fail("needs one cotangent for each of the ", results.size(),
         " real or complex results, after the arguments, but has ", cotangents.size());
  requireDerivatives(cotangents, results, "cotangent", "result");
}

/// The types of the arguments that `wrt` names.
SmallVector<Type> differentiatedTypes(Operation *op, FunctionType callee) {
  return llvm::map_to_vector(differentiatedArguments(op), [&](int64_t argument) {
    if (argument < 0 || argument >= callee.getNumInputs())
      fail("has ", argument, " in wrt, but the function has ", callee.getNumInputs(),
           " arguments, numbered from 0");
    Type type = callee.getInput(argument);
    if (!isInexact(type))
      fail("cannot differentiate for argument ", argument, ", ", describe(type),
           ", which is neither real nor complex");
    return type;
  });
}

void checkTangents(JvpOp op, FunctionType callee) {
  ValueRange tangents = op.getInputs().drop_front(callee.getNumInputs());
  SmallVector<Type> arguments = differentiatedTypes(op, callee);
  if (tangents.size() != arguments.size())
    fail("needs one tangent for each of the ", arguments.size(),
         " entries of wrt, after the arguments, but has ", tangents.size());
  SmallVector<int64_t> wrt = differentiatedArguments(op);
  if (llvm::SmallDenseSet<int64_t>(wrt.begin(), wrt.end()).size() != wrt.size())
    fail("lists an argument twice in wrt");
  requireDerivatives(tangents, arguments, "tangent", "argument");
  auto results = llvm::to_vector(callee.getResults());
  llvm::append_range(results, llvm::make_filter_range(callee.getResults(), isInexact));
  requireTypes(op.getResultTypes(), results, "the function's results, then their tangents,");
}

void checkJacobian(JacobianOp op, FunctionType callee) {
  SmallVector<Type> arguments = differentiatedTypes(op, callee);
  if (arguments.size() != 1)
    fail("needs one entry in wrt, but has ", arguments.size(),
         "; join several arguments into one vector");
  auto vectorOf = [](Type type, const char *what) {
    if (!isDense(type) || !isInexact(type) || describe(type).shape.rank() != 1)
      fail("needs ", what, " to be a dense vector of real or complex numbers, but it is ",
           describe(type), "; reshape it, or take its values");
    return describe(type);
  };
  ValueType unknowns = vectorOf(arguments[0], "the argument in wrt");
  if (callee.getNumResults() == 0)
    fail("needs a function with a result");
  ValueType equations = vectorOf(callee.getResult(0), "the function's first result");
  if (op.getNumResults() != callee.getNumResults() + 1)
    fail("needs the function's ", callee.getNumResults(),
         " results and then the Jacobian, but has ", op.getNumResults(), " results");
  requireTypes(TypeRange(op->getResults()).drop_back(), callee.getResults(),
               "the function's results");
  Type declared = op->getResults().back().getType();
  Shape shape = equations.shape + unknowns.shape;
  if (!isSparse(declared) || describe(declared).denseDims != 0 ||
      describe(declared).dtype != equations.dtype || !mayEqual(describe(declared).shape, shape))
    fail("needs its last result to be a COO or CSR matrix ", shape, " of ", equations.dtype,
         ", but it is ", describe(declared));
}

void checkCustomRule(func::FuncOp function, Attribute attribute) {
  auto name = dyn_cast<FlatSymbolRefAttr>(attribute);
  if (!function || !name)
    fail("has ", kCustomVjp.str(), ", which belongs on a function and names another, as in ",
         kCustomVjp.str(), " = @gradient");
  auto rule = SymbolTable::lookupNearestSymbolFrom<func::FuncOp>(function->getParentOp(), name);
  if (!rule || rule.isExternal())
    fail("names @", name.getValue().str(), ", which is not a function with a body");
  auto operands = llvm::to_vector(function.getArgumentTypes());
  llvm::append_range(operands, function.getResultTypes());
  llvm::append_range(operands, llvm::make_filter_range(function.getResultTypes(), isInexact));
  requireTypes(rule.getArgumentTypes(), operands,
               "its gradient rule to take its arguments, its results and their cotangents,");
  requireTypes(rule.getResultTypes(),
               llvm::filter_to_vector(function.getArgumentTypes(), isInexact),
               "its gradient rule to give a gradient for each real or complex argument,");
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
    size_t count = isa<GradOp, JacobianOp>(op) ? op->getNumOperands() : callee.getNumInputs();
    requireTypes(TypeRange(op->getOperands()).take_front(count), callee.getInputs(),
                 "the arguments");
    if (auto jvp = dyn_cast<JvpOp>(op))
      return checkTangents(jvp, callee);
    if (auto jacobian = dyn_cast<JacobianOp>(op))
      return checkJacobian(jacobian, callee);
    if (isa<VjpOp>(op))
      checkCotangents(op->getOperands().drop_front(count), callee);
    else if (callee.getNumResults() == 0 || describe(callee.getResult(0)).shape.rank() != 0 ||
             !isFloat(describe(callee.getResult(0)).dtype))
      fail("needs the first result of @", name.getValue().str(),
           " to be real and of rank 0; reduce it with sparse.sum, or use sparse.vjp");

    auto results = llvm::to_vector(callee.getResults());
    for (Type type : differentiatedTypes(op, callee)) {
      bool isDeclared = results.size() < op->getNumResults();
      results.push_back(isDeclared ? gradientType(type, op->getResultTypes()[results.size()])
                                   : type);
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

LogicalResult JvpOp::verifySymbolUses(SymbolTableCollection &symbolTable) {
  return verifyDerivative(*this, symbolTable);
}

LogicalResult JacobianOp::verifySymbolUses(SymbolTableCollection &symbolTable) {
  return verifyDerivative(*this, symbolTable);
}

LogicalResult SparseDialect::verifyOperationAttribute(Operation *op, NamedAttribute attribute) {
  return runCheck(op, [&] {
    StringRef name = attribute.getName();
    if (name == kCustomVjp)
      return checkCustomRule(dyn_cast<func::FuncOp>(op), attribute.getValue());
    if (name == kRecompute && (!isa<scf::ForOp>(op) || !isa<UnitAttr>(attribute.getValue())))
      fail("has ", name.str(), ", which is a flag of scf.for");
    // A slip would leave the graph running, but with another gradient or far more memory.
    for (StringRef known : {kCustomVjp, kRecompute})
      if (name != known && name.edit_distance(known) <= 2)
        fail("has the unknown attribute ", name.str(), "; did you mean '", known.str(), "'?");
  });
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
