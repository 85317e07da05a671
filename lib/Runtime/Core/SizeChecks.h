// What some ops demand of their operands' shapes. Each function fails with the op's own message.
// The optimiser may remove these ops, and `check_sizes` then makes the check in their place.
#pragma once

#include "sparse-mlir/Support/Shape.h"

#include <string_view>

namespace sparse_mlir::runtime {

/// The shape of a dense operand of a sparse product: `[batch..., rows, heads..., features]`.
struct DenseRows {
  DenseRows(const Shape &shape, int headRank);

  Shape batch;
  int64_t rows;
  Shape heads;
  int64_t features;
};

/// The broadcast of a sparse and a dense batch. Nothing if there is none, or only one that would
/// stretch the sparse batch.
std::optional<Shape> commonBatch(const Shape &sparseBatch, const Shape &denseBatch);

/// The same, but it calls `refuse`, which fails, with the reason why there is none.
Shape commonBatchOrRefuse(const Shape &sparseBatch, const Shape &denseBatch, const auto &refuse) {
  std::optional<Shape> batch = commonBatch(sparseBatch, denseBatch);
  if (!batch)
    refuse(tryBroadcast(sparseBatch, denseBatch) ? "a sparse dimension is never stretched"
                                                 : "the batches do not broadcast");
  return *batch;
}

/// The dimensions before the last two.
inline Shape batchOf(const Shape &matrices) { return matrices.slice(0, matrices.rank() - 2); }

/// Both fail unless `values` has a block for each of `count` entries, in the words of their ops.
void checkValueCount(const Shape &values, int64_t count);
void checkEntryCount(const Shape &values, int64_t count);

/// For `refine`. A size of -1 is free.
void checkDeclared(const Shape &found, const Shape &declared);
/// For `check_shape`.
void checkExpected(const Shape &found, const Shape &expected, std::string_view what);
/// For `check_fits`.
void checkFits(const Shape &dense, const Shape &sparse);
/// For `broadcast`.
void checkStretches(const Shape &from, const Shape &to);
/// For `read_at`: each leading size of `dense` is the pattern's or 1.
void checkReadable(const Shape &dense, const Shape &sparse);
/// For the plans that merge or align two patterns.
void checkEqualPatterns(const Shape &a, const Shape &b);

/// These give the batch of the product. `gemm`'s shapes are as they are multiplied, and `spmm`'s
/// sparse shape ends in its heads.
Shape checkGemm(const Shape &lhs, const Shape &rhs);
Shape checkSpmm(const Shape &sparse, const Shape &dense, int headRank);
Shape checkSddmm(const Shape &mask, const Shape &lhs, const Shape &rhs, int headRank);

} // namespace sparse_mlir::runtime
