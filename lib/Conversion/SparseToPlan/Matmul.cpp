#include "Spgemm.h"

namespace sparse_mlir::compiler {
namespace {

Value repeat(Splitter &splitter, Value pattern, ArrayRef<Size> batch) {
  Type type = splitter.patternType(rankOf(pattern) + static_cast<int>(batch.size()));
  return splitter.make<RepeatOp>(type, {pattern, splitter.shape(batch)});
}

/// A vector as a matrix of one row.
Parts asRow(Splitter &splitter, const Parts &vector) {
  if (vector.isSparse())
    return {repeat(splitter, vector.pattern, Size(1)), vector.values};
  return splitter.pad(vector.values, 1, 0);
}

Value swapLast(Splitter &splitter, Value matrix) {
  return splitter.transpose(matrix, swappingLast(rankOf(matrix)));
}

/// The plans take one vector at most, so the first of two becomes a row.
Parts sparseDot(Splitter &splitter, const Parts &lhs, const Parts &rhs) {
  Value product = splitter.toDense(sparseProduct(splitter, asRow(splitter, lhs), rhs));
  return splitter.reshape(product, splitter.denseSizesOf(lhs));
}

Parts split(Splitter &splitter, sparse::MatmulOp op) {
  Parts lhs = splitter.parts(op.getLhs());
  Parts rhs = splitter.parts(op.getRhs());
  if (lhs.isSparse() && rhs.isSparse())
    return lhs.sparseRank() == 1 && rhs.sparseRank() == 1 ? sparseDot(splitter, lhs, rhs)
                                                          : sparseProduct(splitter, lhs, rhs);
  int heads = lhs.isSparse() ? lhs.denseDims() : 0;
  bool lhsIsVector = lhs.rank() == 1 + heads;
  bool rhsIsVector = rhs.rank() == 1 + heads;
  if (lhsIsVector)
    lhs = asRow(splitter, lhs);

  Value product;
  if (rhs.isSparse()) {
    // a b = (b^T a^T)^T
    Value dense = swapLast(splitter, lhs.values);
    dense = splitter.make<CheckFactorsOp>(
        dense.getType(),
        {dense, splitter.shapeOf(splitter.dense(op.getLhs())), splitter.shapeOf(rhs.pattern)});
    product = swapLast(splitter,
                       rhsIsVector ? splitter.spmm(asRow(splitter, rhs).pattern, rhs.values, dense)
                                   : splitter.spmmTransposed(rhs.pattern, rhs.values, dense));
  } else {
    Value dense = splitter.pad(rhs.values, 0, rhsIsVector ? 1 : 0);
    product = lhs.isSparse() ? splitter.spmm(lhs.pattern, lhs.values, dense, op.getReduce())
                             : splitter.gemm(lhs.values, dense);
  }

  if (!lhsIsVector && !rhsIsVector)
    return product;
  SizeList sizes = splitter.sizesOf(product);
  if (lhsIsVector)
    sizes.erase(sizes.end() - 2 - heads);
  if (rhsIsVector)
    sizes.pop_back();
  return splitter.reshape(product, sizes);
}

Parts split(Splitter &splitter, sparse::MaskedMatmulOp op) {
  Value lhs = splitter.dense(op.getLhs());
  Value rhs = splitter.dense(op.getRhs());
  Value pattern = splitter.parts(op.getMask()).pattern;
  ValueType result = describe(op.getResult());
  int heads = result.denseDims;
  if (int missing = result.sparseRank() - rankOf(pattern); missing > 0) {
    SizeList batch = splitter.join(ArrayRef(splitter.sizesOf(lhs)).drop_back(heads + 2),
                                   ArrayRef(splitter.sizesOf(rhs)).drop_back(heads + 2));
    pattern = repeat(splitter, pattern, ArrayRef(batch).take_front(missing));
  }
  int rank = rankOf(rhs);
  rhs = splitter.transpose(rhs, swapping(rank, rank - heads - 2, rank - 1));
  return {pattern, splitter.sddmm(pattern, lhs, rhs, heads)};
}

} // namespace

SPARSE_SPLIT_RULES(sparse::MatmulOps)

} // namespace sparse_mlir::compiler
