#include "Neighbours.h"

namespace sparse_mlir::compiler::sparse {
namespace {

/// Compares the products of a random vector with the matrix and with its conjugate transpose.
void requireHermitian(Sharder &sharder, const Neighbours &graph, Value matrix, double precision) {
  // Sums are made in 32 bits or more, and rounded to a 16-bit type only once.
  constexpr double kRoundings = 256;
  double tolerance =
      2 * precision +
      kRoundings * std::min<double>(precision, std::numeric_limits<float>::epsilon());
  Type element = elementOf(matrix.getType());
  Type real = elementType(sharder.getContext(), realPartOf(describe(matrix).dtype));
  Value division = graph.matrix.division;
  Value rows = sharder.shape(Size(sharder.dim(matrix, 0), 0));
  Value probe = sharder.convert(
      sharder.make<RandomUniformOp>(
          sharder.tensorType(1, real), {sharder.firstOf(division), rows},
          {{"low", sharder.getF64FloatAttr(1)}, {"high", sharder.getF64FloatAttr(2)}}),
      element);
  Value product =
      sharder.make<MatmulOp>(probe.getType(), {sharder.relabel(matrix, graph.compact.pattern),
                                               sharder.fetch(graph.halo, {probe, 0, division})});
  Value mirrored =
      sharder.map<ConjOp>(sharder.multiplyTransposed({matrix, 0, division, matrix}, probe).local);
  Value sizes = sharder.withValues(matrix, sharder.map<AbsOp>(sharder.storedValues(matrix), real),
                                   Layout::Csr);
  Value bound = sharder.map<MultiplyOp>(
      {sharder.make<SumOp>(sharder.tensorType(1, real), sizes, sharder.integers("axes", 1)),
       sharder.constant(tolerance, real)});
  Value gap = sharder.map<AbsOp>(sharder.map<SubtractOp>({product, mirrored}), real);
  sharder.requireNone(
      sharder.map<CompareOp>({gap, bound}, sharder.getI1Type(), sharder.text("predicate", "gt")),
      "the matrix is not symmetric or Hermitian, as cg needs");
}

Value invertDiagonal(Sharder &sharder, Value matrix, Value division) {
  Type element = elementOf(matrix.getType());
  Type real = elementType(sharder.getContext(), realPartOf(describe(matrix).dtype));
  Value rows = sharder.make<IotaOp>(sharder.sizesType(), sharder.lengthOf(division));
  Value places = sharder.map<AddOp>({rows, sharder.firstOf(division)});
  Value eye = sharder.eyeRows(matrix.getType(), division, places, sharder.totalOf(division));
  Value diagonal = sharder.make<SumOp>(sharder.tensorType(1, element),
                                       sharder.make<MaskAsOp>(matrix.getType(), {matrix, eye}),
                                       sharder.integers("axes", 1));
  sharder.requireNone(
      sharder.map<CompareOp>({sharder.map<RealOp>(diagonal, real), sharder.constant(0.0, real)},
                             sharder.getI1Type(), sharder.text("predicate", "le")),
      "the matrix is not positive definite: an element of its diagonal is not positive");
  return sharder.map<DivideOp>({sharder.constant(1.0, element), diagonal});
}

Placed shard(Sharder &sharder, SolveOp op) {
  if (op.getMethod() != "cg" || !isMatrix(op.getA()))
    refuse("only the method \"cg\" can be, for one matrix");
  Neighbours graph(sharder, op.getA());
  Value division = graph.matrix.division;
  sharder.requireSame(division, graph.halo.division);
  DType given = describe(op.getResult()).dtype;
  Type wide = elementType(op.getContext(), accumulatorOf(given));
  Value values = sharder.convert(sharder.storedValues(graph.byPlaces), wide);
  Value frozen = sharder.withValues(
      graph.byPlaces, sharder.make<StopGradientOp>(values.getType(), values), Layout::Csr);
  auto real = cast<FloatType>(elementType(op.getContext(), realPartOf(given)));
  requireHermitian(sharder, graph, frozen,
                   std::ldexp(1.0, 1 - static_cast<int>(real.getFPMantissaWidth())));

  Value b = sharder.convert(graph.rowsOf(op.getB(), 0), wide);
  SmallVector<NamedAttribute> attributes = {
      {"tolerance",
       sharder.getF64FloatAttr(op.getTolerance().value_or(real.isF64() ? 1e-10 : 1e-5))}};
  if (std::optional<int64_t> most = op.getMaxIterations())
    attributes.push_back(sharder.integer("max_iterations", *most));
  Value preconditioner = sharder.make<ShardPreconditionOp>(
      PlanType::get(op.getContext(), "preconditioner"),
      {graph.compact.pattern, values, invertDiagonal(sharder, frozen, division), graph.halo.plan,
       graph.halo.sent, division},
      sharder.text("kind", op.getPreconditioner()));
  auto withColumns = [&](Value rows) { return sharder.pad(rows, 0, 2 - rankOf(b)); };
  SmallVector<Value> operands = {graph.compact.pattern, values,          withColumns(b),
                                 preconditioner,        graph.halo.plan, graph.halo.sent};
  if (op.getGuess()) {
    Value guess = sharder.convert(graph.rowsOf(op.getGuess(), 0), wide);
    operands.push_back(withColumns(sharder.make<StopGradientOp>(guess.getType(), guess)));
  }
  Value x = sharder.make<ShardIterateOp>(sharder.tensorType(2, wide), operands, attributes);
  return {sharder.make<CastOp>(localType(op.getType(), 0), sharder.reshape(x, sharder.sizesOf(b))),
          0, division};
}

} // namespace

SPARSE_SHARD_RULES(SolveOps)

} // namespace sparse_mlir::compiler::sparse
