#include "sparse-mlir/Support/Shape.h"

#include "sparse-mlir/Support/Error.h"

namespace sparse_mlir {

Shape Shape::filled(int rank, int64_t size) {
  Shape shape;
  for (int axis = 0; axis < rank; ++axis)
    shape.append(size);
  return shape;
}

void Shape::append(std::span<const int64_t> sizes) {
  if (rank_ + sizes.size() > kCapacity)
    fail("rank ", rank_ + sizes.size(), " is above the limit of ", kMaxRank);
  for (int64_t size : sizes)
    sizes_[rank_++] = size;
}

Shape Shape::padded(int rank) const { return filled(rank - rank_, 1) + *this; }

int64_t Shape::elements() const {
  if (std::ranges::find(*this, 0) != end())
    return 0;
  int64_t product = 1;
  for (int64_t size : *this)
    if (__builtin_mul_overflow(product, size, &product))
      fail("the shape ", *this, " has more than 2^63 elements");
  return product;
}

std::string toString(const Shape &shape) {
  if (shape.rank() == 0)
    return "a scalar";
  std::string text;
  for (int64_t size : shape)
    text += concat(text.empty() ? "" : "x", size == kAnySize ? "?" : toString(size));
  return text;
}

std::optional<Shape> tryBroadcast(const Shape &a, const Shape &b) {
  if (a.rank() < b.rank())
    return tryBroadcast(b, a);
  Shape result = a;
  for (int axis = 0; axis < b.rank(); ++axis) {
    int64_t &size = result[a.rank() - b.rank() + axis];
    if (size == 1)
      size = b[axis];
    else if (b[axis] != 1 && b[axis] != size)
      return std::nullopt;
  }
  return result;
}

Shape broadcast(const Shape &a, const Shape &b) {
  std::optional<Shape> result = tryBroadcast(a, b);
  if (!result)
    fail("the shapes ", a, " and ", b, " do not broadcast");
  return *result;
}

Shape broadcastStrides(const Shape &shape, const Shape &target) {
  Shape strides = shape.padded(target.rank());
  uint64_t stride = 1; // May wrap for an empty shape, whose strides nothing reads.
  for (int axis = target.rank() - 1; axis >= 0; --axis) {
    int64_t size = strides[axis];
    strides[axis] = size == 1 ? 0 : static_cast<int64_t>(stride);
    stride *= size;
  }
  return strides;
}

bool conforms(const Shape &shape, const Shape &declared) {
  return std::ranges::equal(shape, declared, [](int64_t size, int64_t wanted) {
    return wanted == kAnySize || size == wanted;
  });
}

} // namespace sparse_mlir
