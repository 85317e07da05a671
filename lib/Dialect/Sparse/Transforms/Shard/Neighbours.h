#pragma once

#include "Sharder.h"

namespace sparse_mlir::compiler::sparse {

inline bool isMatrix(Value value) {
  return !isDense(value.getType()) && describe(value).sparseRank() == 2;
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

} // namespace sparse_mlir::compiler::sparse
