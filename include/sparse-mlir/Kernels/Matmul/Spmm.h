// SpMM and SpMV: a sparse matrix times a dense matrix or vector.
#pragma once

#include "sparse-mlir/Kernels/Core/CutRows.h"
#include "sparse-mlir/Kernels/Core/Indices.h"
#include "sparse-mlir/Kernels/Core/Pieces.h"
#include "sparse-mlir/Kernels/Matmul/ColumnCodes.h"
#include "sparse-mlir/Kernels/Matmul/Epilogue.h"
#include "sparse-mlir/Kernels/Matmul/ProductOperand.h"
#include "sparse-mlir/Kernels/Matmul/RowParts.h"

namespace sparse_mlir::kernels {

/// How the products of a row become one value. Complex elements only add.
enum class RowReduction : uint8_t { Sum, Mean, Max, Min };

SPARSE_INLINE bool adds(RowReduction reduction) { return reduction <= RowReduction::Mean; }

template <class A>
SPARSE_INLINE A identityOf(RowReduction reduction) {
  if constexpr (!kIsComplex<A>)
    if (!adds(reduction))
      return reduction == RowReduction::Max ? Max::identity<A>() : Min::identity<A>();
  return A{};
}

template <class A>
SPARSE_INLINE A combine(RowReduction reduction, A a, A b) {
  if constexpr (!kIsComplex<A>)
    if (!adds(reduction))
      return reduction == RowReduction::Max ? Max()(a, b) : Min()(a, b);
  return Sum()(a, b);
}

/// The mean of integers is truncated, and that of `i1` is its sum.
template <class A>
SPARSE_INLINE A meanOf(A sum, int64_t count) {
  if constexpr (kIsComplex<A>)
    return {meanOf(sum.re, count), meanOf(sum.im, count)};
  else if constexpr (std::is_same_v<A, Bool>)
    return sum;
  else
    return static_cast<A>(sum / count);
}

struct SpmmProblem {
  /// Has offsets, and at least one row.
  PatternView pattern;
  /// `[nnz, heads]`, of the element type of all operands.
  Array values;
  GatheredOperand dense;
  RowShape shape;
  RowReduction reduction;
  Epilogue epilogue;
  void *result;

  /// Whether this is an SpMV: a sum or a mean, with one column of floats that all rows share.
  bool isSumWithVector() const {
    return shape.width() == 1 && dense.rowsPerMember == 0 && adds(reduction) &&
           isFloat(values.dtype);
  }

  /// The start of the dense matrix that a row of the pattern gathers from.
  template <class T>
  SPARSE_INLINE const T *denseFor(int64_t copy, int64_t row) const {
    return static_cast<const T *>(dense.data) +
           (copy * dense.rowCount + dense.firstRowFor(row)) * shape.width();
  }

  template <class T>
  SPARSE_INLINE T *resultRow(int64_t copy, int64_t row) const {
    return static_cast<T *>(result) + (copy * pattern.rowCount + row) * shape.width();
  }

  /// The element of the result, from the combined products of a row of `length` entries.
  template <class T>
  SPARSE_INLINE T finish(Accumulator<T> combined, int64_t length, int64_t feature) const {
    if (length == 0)
      combined = {};
    else if (reduction == RowReduction::Mean)
      combined = meanOf(combined, length);
    return epilogue.apply<T>(combined, feature);
  }
};

/// Which plans a device wants for a problem. The runtime makes and caches them, and passes them in
/// `SpmmWork`.
struct SpmmNeeds {
  int64_t tileSize;
  bool pieces;
  bool bands = false;
  bool cutRows = false;
  /// If it is above 0, `RowParts` replace all other plans. The first uses do without them too.
  int64_t partLength = 0;
  /// Asks for `ColumnCodes` with at most `hotColumns` frequent columns. They take a pass to make,
  /// so the runtime waits until the pattern has been used a few times.
  bool codes = false;
  int64_t hotColumns = 0;
};

struct SpmmWork {
  ScheduleView schedule;
  /// Filled only if `SpmmNeeds` asks for it, like the plans below.
  PieceList pieces;
  /// See `BandKernels`. Only if asked for, and if the pattern has many.
  const uint8_t *bands = nullptr;
  CutRows cutRows = {};
  RowParts parts = {};
  ColumnCodes codes = {};
  /// No row has more entries.
  int64_t rowLengthBound = 0;
};

/// The partial results of chunks, `[copies, tiles, width]`. They are then combined in the order of
/// the tiles.
template <class A>
struct ChunkResults {
  A *data;
  int64_t tileCount;
  int64_t width;

  static ChunkResults borrow(Stream &stream, const RowShape &shape, int64_t tileCount) {
    return {stream.scratch<A>(shape.copies * tileCount * shape.width()), tileCount, shape.width()};
  }
  SPARSE_INLINE A *of(int64_t copy, int64_t tile) const {
    return data + (copy * tileCount + tile) * width;
  }
};

struct SpmmKernels : KernelFamily {
  static constexpr const char *kName = "spmm";

  virtual SpmmNeeds needs(const SpmmProblem &problem) const = 0;
  virtual void multiply(Stream &stream, const SpmmProblem &problem, const SpmmWork &work) const = 0;
};

} // namespace sparse_mlir::kernels
