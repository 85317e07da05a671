#include "Definitions.h"

#include "sparse-mlir/Dialect/Utils/Rules.h"
#include "sparse-mlir/Support/Words.h"

#include "sparse-mlir/Dialect/Rules.cpp.inc"

namespace sparse_mlir::compiler {
namespace {

LogicalResult refuseAttribute(Operation *op, StringRef name) {
  std::vector<std::string> known;
  for (StringAttr candidate : op->getName().getAttributeNames())
    if (candidate != "literals" && candidate != "callee")
      known.push_back(candidate.str());
  std::string hint = suggestion(name, known);
  if (hint.empty())
    hint = "; it takes " + (known.empty() ? "none" : llvm::join(known, ", "));
  return op->emitOpError("has no attribute '") << name << "'" << hint;
}

} // namespace

bool isOfOtherDialect(StringRef attribute) {
  return attribute.contains('.') && !attribute.starts_with("sparse.");
}

LogicalResult verifyStrictly(Operation *op) {
  for (NamedAttribute attribute : op->getDiscardableAttrs())
    if (!isOfOtherDialect(attribute.getName()))
      return refuseAttribute(op, attribute.getName());
  return runCheck(op, [&] {
    for (TypeRange types : {TypeRange(op->getOperands()), TypeRange(op->getResults())})
      for (Type type : types)
        if (!type.hasTrait<Counted>())
          describe(type);
  });
}

LogicalResult runCheck(Operation *op, function_ref<void()> check) {
  try {
    check();
    return success();
  } catch (const Error &error) {
    return op->emitOpError(error.what());
  }
}

void requireDomain(DType dtype, Domain domain) {
  if (domain == Domain::Numbers && dtype == DType::I1)
    fail("is not defined for i1; cast to an integer type first");
  if (domain == Domain::Ordered && isComplex(dtype))
    fail("is not defined for ", dtype, ", which has no order; take real or abs first");
  if ((domain == Domain::Inexact && isInteger(dtype)) ||
      (domain == Domain::Floats && !isFloat(dtype)))
    fail("is not defined for ", dtype, "; cast to a floating-point type first");
}

void requireSameElements(ValueRange values) {
  for (Value value : values)
    if (describe(value).dtype != describe(values[0]).dtype)
      fail("mixes the element types ", describe(values[0]).dtype, " and ", describe(value).dtype,
           "; convert one with sparse.cast");
}

DType yielded(DType dtype, Yields yields) {
  if (yields == Yields::Flag)
    return DType::I1;
  return yields == Yields::Real ? realPartOf(dtype) : dtype;
}

} // namespace sparse_mlir::compiler
