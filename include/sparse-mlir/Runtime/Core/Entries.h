#pragma once

#include "sparse-mlir/Kernels/Core/IndexArray.h"
#include "sparse-mlir/Runtime/Core/HostValue.h"

namespace sparse_mlir::runtime {

/// Reads an element of an `i32` or `i64` tensor on the host.
inline int64_t indexAt(const Tensor &indices, int64_t position) {
  return kernels::IndexArray(indices.array())[position];
}

/// The type of the real and the imaginary part; a real type is its own.
constexpr DType componentOf(DType dtype) {
  if (!isComplex(dtype))
    return dtype;
  return dtype == DType::C32 ? DType::F32 : DType::F64;
}

/// The position in `shape` of the element that is `offset` elements from the first.
Shape unravel(int64_t offset, const Shape &shape);

/// The stored entries of a host value, whatever its layout. A dense value is one entry that has no
/// coordinates and all the dimensions in its block.
class Entries {
public:
  explicit Entries(const HostValue &value);

  int64_t count() const { return count_; }
  /// The number of coordinates of an entry.
  int rank() const { return rank_; }
  Shape blockShape() const { return value_.shape.from(rank_); }
  /// Quickest when entries are asked for in order.
  Shape position(int64_t entry);
  /// All the coordinates of an element of the values.
  Shape elementPosition(int64_t element);

private:
  int64_t rowOf(int64_t entry);

  const HostValue &value_;
  int64_t count_ = 1;
  int rank_ = 0;
  int64_t lastRow_ = 0;
};

} // namespace sparse_mlir::runtime
