// The union and the intersection of two patterns, as selections (see `Selection.h`).
#pragma once

#include "sparse-mlir/Kernels/Core/Indices.h"
#include "sparse-mlir/Kernels/Core/Selection.h"

namespace sparse_mlir::kernels {

struct MergeKernels : KernelFamily {
  static constexpr const char *kName = "merge";

  /// Marks which entries of the union come from `a` and which from `b`. The patterns have one shape
  /// and index type, both have offsets or both have rows, and at least one has entries. Waits for
  /// the device, and returns the size of the union.
  virtual int64_t merge(Stream &stream, const PatternView &a, const PatternView &b,
                        SelectionWord *inA, SelectionWord *inB) const = 0;
  /// From the results of `merge`, marks the entries of one pattern that the other has too.
  virtual void selectShared(Stream &stream, const SelectionView &inOwn,
                            const SelectionView &inOther, SelectionWord *shared) const = 0;
  /// The offsets of the union, or if `b` is null of the intersection, from those of the patterns.
  virtual void mergeOffsets(Stream &stream, Array a, Array b, const SelectionView &sharedOfA,
                            int64_t rowCount, Array result) const = 0;
};

} // namespace sparse_mlir::kernels
