// What the rewrites of `--sparse-reorder` know about tensors `[edges, features...]`.
//
// Work that leaves the edges runs on the *used rows* of a table: those that some edge points to.
// There are never more of them than edges, and a NaN in any other row stays where it is.
//
// A rewrite builds its ops behind the `check_sizes` of those that it replaces, so they cannot fail.
#pragma once

#include "Dialect/Plan/Transforms/AttentionScores.h"
#include "sparse-mlir/Dialect/Plan/Transforms/SizeAnalysis.h"
#include "sparse-mlir/Dialect/Plan/Transforms/Transforms.h"

namespace sparse_mlir::compiler::plan {

/// With fewer features, a value costs little to store or to multiply on the edges.
constexpr int64_t kWideFeatures = 8;

/// The two groupings that `plan.compact` makes of one.
struct UsedRows {
  /// Which used row each edge points to.
  Value ofEdges;
  /// Which row of the table each used row is. Null if the table has no others.
  Value ofTable;
};

/// The groupings that `plan.group_pairs` makes.
struct Pairs {
  Value ofEdges, first, second;
};

class Edges {
public:
  /// With `keepsArgumentGathers`, a `gather` from an argument does not count as one.
  Edges(func::FuncOp function, bool keepsArgumentGathers);

  Extents sizesOf(Value value) { return sizes_.of(value); }
  Extent entriesOf(Value pattern) { return sizes_.entriesOf(pattern); }
  Extent itemsOf(Value grouping) { return sizes_.side(grouping, 1); }
  /// Whether `operand` is the same along `axis` of the values of `rank` that it broadcasts with.
  bool isUniform(Value operand, int axis, int rank);
  /// Whether it is the same for every edge.
  bool isParameter(Value operand, int rank) { return isUniform(operand, 0, rank); }
  /// Whether some dimension of `pattern` has the size 1 in `places`, so that entries share a place.
  bool sharesPlaces(Value pattern, const Extents &places);

  /// Whether `op` gives each edge a row of a table: `gather`, `group_spread` or `read_at`.
  bool isGather(Operation *op);
  /// Whether `value` comes from a gather by elementwise ops, so that it need never be stored.
  bool isComputed(Value value) { return originOf(value).isComputed; }
  /// A gather, if `value` is a function of the row that this reads and of parameters alone.
  Operation *soleGather(Value value) { return originOf(value).gather; }

  /// The grouping by which `gather` reads. It reports a bad index as `gather` would.
  Value groupingOf(Operation *gather);
  UsedRows usedRowsOf(Operation *gather);
  /// A value that has a `soleGather`, computed for each used row instead of each edge.
  Value onUsedRows(Value value);

  /// Puts `value` for the result `old`, and keeps what is known of its sizes.
  void replace(Value old, Value value);
  /// Puts `shape` for the shape of `value`, so that reading that does not keep `value` alive.
  void replaceShape(Value value, Value shape);
  bool hasChanged() const { return !replaced_.empty(); }

private:
  struct Origin {
    bool isComputed = false;
    Operation *gather = nullptr;
    /// How many ops lie between the value and `gather`.
    int distance = 0;
  };
  Origin originOf(Value value);
  Origin findOrigin(Operation *op);
  bool readAlike(Operation *gather, Operation *other);
  Value computeOnUsedRows(Operation *op);

  SizeAnalysis sizes_;
  bool keepsArgumentGathers_;
  DenseSet<Value> replaced_;
  DenseMap<Value, Origin> origins_;
  DenseMap<Operation *, UsedRows> usedRows_;
  DenseMap<Value, Value> onUsedRows_;
};

/// The only op that reads the elements of `value`, or null.
Operation *onlyReader(Value value);
/// Whether `op` is elementwise and cannot fail on its data, so that it may run elsewhere.
bool isMovableMap(Operation *op);
/// The elementwise `op` on other operands.
Value mapLike(GraphBuilder &builder, Operation *op, ValueRange operands);
/// The tensor that `gather` reads.
Value tableOf(Operation *gather);
/// Whether `grouping` has edges for items, each of which is in a group.
bool groupsEdges(Value grouping);

UsedRows compact(GraphBuilder &builder, Value grouping);
Pairs groupPairs(GraphBuilder &builder, Value first, Value second);
/// The entries of `pattern`, grouped by their place in a tensor of the sizes `places`.
Value groupEntries(GraphBuilder &builder, Value pattern, ArrayRef<Size> places);
/// The sizes of `value` after its first.
SizeList featuresOf(GraphBuilder &builder, Value value);

} // namespace sparse_mlir::compiler::plan
