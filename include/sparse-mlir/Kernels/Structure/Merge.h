// Matching the entries of two patterns.
#pragma once

#include "sparse-mlir/Kernels/Core/Indices.h"
#include "sparse-mlir/Kernels/Core/Selection.h"

namespace sparse_mlir::kernels {

struct MergeKernels : KernelFamily {
  static constexpr const char *kName = "merge";

  /// Selects, among the entries of the union, those of each pattern. The patterns have one shape
  /// and index type, both have offsets or both have rows, and not both are empty. Waits for the
  /// device, and returns the size of the union.
  virtual int64_t merge(Stream &stream, const PatternView &a, const PatternView &b,
                        SelectionWord *inA, SelectionWord *inB) const = 0;
  /// Selects, among the entries of one pattern, those that the other has too.
  virtual void selectShared(Stream &stream, const SelectionView &inOwn,
                            const SelectionView &inOther, SelectionWord *shared) const = 0;
  /// The offsets of the union, or if `b` is null of the intersection, from those of the patterns.
  virtual void mergeOffsets(Stream &stream, Array a, Array b, const SelectionView &sharedOfA,
                            int64_t rowCount, Array result) const = 0;
};

} // namespace sparse_mlir::kernels
