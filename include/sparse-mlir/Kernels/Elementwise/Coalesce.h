#pragma once

#include "sparse-mlir/Kernels/Elementwise/Map.h"

namespace sparse_mlir::kernels {

/// An elementwise problem's shape in as few dimensions as possible, and at least one. Sizes of 1
/// are dropped, and adjacent dimensions merge unless an operand is broadcast along just one of
/// them.
class CoalescedShape {
public:
  explicit CoalescedShape(const MapProblem &problem) : fullRank_(problem.shape.rank()) {
    for (int axis = 0; axis < fullRank_; ++axis) {
      int64_t size = problem.shape[axis];
      if (size == 1)
        continue;
      elements_ *= size;
      if (rank_ > 0 && continues(problem.inputs, axis) && continues(problem.outputs, axis)) {
        sizes_[rank_ - 1] *= size;
      } else {
        axes_[rank_] = axis;
        sizes_[rank_++] = size;
      }
    }
    if (rank_ == 0) {
      axes_[0] = -1;
      sizes_[rank_++] = 1;
    }
  }

  int rank() const { return rank_; }
  int64_t operator[](int dimension) const { return sizes_[dimension]; }
  int64_t elements() const { return elements_; }

  /// Writes an operand's `rank()` strides, 0 where it is broadcast, and returns its element count.
  int64_t stridesOf(const Shape &operand, int64_t *strides) const {
    int64_t count = 1;
    for (int dimension = rank_ - 1; dimension >= 0; --dimension) {
      bool moves = varies(operand, axes_[dimension]);
      strides[dimension] = moves ? count : 0;
      count *= moves ? sizes_[dimension] : 1;
    }
    return count;
  }

private:
  bool varies(const Shape &operand, int axis) const {
    int own = axis - (fullRank_ - operand.rank());
    return own >= 0 && operand[own] != 1;
  }

  bool continues(std::span<const TensorView> operands, int axis) const {
    return std::ranges::all_of(operands, [&](const TensorView &operand) {
      return varies(operand.shape, axis) == varies(operand.shape, axes_[rank_ - 1]);
    });
  }

  int fullRank_;
  int rank_ = 0;
  int64_t elements_ = 1;
  std::array<int64_t, Shape::kCapacity> sizes_;
  /// For each dimension, the first of the problem's axes that went into it.
  std::array<int, Shape::kCapacity> axes_;
};

} // namespace sparse_mlir::kernels
