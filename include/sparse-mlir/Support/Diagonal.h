// The shapes of matrices and their diagonals, for the verifier and the runtime alike.
#pragma once

#include "sparse-mlir/Support/Progression.h"
#include "sparse-mlir/Support/Shape.h"

namespace sparse_mlir {

/// The shape of the diagonals at `offset` of a batch of matrices.
inline Shape diagonalShape(const Shape &matrices, int64_t offset) {
  int64_t rows = matrices[matrices.rank() - 2];
  int64_t columns = matrices.back();
  int64_t length = offset < 0 ? std::min(rows + offset, columns) : std::min(rows, columns - offset);
  bool isOpen = rows == kAnySize || columns == kAnySize;
  return matrices.slice(0, matrices.rank() - 2) +
         Shape{isOpen ? kAnySize : std::max<int64_t>(length, 0)};
}

/// The shape of the square matrices that have a batch of vectors as their diagonals at `offset`.
inline Shape squareShape(const Shape &vectors, int64_t offset) {
  int64_t side = vectors.back();
  if (side != kAnySize)
    side = offset < 0 ? addSizes(addSizes(side, -(offset + 1)), 1) : addSizes(side, offset);
  return vectors.slice(0, vectors.rank() - 1) + Shape{side, side};
}

} // namespace sparse_mlir
