#include "SizeChecks.h"

#include "sparse-mlir/Support/Error.h"

namespace sparse_mlir::runtime {

DenseRows::DenseRows(const Shape &shape, int headRank)
    : batch(shape.slice(0, shape.rank() - headRank - 2)), rows(shape[batch.rank()]),
      heads(shape.slice(batch.rank() + 1, shape.rank() - 1)), features(shape.back()) {}

std::optional<Shape> commonBatch(const Shape &sparseBatch, const Shape &denseBatch) {
  std::optional<Shape> batch = tryBroadcast(sparseBatch, denseBatch);
  if (batch && batch->from(batch->rank() - sparseBatch.rank()) != sparseBatch)
    return std::nullopt;
  return batch;
}

void checkValueCount(const Shape &values, int64_t count) {
  if (values[0] != count)
    fail("there are ", values[0], " values for ", count, " stored entries");
}

void checkEntryCount(const Shape &values, int64_t count) {
  if (values[0] != count)
    fail("the pattern has ", count, " entries, but there are ", values[0], " values");
}

void checkDeclared(const Shape &found, const Shape &declared) {
  if (!conforms(found, declared))
    fail("a type declares the shape ", declared, ", but the value has ", found);
}

void checkExpected(const Shape &found, const Shape &expected, std::string_view what) {
  if (found != expected)
    fail("expected the shape ", expected, " for ", what, ", but found ", found);
}

void checkFits(const Shape &dense, const Shape &sparse) {
  if (broadcast(dense.slice(0, sparse.rank()), sparse) != sparse)
    fail("the shape ", dense, " would stretch a sparse operand of ", sparse,
         ", but a sparse dimension is never stretched implicitly");
}

void checkStretches(const Shape &from, const Shape &to) {
  if (tryBroadcast(from, to) != to)
    fail("cannot broadcast ", from, " to ", to);
}

void checkReadable(const Shape &dense, const Shape &sparse) {
  for (int axis = 0; axis < sparse.rank(); ++axis)
    if (dense[axis] != sparse[axis] && dense[axis] != 1)
      fail("the dense shape ", dense, " does not broadcast to the sparse shape ", sparse,
           sparse[axis] == 1 ? "; a sparse dimension is never stretched" : "");
}

void checkEqualPatterns(const Shape &a, const Shape &b) {
  if (a != b)
    fail("the sparse shapes ", a, " and ", b, " differ, and sparse dimensions are never stretched");
}

Shape checkGemm(const Shape &lhs, const Shape &rhs) {
  if (int64_t rows = rhs[rhs.rank() - 2]; lhs.back() != rows)
    fail("cannot multiply ", lhs, " by ", rhs, ": the inner sizes ", lhs.back(), " and ", rows,
         " differ");
  std::optional<Shape> batch = tryBroadcast(batchOf(lhs), batchOf(rhs));
  if (!batch)
    fail("cannot multiply ", lhs, " by ", rhs, ": the batches do not broadcast");
  return *batch;
}

Shape checkSpmm(const Shape &sparse, const Shape &dense, int headRank) {
  auto refuse = [&](const auto &...cause) {
    fail("cannot multiply sparse ", sparse, " by dense ", dense, ": ", cause...);
  };
  Shape pattern = sparse.slice(0, sparse.rank() - headRank);
  DenseRows rows(dense, headRank);
  if (rows.rows != pattern.back())
    refuse("the inner sizes ", pattern.back(), " and ", rows.rows, " differ");
  if (Shape heads = sparse.from(pattern.rank()); rows.heads != heads)
    refuse("the heads ", heads, " and ", rows.heads, " differ");
  return commonBatchOrRefuse(batchOf(pattern), rows.batch, refuse);
}

Shape checkSddmm(const Shape &mask, const Shape &lhsShape, const Shape &rhsShape, int headRank) {
  DenseRows lhs(lhsShape, headRank);
  DenseRows rhs(rhsShape, headRank);
  // Errors show `rhs` as `masked_matmul` takes it, features first.
  auto refuse = [&](const auto &...cause) {
    fail("cannot multiply ", lhsShape, " by ",
         rhs.batch + Shape{rhs.features} + rhs.heads + Shape{rhs.rows}, " at a mask of ", mask,
         ": ", cause...);
  };
  if (lhs.features != rhs.features)
    refuse("the inner sizes ", lhs.features, " and ", rhs.features, " differ");
  if (lhs.heads != rhs.heads)
    refuse("the heads ", lhs.heads, " and ", rhs.heads, " differ");
  if (Shape product{lhs.rows, rhs.rows}; product != mask.from(mask.rank() - 2))
    refuse("the product is ", product);
  std::optional<Shape> denseBatch = tryBroadcast(lhs.batch, rhs.batch);
  if (!denseBatch)
    refuse("the batches do not broadcast");
  return commonBatchOrRefuse(batchOf(mask), *denseBatch, refuse);
}

} // namespace sparse_mlir::runtime
