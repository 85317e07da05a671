#include "sparse-mlir/Runtime/Core/Tensor.h"

#include "sparse-mlir/Runtime/Core/Context.h"

#include <cstring>

namespace sparse_mlir::runtime {

Ref<Tensor> Tensor::ofIntegers(const Shape &integers, int rank) {
  auto tensor = make<Tensor>(DType::I64, Shape::filled(rank, integers.rank()), Ref<Buffer>());
  tensor->known_ = integers;
  return tensor;
}

Ref<Tensor> Tensor::upload(Context &context, DType dtype, const Shape &shape, const void *host) {
  Ref<Tensor> tensor = context.allocate(dtype, shape);
  context.stream().upload(tensor->data(), host, tensor->bytes());
  if (dtype == DType::I64 && shape.rank() <= 1 && shape.elements() <= Shape::kCapacity) {
    const auto *integers = static_cast<const int64_t *>(host);
    tensor->known_ = Shape({integers, integers + shape.elements()});
  }
  return tensor;
}

Ref<Tensor> Tensor::borrow(Context &context, DType dtype, const Shape &shape, const void *data,
                           Buffer::Lender lender) {
  auto borrowed = make<Tensor>(dtype, shape, Ref<Buffer>());
  borrowed->buffer_ = make<Buffer>(lender, data, borrowed->bytes());
  if (canBorrow(context, dtype, data))
    return borrowed;
  Ref<Tensor> copy = context.allocate(dtype, shape);
  context.stream().copy(copy->data(), data, copy->bytes());
  context.stream().synchronize();
  return copy;
}

bool Tensor::canBorrow(const Context &context, DType dtype, const void *data) {
  // GPU kernels load this many bytes at once.
  constexpr int64_t kWidestLoad = 16;
  int64_t alignment = context.isHost() ? sizeOf(dtype) : kWidestLoad;
  return data && reinterpret_cast<uintptr_t>(data) % alignment == 0;
}

Ref<Tensor> Tensor::reshaped(const Shape &shape) const {
  auto tensor = make<Tensor>(dtype_, shape, buffer_);
  tensor->known_ = known_;
  tensor->note_ = note_;
  return tensor;
}

void Tensor::materialize(Context &context) {
  if (!buffer_ && known_)
    buffer_ = upload(context, dtype_, shape_, known_->begin())->buffer_;
}

void Tensor::download(Context &context, void *host) const {
  if (bytes() == 0)
    return;
  if (known_)
    std::memcpy(host, known_->begin(), bytes());
  else
    context.download(host, data(), bytes());
}

Shape Tensor::integers(Context &context) const {
  if (known_)
    return *known_;
  if (elements() > Shape::kCapacity)
    fail("a shape has at most ", kMaxRank, " sizes, but this one has ", elements());
  Shape integers = Shape::filled(static_cast<int>(elements()), 0);
  download(context, &integers[0]);
  return integers;
}

} // namespace sparse_mlir::runtime
