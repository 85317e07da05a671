#include "SizeChecks.h"

#include "sparse-mlir/Runtime/Core/Call.h"

namespace sparse_mlir::runtime {
namespace {

Shape batchOfMatrices(const Shape &shape) { return shape.slice(0, shape.rank() - 2); }

void checkProduct(const Call &call, std::string_view rule) {
  auto headRank = static_cast<int>(call.integer("head_dims"));
  for (int operand = 0; operand < call.operandCount(); ++operand)
    if (call.sizes(operand).rank() < 2 + (rule == "sddmm" && operand == 0 ? 0 : headRank))
      fail("a factor has too few dimensions");
  if (rule == "gemm")
    checkGemm(call.sizes(0), call.sizes(1));
  else if (rule == "spmm")
    checkSpmm(call.sizes(0), call.sizes(1), headRank);
  else
    checkSddmm(call.sizes(0), call.sizes(1), call.sizes(2), headRank);
}

} // namespace

DenseRows::DenseRows(const Shape &shape, int headRank)
    : batch(shape.slice(0, shape.rank() - headRank - 2)), rows(shape[batch.rank()]),
      heads(shape.slice(batch.rank() + 1, shape.rank() - 1)), features(shape.back()) {}

std::optional<Shape> commonBatch(const Shape &sparseBatch, const Shape &denseBatch) {
  std::optional<Shape> batch = tryBroadcast(sparseBatch, denseBatch);
  if (batch && batch->from(batch->rank() - sparseBatch.rank()) != sparseBatch)
    return std::nullopt;
  return batch;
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
  std::optional<Shape> batch = tryBroadcast(batchOfMatrices(lhs), batchOfMatrices(rhs));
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
  if (!tryBroadcast(batchOfMatrices(pattern), rows.batch))
    refuse("the batches do not broadcast");
  std::optional<Shape> batch = commonBatch(batchOfMatrices(pattern), rows.batch);
  if (!batch)
    refuse("a sparse dimension is never stretched");
  return *batch;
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
  if (!denseBatch || !tryBroadcast(batchOfMatrices(mask), *denseBatch))
    refuse("the batches do not broadcast");
  std::optional<Shape> batch = commonBatch(batchOfMatrices(mask), *denseBatch);
  if (!batch)
    refuse("a sparse dimension is never stretched");
  return *batch;
}

SPARSE_RUNTIME_OP(check_sizes) {
  std::string_view rule = call.text("rule", "elementwise");
  if (rule == "gemm" || rule == "spmm" || rule == "sddmm")
    return checkProduct(call, rule);
  Shape first = call.sizes(0);
  if (rule == "elementwise") {
    for (int operand = 1; operand < call.operandCount(); ++operand)
      first = broadcast(first, call.sizes(operand));
  } else if (rule == "refine") {
    checkDeclared(first, static_cast<Tensor &>(call.operand(1)).integers(call.context()));
  } else if (rule == "check_shape") {
    checkExpected(first, call.sizes(1), call.text("what"));
  } else if (rule == "check_fits") {
    checkFits(first, call.sizes(1));
  } else if (rule == "broadcast") {
    checkStretches(first, call.sizes(1));
  } else if (rule == "read_at") {
    checkReadable(first, call.sizes(1));
  } else {
    checkEqualPatterns(first, call.sizes(1));
  }
}

} // namespace sparse_mlir::runtime
