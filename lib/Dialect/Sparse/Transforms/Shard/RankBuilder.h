// Builds the work of one rank, in the ops that users write and those of `Plan/Shard.td`.
#pragma once

#include "sparse-mlir/Dialect/Plan/IR/GraphBuilder.h"
#include "sparse-mlir/Dialect/Sparse/IR/Ops.h"

namespace sparse_mlir::compiler::sparse {

/// What a rank has of a value: all of it, or some slices along one axis, in the order of their
/// *places* (see `Plan/Shard.td`). The other dimensions keep their sizes and the user's numbers, so
/// a matrix that is split by rows has every column. Split values with as many rows are divided
/// alike.
struct Placed {
  static constexpr int kReplicated = -1;
  /// In place of an axis: its rows, and a block's columns, are the nodes that this rank has
  /// sampled; or only the columns are, and the rows are split. The division is that of the seeds.
  static constexpr int kSampledRows = kMaxRank, kSampledColumns = kMaxRank + 1;

  bool isSampled() const { return axis >= kSampledRows; }
  bool isSplit() const { return axis != kReplicated; }

  Value local;
  int axis = kReplicated;
  Value division = {};
  /// Null, or `RankBuilder::byPlaces` of it, from which `local` was made. Ops that follow each
  /// other on a matrix thus pass its entries on in one order, and can fuse.
  Value byPlaces = {};
};

/// The rows that a rank needs of others' values.
struct Halo {
  Value plan, sent, division;
};

/// `type` with `?` along `axis`.
Type localType(Type type, int axis);

class RankBuilder : public GraphBuilder {
public:
  using GraphBuilder::GraphBuilder;

  Type countType() { return tensorType(0, getI64Type()); }
  Type sizesType() { return tensorType(1, getI64Type()); }
  Value dim(Value value, int axis) {
    return make<DimOp>(countType(), value, integer("axis", axis));
  }
  /// Of the whole value.
  SizeList wholeSizes(const Placed &value);

  Value divide(Value total) { return make<ShardDivideOp>(sizesType(), total); }
  Value locate(Value count) { return make<ShardLocateOp>(sizesType(), count); }
  Value totalOf(Value division) { return count(Size(division, 0)); }
  Value firstOf(Value division) { return count(Size(division, 1)); }
  Value lastOf(Value division) { return count(Size(division, 2)); }
  Value lengthOf(Value division) { return map<SubtractOp>({lastOf(division), firstOf(division)}); }
  /// The user's numbers of this rank's rows.
  Value numbersOf(Value division) { return make<ShardNumbersOp>(sizesType(), division); }
  /// This rank's rows, or its entries, among all, in the user's order.
  struct Share {
    Value division, order;
  };
  Share rowsOf(Value division) { return {division, make<ShardOrderOp>(sizesType(), division)}; }
  /// Of a sparse value that is split by rows, or of its `byPlaces`.
  Share entriesOf(const Placed &sparse, bool isByPlaces = false);
  using GraphBuilder::entriesOf;
  void requireSame(Value division, Value other);
  /// Fails at run time where a flag of the tensor `isFlawed` is set.
  void requireNone(Value isFlawed, StringRef message);
  /// The local value, once its elements are fit for their `role`; see `ShardCheckOp`.
  Value check(const Placed &integers, StringRef role, Value bound, Value order = {});

  Value storedValues(Value sparse);
  Value patternOf(Value sparse);
  /// The positions of `like` with these values.
  Value withValues(Value like, Value values, Layout layout);
  /// A sparse value or a pattern with the positions of `like`, which has as many.
  Value relabel(Value sparse, Value like);
  Value permute(Value value, ArrayRef<int64_t> permutation);
  /// This rank's rows of the identity matrix, given their `numbers`.
  Value eyeRows(Type type, Value division, Value numbers, Value columns);

  /// A sparse value or a pattern with places for the user's numbers along `axis`.
  Value renumber(Value sparse, int axis);
  /// A matrix that is split by rows, with places for its columns. Then the columns of each rank
  /// follow each other, and neighbours are close. What a halo fetches goes with this form.
  Value byPlaces(const Placed &matrix) {
    return matrix.byPlaces ? matrix.byPlaces : renumber(matrix.local, 1);
  }
  /// The matrix of `type` with the positions of `like`, from its values in the order of `byPlaces`.
  Placed fromPlaces(const Placed &like, Value values, Type type);

  /// How rows get from one division to another; see `ShardRedivideOp`.
  struct Route {
    Value pack, exchange, unpack;
  };
  Route route(const Share &from, Value to, bool isInOrder = false);
  Value move(const Route &route, Value rows);
  Value moveBack(const Route &route, Value rows);

  /// A replicated value, for use in work on split ones.
  Value vary(Value replicated);
  Value sumOverRanks(Value tensor) { return make<ShardSumOp>(tensor.getType(), tensor); }
  /// This rank's share of a value that it has whole. A size of 1 stays, to broadcast.
  Placed cut(Value replicated, int axis, Value division);

  struct Compact {
    Value columns, pattern;
  };
  /// Without the columns in which this rank stores nothing.
  Compact compact(Value matrix);
  /// `division` is that of the values from which the `needed` rows come.
  Halo haloOf(Value needed, Value division);
  /// The distinct places that an index names, and the index as `positions` among those.
  struct Lookup {
    Halo halo;
    Value needed, positions;
  };
  Lookup lookUp(Value index, Value division);
  /// Starts to fetch the needed rows of a tensor, which `finish` then gives.
  Value start(const Halo &halo, Value rows);
  Value finish(const Halo &halo, Value started);
  /// The needed slices along the axis of `tensor`.
  Value fetch(const Halo &halo, const Placed &tensor);
  /// The reverse: what the ranks have for the needed rows comes to the owners, in the order of
  /// `halo.sent`.
  Value sendBack(const Halo &halo, Value rows);
  /// The same, added up for each row.
  Placed deliver(const Halo &halo, Value rows);

  /// Of a matrix and a tensor that are both split by rows.
  Value multiply(const Placed &placed, const Placed &tensor, Type type);
  /// The same with the transpose of the matrix.
  Placed multiplyTransposed(const Placed &placed, Value tensor);

private:
  Planned planRenumbering(Value sparse, int axis);
  /// Moves rows along an exchange, and waits for them.
  Value transfer(Value exchange, Value rows, bool isReverse);
};

} // namespace sparse_mlir::compiler::sparse
