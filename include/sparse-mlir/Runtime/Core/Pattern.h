#pragma once

#include "sparse-mlir/Kernels/Core/Indices.h"
#include "sparse-mlir/Runtime/Core/PlanCache.h"
#include "sparse-mlir/Runtime/Core/Tensor.h"

namespace sparse_mlir::runtime {

/// Which positions of some sparse dimensions are stored: sorted, unique and immutable.
///
/// Whatever its rank and layout, a pattern is a matrix whose rows are all its dimensions but the
/// last. It is made with either row offsets (as CSR is) or a row for each entry (as COO is), and
/// derives the other when asked. So COO and CSR share every kernel and every plan.
class Pattern final : public Structure {
public:
  /// One of `offsets` and `rows` may be null. All are 1-D, of `Context::indexTypeFor` the largest
  /// of the row count, the column count and nnz, or wider.
  Pattern(const Shape &shape, Ref<Tensor> offsets, Ref<Tensor> rows, Ref<Tensor> columns)
      : Structure(Kind::Pattern), shape_(shape),
        rowCount_(shape.slice(0, shape.rank() - 1).elements()), offsets_(std::move(offsets)),
        rows_(std::move(rows)), columns_(std::move(columns)) {}

  const Shape &shape() const { return shape_; }
  int rank() const { return shape_.rank(); }
  int64_t rowCount() const { return rowCount_; }
  int64_t columnCount() const { return shape_.back(); }
  int64_t nnz() const { return columns_->shape()[0]; }
  DType indexType() const { return columns_->dtype(); }

  /// No row has more entries than this. Kernels skip the plans for long rows if it is small, which
  /// changes no bit of a result.
  int64_t rowLengthBound() const { return std::min(rowLengthBound_, nnz()); }
  /// For the op that makes the pattern, if it knows a bound without asking the device.
  void setRowLengthBound(int64_t length) { rowLengthBound_ = length; }

  const Ref<Tensor> &columns() const { return columns_; }
  /// Whether it was made with offsets, which then cost nothing.
  bool hasOffsets() const { return static_cast<bool>(offsets_); }
  /// Costs memory for every row, stored or not. Lives at least until the current op ends.
  Ref<Tensor> offsets(Context &context) const;
  /// Lives at least until the current op ends.
  Ref<Tensor> rows(Context &context) const;
  kernels::PatternView withOffsets(Context &context) const;
  kernels::PatternView withRows(Context &context) const;

  int64_t bytes() const override {
    return columns_->bytes() + (offsets_ ? offsets_->bytes() : 0) + (rows_ ? rows_->bytes() : 0);
  }

private:
  Shape shape_;
  int64_t rowCount_;
  int64_t rowLengthBound_ = INT64_MAX;
  Ref<Tensor> offsets_, rows_, columns_;
};

/// A sparse value. Its values are `[nnz, dense dimensions...]`.
class Sparse final : public Object {
public:
  Sparse(Ref<Pattern> pattern, Ref<Tensor> values)
      : Object(Kind::Sparse), pattern(std::move(pattern)), values(std::move(values)) {}

  Shape shape() const { return pattern->shape() + values->shape().from(1); }

  const Ref<Pattern> pattern;
  const Ref<Tensor> values;
};

/// Of a tensor, a pattern or a sparse value.
Shape shapeOf(const Object &object);

} // namespace sparse_mlir::runtime
