// `segment_reduce` and `segment_softmax` in ops of `plan`, for one process and for ranks alike.
#pragma once

#include "sparse-mlir/Dialect/Plan/IR/GraphBuilder.h"

namespace sparse_mlir::compiler::sparse {

/// Rows that a grouping puts into segments. Whatever can be done once for a segment is, since there
/// are far more rows.
class Segments {
public:
  Segments(GraphBuilder &builder, Value plan) : builder_(builder), plan_(plan) {}
  virtual ~Segments() = default;

  /// `kind` is "sum", "mean", "max" or "min".
  virtual Value reduce(Value rows, StringRef kind) const;
  Value softmax(Value rows) const;

  /// From rows to segments, by "sum", "max" or "min", and back.
  virtual Value combine(Value rows, StringRef kind) const;
  virtual Value spread(Value segments) const;
  /// The number of rows in each segment.
  virtual Value sizes() const;

protected:
  /// In the type that sums are made in.
  Value widened(Value tensor) const;
  Value withoutGradient(Value tensor) const;
  Value constantLike(double number, Value tensor) const;
  /// With `replacement` for each element that is `number`.
  Value replaced(Value tensor, double number, double replacement) const;

  GraphBuilder &builder_;

private:
  Value mean(Value rows) const;

  Value plan_;
};

/// `values`, if it has a row for each element of `index`.
Value checkRows(GraphBuilder &builder, Value values, Value index);

} // namespace sparse_mlir::compiler::sparse
