#include "Splitter.h"

namespace sparse_mlir::compiler {
namespace {

double epsilonOf(Type element) {
  if (auto complex = dyn_cast<ComplexType>(element))
    element = complex.getElementType();
  return std::ldexp(1.0, 1 - static_cast<int>(cast<FloatType>(element).getFPMantissaWidth()));
}

/// For values of 32 or 64 bits, and a right side with columns.
Value solveColumns(Splitter &splitter, sparse::SolveOp op, const Parts &a, Value rhs) {
  auto number = [&](StringRef name, double value) {
    return NamedAttribute(name, splitter.getF64FloatAttr(value));
  };
  NamedAttribute method = splitter.text("method", op.getMethod());
  NamedAttribute precision = number("precision", epsilonOf(elementOf(op.getType())));
  if (op.getMethod() == "lu" || op.getMethod() == "cholesky") {
    auto planType = [&](StringRef kind) { return PlanType::get(op.getContext(), kind); };
    Value plan = splitter.make<EliminateOp>(planType("elimination"), a.pattern, method);
    Value factors =
        splitter.make<FactorOp>(planType("factors"), {plan, a.pattern, a.values}, precision);
    return splitter.make<SubstituteOp>(rhs.getType(), {a.pattern, a.values, rhs, factors});
  }
  bool isDouble = realPartOf(describe(rhs).dtype) == DType::F64;
  SmallVector<NamedAttribute> attributes = {
      method, precision, number("tolerance", op.getTolerance().value_or(isDouble ? 1e-10 : 1e-5))};
  if (std::optional<int64_t> most = op.getMaxIterations())
    attributes.push_back(splitter.integer("max_iterations", *most));
  return splitter.make<IterateOp>(rhs.getType(), {a.pattern, a.values, rhs}, attributes);
}

Parts split(Splitter &splitter, sparse::SolveOp op) {
  Parts a = splitter.parts(op.getA());
  Value b = splitter.dense(op.getB());
  int missing = a.rank() - rankOf(b);
  SizeList sizes = splitter.sizesOf(a.pattern);
  sizes.pop_back();
  if (missing == 0)
    sizes.push_back(splitter.sizesOf(b).back());
  b = splitter.checkShape(b, sizes, "the right side");

  Type wide = elementType(op.getContext(), accumulatorOf(describe(b).dtype));
  Value x = solveColumns(splitter, op, {a.pattern, splitter.convert(a.values, wide)},
                         splitter.pad(splitter.convert(b, wide), 0, missing));
  return splitter.convert(splitter.reshape(x, sizes), a.element());
}

} // namespace

SPARSE_SPLIT_RULES(sparse::SolveOps)

} // namespace sparse_mlir::compiler
