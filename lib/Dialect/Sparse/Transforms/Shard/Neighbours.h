#pragma once

#include "Sharder.h"

namespace sparse_mlir::compiler::sparse {

inline bool isMatrix(Value value) {
  return !isDense(value.getType()) && describe(value).sparseRank() == 2;
}

/// A matrix that is split by rows, and what it needs of tensors that go with its columns.
class Neighbours {
public:
  Neighbours(Sharder &sharder, Value original)
      : matrix(sharder.split(original, 0)), byPlaces(sharder.byPlaces(matrix)),
        compact(sharder.compact(byPlaces)),
        halo(sharder.haloOf(compact.columns, sharder.divide(sharder.dim(byPlaces, 1)))),
        sharder_(sharder) {}

  Value fetch(Value tensor, int axis) const {
    if (sharder_.placed(tensor).isSplit())
      return sharder_.fetch(halo, sharder_.split(tensor, axis));
    Value numbers = sharder_.fetch(halo, {sharder_.numbersOf(halo.division), 0, halo.division});
    return sharder_.make<GatherOp>(localType(tensor.getType(), axis),
                                   {sharder_.vary(sharder_.whole(tensor)), numbers},
                                   sharder_.integer("axis", axis));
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
  const Value byPlaces;
  const RankBuilder::Compact compact;
  const Halo halo;

private:
  Sharder &sharder_;
};

} // namespace sparse_mlir::compiler::sparse
