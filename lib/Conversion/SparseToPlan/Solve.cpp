#include "Splitter.h"

namespace sparse_mlir::compiler {
namespace {

NamedAttribute number(Splitter &splitter, StringRef name, double value) {
  return {name, splitter.getF64FloatAttr(value)};
}

/// The machine epsilon of the type that the user's values have.
NamedAttribute precisionOf(Splitter &splitter, Operation *op) {
  Type element = elementOf(op->getOperand(0).getType());
  if (auto complex = dyn_cast<ComplexType>(element))
    element = complex.getElementType();
  auto bits = static_cast<int>(cast<FloatType>(element).getFPMantissaWidth());
  return number(splitter, "precision", std::ldexp(1.0, 1 - bits));
}

Type planType(Splitter &splitter, StringRef kind) {
  return PlanType::get(splitter.getContext(), kind);
}

/// A system as its kernels take it: in 32 or 64 bits, and with a right side that has columns.
class System {
public:
  System(Splitter &splitter, Parts a, Value b)
      : splitter_(splitter), element_(a.element()), missing_(a.rank() - rankOf(b)),
        wide_(elementType(splitter.getContext(), accumulatorOf(describe(b).dtype))) {
    sizes = splitter.sizesOf(a.pattern);
    sizes.pop_back();
    if (missing_ == 0)
      sizes.push_back(splitter.sizesOf(b).back());
    rhs = columnsOf(b, "the right side");
    pattern = a.pattern;
    values = splitter.convert(a.values, wide_);
  }

  /// Of a tensor that must be like the right side.
  Value columnsOf(Value given, StringRef what) const {
    Value checked = splitter_.checkShape(given, sizes, what);
    return splitter_.pad(splitter_.convert(checked, wide_), 0, missing_);
  }
  /// The other way.
  Value resultOf(Value columns) const {
    return splitter_.convert(splitter_.reshape(columns, sizes), element_);
  }

