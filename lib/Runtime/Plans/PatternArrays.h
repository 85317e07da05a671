// Index types and forms, for the code that makes patterns.
#pragma once

#include "sparse-mlir/Kernels/Core/Selection.h"
#include "sparse-mlir/Runtime/Core/Context.h"
#include "sparse-mlir/Runtime/Core/Pattern.h"

namespace sparse_mlir::runtime {

inline kernels::Array arrayOf(const Ref<Tensor> &tensor) {
  return tensor ? tensor->array() : kernels::Array();
}

inline int64_t rowCountOf(const Shape &shape) {
  return shape.slice(0, shape.rank() - 1).elements();
}

inline DType indexTypeFor(const Context &context, const Shape &shape, int64_t nnz) {
  return context.indexTypeFor(std::max({rowCountOf(shape), shape.back(), nnz}));
}

/// Shares the memory of `indices` if they have that type.
Ref<Tensor> withIndexType(Context &context, const Tensor &indices, DType type);

/// The arrays of a pattern that is being made or merged; one of `offsets` and `rows` may be null.
struct PatternArrays {
  Shape shape;
  Ref<Tensor> offsets = {}, rows = {}, columns = {};

  /// Uninitialised, with offsets or else rows.
  static PatternArrays allocate(Context &context, const Shape &shape, int64_t nnz, DType type,
                                bool withOffsets);
  /// With offsets or else rows. Unlike `Pattern::rows`, it leaves nothing in the plan cache.
  static PatternArrays of(Context &context, const Pattern &pattern, DType type, bool withOffsets);

  kernels::PatternView view() const {
    return {rowCountOf(shape), shape.back(),  columns->elements(),
            arrayOf(offsets),  arrayOf(rows), columns->array()};
  }
  Ref<Pattern> finish() const { return make<Pattern>(shape, offsets, rows, columns); }
};

/// Whether two patterns store the same positions of one shape. May wait for the device.
bool areEqual(Context &context, const Pattern &a, const Pattern &b);

/// Some of the positions below `size`; see `kernels::SelectionView`.
struct Selection {
  int64_t size = 0;
  int64_t count = 0;
  /// May be null if `count` is 0 or `size`.
  Ref<Tensor> words = {};

  /// Uninitialised.
  static Selection allocate(Context &context, int64_t size, int64_t count = 0);
  /// Sets `count` from the words, and waits for the device.
  void readCount(Context &context);
  bool isAll() const { return count == size; }
  /// Without words that it does not need.
  Selection simplified() const { return isAll() || count == 0 ? Selection{size, count} : *this; }
  kernels::SelectionView view() const {
    return {size, count, arrayOf(words).as<kernels::SelectionWord>()};
  }
};

} // namespace sparse_mlir::runtime
