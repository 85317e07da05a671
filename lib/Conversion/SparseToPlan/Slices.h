#pragma once

#include "Picking.h"

namespace sparse_mlir::compiler {

/// Sizes with the reduced dimensions set to 1, and without them.
struct ReducedSizes {
  ReducedSizes(ArrayRef<Size> sizes, ArrayRef<bool> reduced);
  const SizeList &result(Operation *op) const { return op->hasAttr("keep_dims") ? kept : left; }

  SizeList kept, left, gone;
};

/// The *slices* of a reduction's operand: the sets of elements that each give one result. It hides
/// whether the operand and the result are sparse.
class Slices {
public:
  Slices(Splitter &splitter, Operation *op);

  /// One number for each slice, from `values` like the operand's: their "sum", "max" or "min".
  Value reduce(Value values, StringRef kind) const;
  Value multiply(Value values) const;
  /// The other way: the number of its slice for each value of the operand, up to broadcasting.
  Value spread(Value reduced) const;
  /// The op's result, from one number for each slice.
  Parts finish(Value reduced) const;

  const Parts input;
  const SmallVector<bool> reduced;
  const ReducedSizes sizes;

private:
  Value reduceTensor(Value tensor, ArrayRef<Size> to, StringRef kind) const;
  /// The sizes of so many blocks of a sparse operand, once they are reduced.
  SizeList reducedBlocks(Value pattern) const;
  /// A matrix with a row for each group, and `values` at its entries.
  Parts byGroup(Value values) const;

  Splitter &splitter_;
  Operation *op_;
  /// Only the slices that have an entry are computed, each as a group of entries. Without a plan,
  /// each entry is on its own.
  Planned groups_;
};

/// The reductions that are more than one step, of the operand's values in the accumulator type.
Value normOf(Splitter &splitter, const Slices &slices, Value values);
Value logSumExpOf(Splitter &splitter, const Slices &slices, Value values);

} // namespace sparse_mlir::compiler
