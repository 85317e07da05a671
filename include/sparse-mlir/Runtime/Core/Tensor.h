#pragma once

#include "sparse-mlir/Kernels/Elementwise/Map.h"
#include "sparse-mlir/Runtime/Core/Allocator.h"
#include "sparse-mlir/Runtime/Core/PlanCache.h"

#include <optional>

namespace sparse_mlir::runtime {

class Context;

/// What is known of an index, from the caller that passes it or from the op that makes it.
struct IndexNote {
  /// Null, or a token that is given only to indices with equal contents. They share their plans,
  /// without being checked or compared again.
  Ref<Token> contents = {};
  /// Whether a negative element is an error also for a gather. It needs `contents`.
  bool isUnsigned = false;
  /// Whether no element repeats, so that no plan need look for repeats.
  bool isDistinct = false;
};

/// A dense, contiguous, row-major tensor. Only the op that makes it writes to it.
class Tensor final : public Object {
public:
  Tensor(DType dtype, const Shape &shape, Ref<Buffer> buffer)
      : Object(Kind::Tensor), dtype_(dtype), shape_(shape), buffer_(std::move(buffer)) {}

  /// An `i64` tensor of rank 0 or 1 whose elements stay on the host, as sizes mostly can. They
  /// reach the device only if a kernel reads them.
  static Ref<Tensor> ofIntegers(const Shape &integers, int rank);
  /// Copies from the host.
  static Ref<Tensor> upload(Context &context, DType dtype, const Shape &shape, const void *host);
  /// Reads the caller's memory, which is on the device of `context`, where it lies; copies it only
  /// if kernels need it better aligned. The caller keeps the result until the calls that take it
  /// have returned, as a device may read it later than its last op.
  static Ref<Tensor> borrow(Context &context, DType dtype, const Shape &shape, const void *data,
                            Buffer::Lender lender = {});

  /// Whether `borrow` would read the memory where it lies.
  static bool canBorrow(const Context &context, DType dtype, const void *data);

  DType dtype() const { return dtype_; }
  const Shape &shape() const { return shape_; }
  int rank() const { return shape_.rank(); }
  int64_t elements() const { return shape_.elements(); }
  int64_t bytes() const { return elements() * sizeOf(dtype_); }

  const Ref<Buffer> &buffer() const { return buffer_; }
  void *data() const { return buffer_->data(); }
  kernels::Array array() const { return {data(), dtype_}; }
  kernels::TensorView view() const { return {array(), shape_}; }

  const IndexNote &note() const { return note_; }
  void setNote(IndexNote note) { note_ = std::move(note); }

  /// Null, or the `Factorization` of the matrix whose values these are.
  const Ref<Plan> &factors() const { return factors_; }
  void setFactors(Ref<Plan> factors) { factors_ = std::move(factors); }

  /// The same memory under another shape with as many elements.
  Ref<Tensor> reshaped(const Shape &shape) const;
  /// Whether the holder of the one reference may overwrite the memory.
  bool isExclusive() const {
    return !isShared() && buffer_ && !buffer_->isShared() && !buffer_->isBorrowed() && !factors_;
  }
  /// Gives a tensor made by `ofIntegers` its memory.
  void materialize(Context &context);
  /// Copies to the host; waits for the device unless the host knows the contents.
  void download(Context &context, void *host) const;
  /// The contents of a short `i64` tensor.
  Shape integers(Context &context) const;

private:
  DType dtype_;
  Shape shape_;
  Ref<Buffer> buffer_;
  std::optional<Shape> known_;
  IndexNote note_;
  Ref<Plan> factors_;
};

} // namespace sparse_mlir::runtime
