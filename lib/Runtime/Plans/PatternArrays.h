// What the code that makes patterns shares: index types, unfinished patterns and bit masks.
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

/// Whether row offsets cost little beside the entries. If not, the pattern is hypersparse.
inline bool affordsOffsets(int64_t rowCount, int64_t nnz) {
  constexpr int64_t kMostRowsPerEntry = 8;
  return rowCount / kMostRowsPerEntry <= nnz;
}

/// `from[order[i]]` for each `i`.
Ref<Tensor> takeIndices(Context &context, const Tensor &from, const Tensor &order);

/// Shares the memory of `indices` if they have that type.
Ref<Tensor> withIndexType(Context &context, const Tensor &indices, DType type);

/// The arrays of a pattern that is being made or merged; one of `offsets` and `rows` may be null.
struct PatternArrays {
  Shape shape;
  Ref<Tensor> offsets = {}, rows = {}, columns = {};

  /// Uninitialised, with offsets or else rows.
  static PatternArrays allocate(Context &context, const Shape &shape, int64_t nnz, DType type,
                                bool withOffsets);
  /// Uninitialised, with rows, and of the narrowest index type that will do.
  static PatternArrays allocate(Context &context, const Shape &shape, int64_t nnz) {
    return allocate(context, shape, nnz, indexTypeFor(context, shape, nnz), false);
  }
  /// The arrays of `pattern`, with offsets or else rows. It caches no rows that it derives.
  static PatternArrays of(Context &context, const Pattern &pattern, DType type, bool withOffsets);

  kernels::PatternView view() const {
    return {rowCountOf(shape), shape.back(),  columns->elements(),
            arrayOf(offsets),  arrayOf(rows), columns->array()};
  }
  Ref<Pattern> finish() const { return make<Pattern>(shape, offsets, rows, columns); }
};

/// The arrays that the pattern was made with.
inline PatternArrays ownArrays(Context &context, const Pattern &pattern) {
  return PatternArrays::of(context, pattern, pattern.indexType(), pattern.hasOffsets());
}

/// Whether two patterns store the same positions of one shape. May wait for the device.
bool areEqual(Context &context, const Pattern &a, const Pattern &b);

/// A bit mask over the positions below `size`, with prefix counts; see `kernels::SelectionView`.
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
  /// The same selection, without words if it has all positions or none.
  Selection simplified() const { return isAll() || count == 0 ? Selection{size, count} : *this; }
  kernels::SelectionView view() const {
    return {size, count, arrayOf(words).as<kernels::SelectionWord>()};
  }
};

/// The cached plan and pattern for `key`, from `build()` if either is missing.
template <class Made, class Build>
auto cachedWithPattern(Context &context, PlanKey key, const Build &build) {
  PlanKey patternKey = key;
  key.parameters.append(0);
  patternKey.parameters.append(1);
  Ref<Structure> plan = context.plans().find(key);
  Ref<Structure> pattern = context.plans().find(patternKey);
  using Both = decltype(build());
  if (plan && pattern)
    return Both{static_cast<Made *>(plan.get()), static_cast<Pattern *>(pattern.get())};
  Both built = build();
  auto &[newPlan, newPattern] = built;
  context.plans().insert(key, newPlan);
  context.plans().insert(patternKey, newPattern);
  return built;
}

} // namespace sparse_mlir::runtime
