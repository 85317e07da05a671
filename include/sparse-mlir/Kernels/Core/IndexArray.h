#pragma once

#include "sparse-mlir/Kernels/Core/Backend.h"
#include "sparse-mlir/Support/Scalar.h"

namespace sparse_mlir::kernels {

/// An array of 32-bit or 64-bit indices, chosen at run time. It is for kernels in which a
/// predictable branch costs less than a template instance for each width.
struct IndexArray {
  Array array;

  SPARSE_INLINE IndexArray(Array array) : array(array) {}

  SPARSE_INLINE explicit operator bool() const { return array.data != nullptr; }

  SPARSE_INLINE int64_t operator[](int64_t position) const {
    return array.dtype == DType::I32 ? static_cast<const int32_t *>(array.data)[position]
                                     : static_cast<const int64_t *>(array.data)[position];
  }

  SPARSE_INLINE void set(int64_t position, int64_t index) const {
    if (array.dtype == DType::I32)
      static_cast<int32_t *>(array.data)[position] = static_cast<int32_t>(index);
    else
      static_cast<int64_t *>(array.data)[position] = index;
  }
};

/// A binary search for the first position in `[first, last)` at which `holds` is false, or `last`.
/// `holds` must be true before that position and false from it on.
template <class Index, class Predicate>
SPARSE_INLINE Index partitionPoint(std::type_identity_t<Index> first, Index last,
                                   const Predicate &holds) {
  while (first < last) {
    Index middle = first + (last - first) / 2;
    if (holds(middle))
      first = middle + 1;
    else
      last = middle;
  }
  return first;
}

} // namespace sparse_mlir::kernels
