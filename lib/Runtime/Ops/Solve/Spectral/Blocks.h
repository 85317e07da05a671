// The dense algebra of an eigensolver, in `f64`. A *block* is some long vectors, as the rows of a
// tensor on the device. What relates blocks is a `Small` matrix on the host.
#pragma once

#include "sparse-mlir/Runtime/Core/Context.h"

namespace sparse_mlir::runtime {

struct Small {
  /// Of zeros.
  Small(int64_t rows, int64_t columns) : rows(rows), columns(columns), elements(rows * columns) {}
  static Small identity(int64_t size);

  double &operator()(int64_t row, int64_t column) { return elements[row * columns + column]; }
  double operator()(int64_t row, int64_t column) const { return elements[row * columns + column]; }
  Small operator*(const Small &other) const;
  Small operator-() const;
  Small transposed() const;
  /// The first `rowCount` rows, and the columns from `firstColumn` on.
  Small part(int64_t rowCount, int64_t firstColumn, int64_t columnCount) const;
  double normOfRow(int64_t row) const;
  /// See `kernels::diagonalize`. Gives the values.
  std::vector<double> diagonalize();

  int64_t rows, columns;
  std::vector<double> elements;
};

/// Some consecutive vectors of a tensor `[vectors, length]`.
struct Block {
  Block() = default;
  Block(Ref<Tensor> tensor) : count(tensor->shape()[0]), tensor(std::move(tensor)) {}

  int64_t length() const { return tensor->shape()[1]; }
  double *data() const { return tensor->array().as<double>() + first * length(); }
  Block part(int64_t from, int64_t vectors) const;

  int64_t first = 0, count = 0;
  Ref<Tensor> tensor;
};

class BlockAlgebra {
public:
  explicit BlockAlgebra(Context &context) : context(context) {}

  /// The dot product of each vector of `a` with each of `b`.
  Small inner(const Block &a, const Block &b) const;
  /// Of each vector of `a` with its counterpart in `b`.
  std::vector<double> dots(const Block &a, const Block &b) const;
  /// A combination of the vectors for each row of `weights`.
  Block combine(const Small &weights, const Block &vectors) const;
  /// `start` plus that. `start` is a whole tensor.
  Block addCombination(const Block &start, const Small &weights, const Block &vectors) const;
  /// `start` plus `sign` times each vector's own multiple.
  Block addMultiples(const Block &start, double sign, std::span<const double> factors,
                     const Block &vectors) const;
  void copy(const Block &to, const Block &from) const;
  /// A whole tensor `[length, vectors]`, and back.
  Ref<Tensor> toColumns(const Block &block) const;
  Block fromColumns(const Tensor &columns) const;

  Context &context;
};

} // namespace sparse_mlir::runtime
