// Which mixes of sparse and dense the ops that move entries take.
#pragma once

#include "Inference.h"

namespace sparse_mlir::compiler {

inline void requireSparseForSparse(const ValueType &operand, const ValueType &result) {
  if (result.isSparse() && !operand.isSparse())
    fail("has a sparse result, but a dense operand has no pattern to give it; use "
         "sparse.from_dense");
}

/// If `found`, which is `what`, is sparse, it must have this many sparse dimensions.
inline void requireSparseRank(const ValueType &found, int rank, const char *what) {
  if (found.isSparse() && found.sparseRank() != rank)
    fail("needs ", what, " to have ", rank, " sparse dimensions, but ", found, " has ",
         found.sparseRank(), rank == 0 ? "; make it a tensor" : "; change dense_dims");
}

} // namespace sparse_mlir::compiler
