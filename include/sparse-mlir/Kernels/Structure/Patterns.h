// Checking, converting and rearranging the index arrays of patterns. Unless a kernel says
// otherwise, each array may have either index type.
#pragma once

#include "sparse-mlir/Kernels/Core/Indices.h"
#include "sparse-mlir/Kernels/Core/Selection.h"
#include "sparse-mlir/Kernels/Elementwise/Map.h"

namespace sparse_mlir::kernels {

/// Indices that a user gave. One out of range is reported, and read as 0.
struct UncheckedIndices {
  Array array;
  int64_t count;
  /// The size of the dimension that they point into.
  int64_t size;
  /// `-size` if negative indices count from the end, or else 0.
  int64_t lowest;
  Check check;
  /// Added to the position in a report.
  int64_t firstPosition = 0;
};

struct PatternKernels : KernelFamily {
  static constexpr const char *kName = "pattern";

  /// Fills `pattern.rows` from its offsets.
  virtual void deriveRows(Stream &stream, const PatternView &pattern) const = 0;
  /// Fills `pattern.offsets` from its rows.
  virtual void deriveOffsets(Stream &stream, const PatternView &pattern) const = 0;
  /// Both have one index type. Waits for the device.
  virtual bool areEqual(Stream &stream, Array a, Array b, int64_t count) const = 0;
  /// `to[i] = from[order[i]]`, or `from[i]` if `order` is null.
  virtual void take(Stream &stream, Array from, Array order, int64_t count, Array to) const = 0;

  /// `to[i] = outer[i] * size + index[i]`. `outer` may be `to`, or null for zeros.
  virtual void linearize(Stream &stream, const UncheckedIndices &indices, Array outer,
                         Array to) const = 0;
  /// Checks that the offsets rise from 0 to `nnz`. A wrong first offset is reported to `start`, a
  /// wrong last one to `end`, and one below its predecessor to `fall`.
  virtual void checkOffsets(Stream &stream, Array offsets, int64_t rowCount, int64_t nnz,
                            Check start, Check fall, Check end) const = 0;

  /// Fills `coords`, which is `[rank, nnz]`, from rows and columns.
  virtual void unravel(Stream &stream, const PatternView &pattern, const Shape &shape,
                       Array coords) const = 0;
  /// The row and the column of each entry once the dimensions are permuted, from its present ones.
  virtual void permute(Stream &stream, const PatternView &pattern, const Shape &shape,
                       const Shape &permutation, Array rows, Array columns) const = 0;
  /// Fills the arrays that `result` has with copies of `pattern`, one below the other.
  virtual void repeat(Stream &stream, const PatternView &pattern,
                      const PatternView &result) const = 0;

  /// Selects those of `count` equal blocks that hold anything but zeros.
  virtual void selectNonzeros(Stream &stream, const TensorView &dense, int64_t count,
                              SelectionWord *words) const = 0;
  /// Fills the rows and columns of `result` from a selection of its positions in row-major order.
  virtual void fromSelection(Stream &stream, const SelectionView &selection,
                             const PatternView &result) const = 0;
};

} // namespace sparse_mlir::kernels
