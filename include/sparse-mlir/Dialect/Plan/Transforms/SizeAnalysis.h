#pragma once

#include "sparse-mlir/Dialect/Plan/Transforms/FlowAnalysis.h"

namespace sparse_mlir::compiler::plan {

/// Knows the sizes of tensors and patterns, given that no op fails. It asks each op for its own.
class SizeAnalysis final : public FlowAnalysis<Extents>, public SizeSource {
public:
  /// A size that more atoms broadcast to becomes an atom itself. Otherwise a long sum of terms with
  /// unrelated sizes would take quadratic time.
  static constexpr size_t kMostAtoms = 16;

  Extents of(Value shaped) override { return factOf(shaped); }
  Extents contents(Value sizes, int length) override;
  Extent entriesOf(Value pattern) override;
  Extents ofPlan(Value plan) override;

  /// Builds `extents` from their atoms.
  static Value materialize(GraphBuilder &builder, const Extents &extents, int rank);

private:
  bool tracks(Type type) const override { return isDense(type) || isPattern(type); }
  Extents infer(Value value) override;
  Extents merge(const Extents &a, const Extents &b, Value target, Operation *owner) override;
  Extents opaque(Value value) override;

  Extents contents(MakeShapeOp op);
  std::optional<Extent> scalarContents(Value scalar);
};

} // namespace sparse_mlir::compiler::plan
