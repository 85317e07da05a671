// Sizes as the compiler knows them: as constants, or in terms of the values that they come from.
#pragma once

#include "sparse-mlir/Dialect/Sparse/IR/Dialect.h"

namespace sparse_mlir::compiler::plan {

/// A size that nothing more is known about.
struct SizeAtom {
  enum class Kind : uint8_t { Dimension, Element, Entries };
  /// Dimension `index` of `value`, element `index` of the sizes `value`, or a pattern's nnz.
  Kind kind;
  Value value;
  int64_t index;

  bool operator==(const SizeAtom &) const = default;
};

/// A constant, or else what some atoms broadcast to. An op gives the constant `kAnySize` for a size
/// that it does not know.
struct Extent {
  int64_t constant = 1;
  SmallVector<SizeAtom, 1> atoms = {};

  bool is(int64_t size) const { return atoms.empty() && constant == size; }
  /// Whether the two are surely equal.
  bool operator==(const Extent &other) const;
};
using Extents = SmallVector<Extent, 4>;

inline Extents unknown(int count) { return Extents(count, Extent{kAnySize}); }
Extents constants(std::span<const int64_t> sizes);
/// With those of `sizes` that are not `kAnySize`.
Extents withConstants(Extents extents, std::span<const int64_t> sizes);
/// With one extent replaced by any number of others.
Extents withAxis(const Extents &extents, int64_t axis, ArrayRef<Extent> replacement);
Extents permuted(const Extents &extents, ArrayAttr permutation);
Extents operator+(Extents a, ArrayRef<Extent> b);
Extents slice(const Extents &extents, size_t first, size_t last = Shape::kCapacity);
/// What the two broadcast to.
Extent join(Extent a, const Extent &b);
Extents join(const Extents &a, const Extents &b);
/// Whether `extent` cannot be negative, as a size that the user computed can. `known` are sizes.
bool isSurelyASize(const Extent &extent, ArrayRef<Extent> known);

/// What an op infers its sizes from. The verifier answers from types, and `SizeAnalysis` from the
/// whole function.
class SizeSource {
public:
  virtual ~SizeSource() = default;

  virtual Extents of(Value shaped) = 0;
  /// What a count, or a tensor of `length` sizes, holds.
  virtual Extents contents(Value sizes, int length) = 0;
  virtual Extent entriesOf(Value pattern) = 0;
  /// For a plan between patterns, the entries of each, the source first. For a grouping, its groups
  /// and then the shape of its items. Empty if the plan's origin is hidden.
  virtual Extents ofPlan(Value plan) = 0;

  /// One extent of a plan.
  Extent side(Value plan, size_t index);
  /// So many blocks like those of `values`.
  Extents blocks(const Extent &count, Value values) {
    return Extents{count} + slice(of(values), 1);
  }
  /// The tensor that a sparse value fills.
  Extents filled(Value pattern, Value values) { return of(pattern) + slice(of(values), 1); }
};

/// What an op needs of its operands' sizes. The fields are those of `plan.check_sizes`.
struct SizeCondition {
  StringRef rule;
  SmallVector<Extents, 2> shapes;
  int64_t headDims = 0;
  StringAttr what = {};
  int64_t axis = 0;

  bool operator==(const SizeCondition &) const = default;
};

} // namespace sparse_mlir::compiler::plan
