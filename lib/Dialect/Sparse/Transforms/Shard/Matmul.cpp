#include "Sharder.h"

#include "sparse-mlir/Dialect/AttentionOps.h"
#include "sparse-mlir/Dialect/SolveOps.h"

namespace sparse_mlir::compiler {
namespace {

bool isMatrix(Value value) {
  return !isDense(value.getType()) && describe(value).sparseRank() == 2;
}

bool comesFromSoftmax(Value weights) {
  while (auto dropout = weights.getDefiningOp<DropoutOp>())
    weights = dropout.getInput();
  return weights.getDefiningOp<SoftmaxOp>() != nullptr;
}

/// A matrix that is split by rows, and what it needs of tensors that go with its columns.
class Neighbours {
public:
  Neighbours(Sharder &sharder, Value matrix)
      : matrix(sharder.split(matrix, 0)), compact(sharder.compact(this->matrix.local)),
        halo(sharder.haloOf(compact.columns, sharder.divide(sharder.dim(this->matrix.local, 1)))),
        sharder_(sharder) {}

  Value fetch(Value tensor, int axis) const {
    if (!sharder_.placed(tensor).isSplit())
      return sharder_.make<GatherOp>(localType(tensor.getType(), axis),
                                     {sharder_.vary(sharder_.whole(tensor)), compact.columns},
                                     sharder_.integer("axis", axis));
    return sharder_.fetch(halo, sharder_.split(tensor, axis));
  }
  /// The same, for a tensor that must have one slice for each column.
  Value fetchChecked(Value tensor, int axis) const {
    if (!sharder_.placed(tensor).isSplit())
      sharder_.requireSame(halo.division,
                           sharder_.divide(sharder_.dim(sharder_.whole(tensor), axis)));
    return fetch(tensor, axis);
  }
  Value rowsOf(Value tensor, int axis) const {
    return sharder_.split(tensor, axis, matrix.division).local;
  }

