#pragma once

#include "sparse-mlir/Dialect/Plan/Transforms/FlowAnalysis.h"

namespace sparse_mlir::compiler {

/// A size that nothing more is known about.
struct SizeAtom {
  enum class Kind : uint8_t { Dimension, Element, Entries };
  /// Dimension `index` of `value`, element `index` of the sizes `value`, or a pattern's nnz.
  Kind kind;
  Value value;
  int64_t index;

  bool operator==(const SizeAtom &) const = default;
};

/// A constant, or else what some atoms broadcast to.
struct Extent {
  int64_t constant = 1;
  SmallVector<SizeAtom, 1> atoms = {};

  bool is(int64_t size) const { return atoms.empty() && constant == size; }
  /// Whether the two are surely equal.
  bool operator==(const Extent &other) const;
};
using Extents = SmallVector<Extent, 4>;

Extents operator+(Extents a, ArrayRef<Extent> b);
Extents slice(const Extents &extents, size_t first, size_t last = Shape::kCapacity);
/// What the two broadcast to.
Extents join(const Extents &a, const Extents &b);
/// Whether `extent` cannot be negative, as a size that the user computed can. `known` are sizes.
bool isSurelyASize(const Extent &extent, ArrayRef<Extent> known);

/// Knows the sizes of tensors and patterns in split form, given that no op fails.
class SizeAnalysis final : public FlowAnalysis<Extents> {
public:
  /// Makes `rule(analysis, op, result number)` give the `Extents` of the results of `Ops`. It gives
  /// an empty list if it knows nothing, and the constant -1 for one size that it does not know.
  template <class... Ops, class Rule>
  static void addRule(Rule rule) {
    ((rules()[TypeID::get<Ops>()] = [rule](SizeAnalysis &sizes, OpResult result) -> Extents {
       return rule(sizes, cast<Ops>(result.getOwner()), result.getResultNumber());
     }),
     ...);
  }

  /// A size that more atoms broadcast to becomes an atom itself. Otherwise a long sum of terms with
  /// unrelated sizes would take quadratic time.
  static constexpr size_t kMostAtoms = 16;

  Extent entriesOf(Value pattern);
  /// What a count, or a tensor of `length` sizes, holds.
  Extents contents(Value sizes, int length);
  /// Builds `extents` from their atoms.
  static Value materialize(GraphBuilder &builder, const Extents &extents, int rank);

private:
  using RuleTable = DenseMap<TypeID, std::function<Extents(SizeAnalysis &, OpResult)>>;
  static RuleTable &rules();

  bool tracks(Type type) const override { return isDense(type) || isPattern(type); }
  Extents infer(Value value) override;
  Extents merge(const Extents &a, const Extents &b, Value target, Operation *owner) override;
  Extents opaque(Value value) override;

  std::optional<Extents> inferDense(Operation *op, Value result);
  std::optional<Extents> inferSparse(Operation *op, Value result);
  Extents contents(MakeShapeOp op);
  std::optional<Extent> scalarContents(Value scalar);
  Extents itemsOf(Value grouping);
  Extents groupsOf(Value grouping);
};

} // namespace sparse_mlir::compiler
