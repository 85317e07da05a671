#include "Neighbours.h"

namespace sparse_mlir::compiler::sparse {
namespace {

bool comesFromSoftmax(Value weights) {
  while (auto dropout = weights.getDefiningOp<DropoutOp>())
    weights = dropout.getInput();
  return weights.getDefiningOp<SoftmaxOp>() != nullptr;
}

/// The first of equal extremes gets the gradient, so a row's entries stay in the user's order.
Placed takeExtremes(Sharder &sharder, MatmulOp op) {
  Placed lhs = sharder.split(op.getLhs(), 0);
  auto [columns, pattern] = sharder.compact(lhs.local);
  auto lookup = sharder.lookUp(columns, sharder.divide(sharder.dim(lhs.local, 1)));
  Value fetched = sharder.fetch(lookup.halo, sharder.placed(op.getRhs()));
  Value rows = sharder.make<GatherOp>(fetched.getType(), {fetched, lookup.positions});
  return sharder.apply(op, {sharder.relabel(lhs.local, pattern), rows}, 0, lhs.division);
}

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
  if (op.getReduce() == "max" || op.getReduce() == "min")
    return takeExtremes(sharder, op);
  // Attention needs each row's entries together.
  if (isSum && !comesFromSoftmax(op.getLhs())) {
    Placed lhs = sharder.split(op.getLhs(), 0);
    return {sharder.multiply(lhs, rhs, localType(op.getType(), 0)), 0, lhs.division};
  }
  Neighbours graph(sharder, op.getLhs());
  return sharder.apply(
      op, {sharder.relabel(graph.byPlaces, graph.compact.pattern), graph.fetch(op.getRhs(), 0)}, 0,
      graph.matrix.division);
}

Placed shard(Sharder &sharder, MatmulOp op) {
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

Placed shard(Sharder &sharder, MaskedMatmulOp op) {
  int rank = rankOf(op.getResult());
  if (!isMatrix(op.getMask()) || rank - describe(op.getResult()).denseDims != 2 ||
      !isSparse(op.getType()))
    refuse("its result must be a sparse matrix, and no batch");
  Neighbours graph(sharder, op.getMask());
  Type type = localType(op.getType(), 0);
  Value scores = sharder.copy(op, localType(type, 1),
                              {graph.rowsOf(op.getLhs(), 0),
                               graph.fetchChecked(op.getRhs(), rank - 1), graph.compact.pattern});
  return sharder.fromPlaces(graph.matrix, sharder.storedValues(scores), type);
}

} // namespace

SPARSE_SHARD_RULES(MatmulOps)

} // namespace sparse_mlir::compiler::sparse