  const Placed matrix;
  const RankBuilder::Compact compact;
  const Halo halo;

private:
  Sharder &sharder_;
};

/// A sparse matrix times a tensor that is split by rows.
Placed multiplyByRows(Sharder &sharder, MatmulOp op) {
  Placed rhs = sharder.placed(op.getRhs());
  bool isSum = op.getReduce() == "sum";
  if (Placed lhs = sharder.placed(op.getLhs()); lhs.axis == 1 && isSum) {
    Value matrix = sharder.permute(lhs.local, swapping(rankOf(lhs.local), 0, 1));
    sharder.requireSame(lhs.division, rhs.division);
    Placed product = sharder.multiplyTransposed({matrix, 0, lhs.division}, rhs.local);
    product.local = sharder.make<ToDenseOp>(localType(op.getType(), 0), product.local);
    return product;
  }
  // Attention needs each row's entries together.
  if (isSum && !comesFromSoftmax(op.getLhs())) {
    Placed lhs = sharder.split(op.getLhs(), 0);
    return {sharder.multiply(lhs, rhs, localType(op.getType(), 0)), 0, lhs.division};
  }
  Neighbours graph(sharder, op.getLhs());
  return sharder.apply(
      op, {sharder.relabel(graph.matrix.local, graph.compact.pattern), graph.fetch(op.getRhs(), 0)},
      0, graph.matrix.division);
}

Placed shardMatmul(Sharder &sharder, MatmulOp op) {
  Placed lhs = sharder.placed(op.getLhs());
  Placed rhs = sharder.placed(op.getRhs());
  int heads = describe(lhs.local).denseDims;
  int lhsRank = rankOf(lhs.local) - heads;
  int rhsRank = rankOf(rhs.local) - heads;
  int lhsInner = lhsRank - 1;
  bool areDense = isDense(lhs.local.getType()) && isDense(rhs.local.getType());

  if (!rhs.isSplit() && rhsRank <= 2 && lhs.axis < lhsInner)
    return sharder.apply(op, {lhs.local, sharder.vary(rhs.local)}, lhs.axis, lhs.division);
  if (!lhs.isSplit() && lhsRank <= 2 && heads == 0 && rhsRank == 2 && rhs.axis == 1)
    return sharder.apply(op, {sharder.vary(lhs.local), rhs.local}, lhsRank - 1, rhs.division);
  Value division = lhs.isSplit() ? lhs.division : rhs.division;
  if (lhsRank > 2 && lhsRank == rhsRank && lhs.axis <= 0 && rhs.axis <= 0)
    return sharder.apply(op,
                         {sharder.split(op.getLhs(), 0, division).local,
                          sharder.split(op.getRhs(), 0, division).local},
                         0, division);
  if (lhsRank > 2 || rhsRank > 2 || !isDense(op.getType()))
    refuse("every rank would need all of an operand that is split");
  if (isMatrix(lhs.local) && isDense(rhs.local.getType()) && rhs.axis == 0)
    return multiplyByRows(sharder, op);
  if ((lhs.isSplit() && lhs.axis != lhsInner) || rhs.axis > 0 || op.getReduce() != "sum")
    refuse("every rank would need all of an operand that is split",
           areDense ? "; for a few of the products, use masked_matmul" : "");
  return {sharder.sumOverRanks(sharder.copy(op, op.getType(),
                                            {sharder.split(op.getLhs(), lhsInner, division).local,
                                             sharder.split(op.getRhs(), 0, division).local}))};
}

Placed shardMaskedMatmul(Sharder &sharder, MaskedMatmulOp op) {
  int rank = rankOf(op.getResult());
  if (!isMatrix(op.getMask()) || rank - describe(op.getResult()).denseDims != 2 ||
      !isSparse(op.getType()))
    refuse("its result must be a sparse matrix, and no batch");
  Neighbours graph(sharder, op.getMask());
  Type type = localType(op.getType(), 0);
  Value scores = sharder.copy(op, localType(type, 1),
                              {graph.rowsOf(op.getLhs(), 0),
                               graph.fetchChecked(op.getRhs(), rank - 1), graph.compact.pattern});
  return {sharder.make<WithValuesOp>(type, {graph.matrix.local, sharder.storedValues(scores)}), 0,
          graph.matrix.division};
}

Placed shardAttention(Sharder &sharder, AttentionOp op) {
  if (!isMatrix(op.getMask()) || op.getBias())
    refuse("it needs one mask for the whole batch, and no `bias`");
  Neighbours graph(sharder, op.getMask());
  auto lengthAxis = [](Value tensor) { return rankOf(tensor) - 2; };
  SmallVector<Value> operands = {graph.rowsOf(op.getQ(), lengthAxis(op.getQ())),
                                 graph.fetchChecked(op.getK(), lengthAxis(op.getK())),
                                 graph.fetchChecked(op.getV(), lengthAxis(op.getV())),
                                 graph.compact.pattern};
  for (Value bias : op.getBiases()) {
    if (!isDense(bias.getType()) || rankOf(bias) == 0)
      refuse("its key_bias must be a tensor with an element for each key");
    operands.push_back(graph.fetchChecked(bias, rankOf(bias) - 1));
  }
  return sharder.apply(op, operands, lengthAxis(op.getResult()), graph.matrix.division);
}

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
      sharder.map<ConjOp>(sharder.multiplyTransposed({matrix, 0, division}, probe).local);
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
  Value eye = sharder.eyeRows(matrix.getType(), division, sharder.totalOf(division));
  Value diagonal = sharder.make<SumOp>(sharder.tensorType(1, element),
                                       sharder.make<MaskAsOp>(matrix.getType(), {matrix, eye}),
                                       sharder.integers("axes", 1));
  sharder.requireNone(
      sharder.map<CompareOp>({sharder.map<RealOp>(diagonal, real), sharder.constant(0.0, real)},
                             sharder.getI1Type(), sharder.text("predicate", "le")),
      "the matrix is not positive definite: an element of its diagonal is not positive");
  return sharder.map<DivideOp>({sharder.constant(1.0, element), diagonal});
}

Placed shardSolve(Sharder &sharder, SolveOp op) {
  if (op.getMethod() != "cg" || !isMatrix(op.getA()))
    refuse("only the method \"cg\" can be, for one matrix");
  Neighbours graph(sharder, op.getA());
  Value division = graph.matrix.division;
  sharder.requireSame(division, graph.halo.division);
  DType given = describe(op.getResult()).dtype;
  Type wide = elementType(op.getContext(), accumulatorOf(given));
  Value values = sharder.convert(sharder.storedValues(graph.matrix.local), wide);
  Value frozen = sharder.withValues(
      graph.matrix.local, sharder.make<StopGradientOp>(values.getType(), values), Layout::Csr);
  auto real = cast<FloatType>(elementType(op.getContext(), realPartOf(given)));
  requireHermitian(sharder, graph, frozen,
                   std::ldexp(1.0, 1 - static_cast<int>(real.getFPMantissaWidth())));

  Value b = sharder.convert(graph.rowsOf(op.getB(), 0), wide);
  SmallVector<NamedAttribute> attributes = {
      {"tolerance",
       sharder.getF64FloatAttr(op.getTolerance().value_or(real.isF64() ? 1e-10 : 1e-5))}};
  if (std::optional<int64_t> most = op.getMaxIterations())
    attributes.push_back(sharder.integer("max_iterations", *most));
  Value x = sharder.make<ShardIterateOp>(
      sharder.tensorType(2, wide),
      {graph.compact.pattern, values, sharder.pad(b, 0, 2 - rankOf(b)),
       invertDiagonal(sharder, frozen, division), graph.halo.plan, graph.halo.sent, division},
      attributes);
  return {sharder.make<CastOp>(localType(op.getType(), 0), sharder.reshape(x, sharder.sizesOf(b))),
          0, division};
}

} // namespace

void addProductShardRules() {
  Sharder::addRule<MatmulOp>(shardMatmul);
  Sharder::addRule<MaskedMatmulOp>(shardMaskedMatmul);
  Sharder::addRule<AttentionOp>(shardAttention);
  Sharder::addRule<SolveOp>(shardSolve);
}

} // namespace sparse_mlir::compiler
