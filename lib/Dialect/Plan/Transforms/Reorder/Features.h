// Joining, slicing and reshaping the features of edge values.
#pragma once

#include "Edges.h"

namespace sparse_mlir::compiler::plan {

/// The operands of a `join` of features, and those of the joins among them.
struct Joined {
  int axis = 0;
  SmallVector<Value> parts = {};

  /// Nothing unless `value` is such a join.
  static std::optional<Joined> of(Value value);
  /// Also nothing unless a part comes from a gather, which shows that the rows are edges.
  static std::optional<Joined> onEdges(Edges &edges, Value value);
  /// Nothing unless one op alone reads the join. Those among its parts that others read stay whole.
  static std::optional<Joined> forOneReader(Value value);

  /// `tensor` cut along its axis `along` into pieces as long as the parts are wide.
  SmallVector<Value> cut(GraphBuilder &builder, Value tensor, int along) const;
};

Value joinAlong(GraphBuilder &builder, ArrayRef<Value> parts, int axis);

/// Whether `op` changes only the features of a value that is computed on the edges.
bool reshapesFeatures(Edges &edges, ReshapeOp op);
/// Whether an edge may have enough features for a copy of them to matter.
bool mayBeWide(const Extents &sizes);
/// The features of the result of `op`. If `op` would fail, these do so in its place.
SizeList reshapedFeatures(Edges &edges, ReshapeOp op);
/// Gives `tensor` the features of the result of `op`, after its first `leading` dimensions.
Value reshapeLike(GraphBuilder &builder, Edges &edges, ReshapeOp op, Value tensor, int leading = 1);

} // namespace sparse_mlir::compiler::plan