  Value pattern, values, rhs;
  /// Of the user's vectors.
  SizeList sizes;

private:
  Splitter &splitter_;
  Type element_;
  int missing_;
  Type wide_;
};

/// With the values in 32 or 64 bits.
Parts widened(Splitter &splitter, const Parts &a) {
  Type wide = elementType(splitter.getContext(), accumulatorOf(describe(a.values).dtype));
  return {a.pattern, splitter.convert(a.values, wide)};
}

Value factor(Splitter &splitter, auto op, const Parts &wide) {
  Value plan = splitter.make<EliminateOp>(planType(splitter, "elimination"), wide.pattern,
                                          splitter.text("method", op.getMethod()));
  return splitter.make<FactorOp>(planType(splitter, "factors"), {plan, wide.pattern, wide.values},
                                 precisionOf(splitter, op));
}

/// Those that the op's matrix has, or new ones.
Value factorsFor(Splitter &splitter, auto op, const Parts &wide) {
  if (!isa<FactorsType>(op.getA().getType()))
    return factor(splitter, op, wide);
  return splitter.make<RecallFactorsOp>(planType(splitter, "factors"),
                                        {wide.pattern, wide.values, splitter.dense(op.getA())},
                                        precisionOf(splitter, op));
}

Value solveDirectly(Splitter &splitter, sparse::SolveOp op, const System &system) {
  Value factors = factorsFor(splitter, op, {system.pattern, system.values});
  return splitter.make<SubstituteOp>(system.rhs.getType(),
                                     {system.pattern, system.values, system.rhs, factors});
}

Value solveIteratively(Splitter &splitter, sparse::SolveOp op, const System &system) {
  Value preconditioner = splitter.make<PreconditionOp>(
      planType(splitter, "preconditioner"), {system.pattern, system.values},
      {precisionOf(splitter, op), splitter.flag("definite", op.getMethod() == "cg"),
       splitter.text("kind", op.getPreconditioner())});
  SmallVector<Value> operands = {system.pattern, system.values, system.rhs, preconditioner};
  if (op.getGuess()) {
    Value guess = system.columnsOf(splitter.dense(op.getGuess()), "the guess");
    operands.push_back(splitter.make<StopGradientOp>(guess.getType(), guess));
  }
  bool isDouble = realPartOf(describe(system.rhs).dtype) == DType::F64;
  SmallVector<NamedAttribute> attributes = {
      splitter.text("method", op.getMethod()),
      number(splitter, "tolerance", op.getTolerance().value_or(isDouble ? 1e-10 : 1e-5))};
  if (std::optional<int64_t> most = op.getMaxIterations())
    attributes.push_back(splitter.integer("max_iterations", *most));
  return splitter.make<IterateOp>(system.rhs.getType(), operands, attributes);
}

Parts split(Splitter &splitter, sparse::SolveOp op) {
  System system(splitter, splitter.parts(op.getA()), splitter.dense(op.getB()));
  bool isDirect = op.getMethod() == "lu" || op.getMethod() == "cholesky";
  return system.resultOf((isDirect ? solveDirectly : solveIteratively)(splitter, op, system));
}

Parts split(Splitter &splitter, sparse::FactorOp op) {
  Parts a = splitter.parts(op.getA());
  Value factors = factor(splitter, op, widened(splitter, a));
  return {a.pattern, splitter.make<AttachFactorsOp>(a.values.getType(), {a.values, factors})};
}

Parts split(Splitter &splitter, sparse::LogdetOp op) {
  Parts a = widened(splitter, splitter.parts(op.getA()));
  Type real = elementType(op.getContext(), realPartOf(describe(a.values).dtype));
  Value result = splitter.make<LogdetOp>(splitter.tensorType(a.rank() - 2, real),
                                         {a.pattern, a.values, factorsFor(splitter, op, a)});
  return splitter.convert(result, resultElement(op));
}

/// `x` is the lower part of the solution for `[b, 0]`.
Parts split(Splitter &splitter, sparse::LstsqOp op) {
  System system(splitter, splitter.parts(op.getA()), splitter.dense(op.getB()));
  Value factors = splitter.make<FactorAugmentedOp>(
      planType(splitter, "factors"), {system.pattern, system.values},
      {number(splitter, "damping", op.getDamping()), precisionOf(splitter, op)});
  Type type = system.rhs.getType();
  int axis = rankOf(system.pattern) - 2;
  SizeList sizes = splitter.sizesOf(system.rhs);
  system.sizes[axis] = sizes[axis] = splitter.sizesOf(system.pattern).back();
  Value zeros = splitter.broadcast(splitter.constant(0.0, elementOf(type)), sizes);
  Operation *solution = splitter.build<SubstituteAugmentedOp>(
      {type, type}, {system.pattern, system.values, system.rhs, zeros, factors});
  return system.resultOf(solution->getResult(1));
}

Splitter::Results split(Splitter &splitter, sparse::EigshOp op) {
  Parts a = splitter.parts(op.getA());
  Value pattern = a.pattern;
  SmallVector<Parts, 2> matrices = {a};
  if (op.getMass()) {
    matrices.push_back(splitter.parts(op.getMass()));
    pattern = splitter.make<UnionOp>(pattern.getType(), {pattern, matrices[1].pattern});
  }
  Type wide = splitter.getF64Type();
  SmallVector<Value> operands = {pattern};
  for (const Parts &matrix : matrices)
    operands.push_back(splitter.convert(splitter.readAt(matrix, pattern, 0), wide));
  Operation *pairs = splitter.build<EigshOp>(
      {splitter.tensorType(1, wide), splitter.tensorType(2, wide), planType(splitter, "spectrum")},
      operands,
      {splitter.integer("k", op.getK()), splitter.text("which", op.getWhich()),
       precisionOf(splitter, op)});
  return {splitter.convert(pairs->getResult(0), a.element()),
          splitter.convert(pairs->getResult(1), a.element())};
}

} // namespace

SPARSE_SPLIT_RULES(sparse::SolveOps)

} // namespace sparse_mlir::compiler
