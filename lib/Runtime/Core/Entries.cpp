#include "sparse-mlir/Runtime/Core/Entries.h"

namespace sparse_mlir::runtime {

Shape unravel(int64_t offset, const Shape &shape) {
  Shape position = shape;
  for (int axis = shape.rank() - 1; axis > 0; --axis) {
    position[axis] = offset % shape[axis];
    offset /= shape[axis];
  }
  if (shape.rank() > 0)
    position[0] = offset;
  return position;
}

Entries::Entries(const HostValue &value) : value_(value) {
  if (value.layout == Layout::Dense)
    return;
  count_ = (value.layout == Layout::Coo ? value.coords : value.columns)->shape().back();
  rank_ = value.shape.rank() - value.denseDims();
}

Shape Entries::position(int64_t entry) {
  if (value_.layout == Layout::Csr) {
    Shape position = unravel(rowOf(entry), value_.shape.slice(0, rank_ - 1));
    position.append(indexAt(*value_.columns, entry));
    return position;
  }
  Shape position = Shape::filled(rank_, 0);
  for (int axis = 0; axis < rank_; ++axis)
    position[axis] = indexAt(*value_.coords, axis * count_ + entry);
  return position;
}

Shape Entries::elementPosition(int64_t element) {
  Shape block = blockShape();
  return position(element / block.elements()) + unravel(element % block.elements(), block);
}

int64_t Entries::rowOf(int64_t entry) {
  const Tensor &offsets = *value_.offsets;
  if (indexAt(offsets, lastRow_) <= entry && entry < indexAt(offsets, lastRow_ + 1))
    return lastRow_;
  auto endsBefore = [&](int64_t row) { return indexAt(offsets, row + 1) <= entry; };
  return lastRow_ = kernels::partitionPoint(0, offsets.elements() - 2, endsBefore);
}

} // namespace sparse_mlir::runtime
