#pragma once

#include "sparse-mlir/Kernels/Core/Indices.h"
#include "sparse-mlir/Kernels/Core/RowRanges.h"
#include "sparse-mlir/Runtime/Core/PlanCache.h"
#include "sparse-mlir/Runtime/Core/Tensor.h"

namespace sparse_mlir::runtime {

/// Which positions of some sparse dimensions are stored: sorted, unique and immutable.
///
/// Whatever its rank and layout, a pattern is a matrix whose rows are all its dimensions but the
/// last. It is made with either row offsets (as CSR is) or a row for each entry (as COO is), and
/// derives the other when asked. So COO and CSR share every kernel and every plan. A pattern of
/// ranges, such as a causal mask, lists even its columns only when asked.
class Pattern final : public Structure {
public:
  /// One of `offsets` and `rows` may be null. All are 1-D, of `Context::indexTypeFor` the largest
  /// of the row count, the column count and nnz, or wider.
  Pattern(const Shape &shape, Ref<Tensor> offsets, Ref<Tensor> rows, Ref<Tensor> columns)
      : Structure(Kind::Pattern), shape_(shape),
        rowCount_(shape.slice(0, shape.rank() - 1).elements()), nnz_(columns->shape()[0]),
        offsets_(std::move(offsets)), rows_(std::move(rows)), columns_(std::move(columns)) {}
  /// `ranges` are the `[rows, perRow, 2]` of `kernels::RowRanges`, and hold `nnz` entries.
  Pattern(const Shape &shape, Ref<Tensor> offsets, Ref<Tensor> ranges, int64_t nnz)
      : Structure(Kind::Pattern), shape_(shape), rowCount_(ranges->shape()[0]), nnz_(nnz),
        offsets_(std::move(offsets)), ranges_(std::move(ranges)) {}

  const Shape &shape() const { return shape_; }
  int rank() const { return shape_.rank(); }
  int64_t rowCount() const { return rowCount_; }
  int64_t columnCount() const { return shape_.back(); }
  int64_t nnz() const { return nnz_; }
  DType indexType() const { return (columns_ ? columns_ : offsets_)->dtype(); }

  /// No row has more entries than this. Kernels skip the plans for long rows if it is small, which
  /// changes no bit of a result.
  int64_t rowLengthBound() const { return std::min(rowLengthBound_, nnz()); }
  /// For the op that makes the pattern, if it knows a bound without asking the device.
  void setRowLengthBound(int64_t length) { rowLengthBound_ = length; }

  /// Whether a row's columns may be in any order, and repeat. Only products by rows take that.
  bool isUnsorted() const { return isUnsorted_; }
  void setUnsorted() { isUnsorted_ = true; }

  /// Lives at least until the current op ends.
  Ref<Tensor> columns(Context &context) const;
  /// Its `ranges` are null unless it was made of them.
  kernels::RowRanges ranges() const;
  /// Whether it was made with offsets, which then cost nothing.
  bool hasOffsets() const { return static_cast<bool>(offsets_); }
  /// Costs memory for every row, stored or not. Lives at least until the current op ends.
  Ref<Tensor> offsets(Context &context) const;
  /// Lives at least until the current op ends.
  Ref<Tensor> rows(Context &context) const;
  kernels::PatternView withOffsets(Context &context) const;
  kernels::PatternView withRows(Context &context) const;

  int64_t bytes() const override;
  /// The same, without columns that something else holds too.
  int64_t unsharedBytes() const {
    return bytes() - (columns_ && !columns_->isExclusive() ? columns_->bytes() : 0);
  }

private:
  Shape shape_;
  int64_t rowCount_;
  int64_t nnz_;
  int64_t rowLengthBound_ = INT64_MAX;
  bool isUnsorted_ = false;
  Ref<Tensor> offsets_, rows_, columns_, ranges_;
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
