#include "Arrays.h"

namespace sparse_mlir::python {
namespace {

using runtime::Tensor;
using Code = nb::dlpack::dtype_code;

/// In the order of `DType`.
constexpr Code kCodes[] = {Code::Float, Code::Bfloat, Code::Float,   Code::Float,
                           Code::Bool,  Code::Int,    Code::UInt,    Code::Int,
                           Code::Int,   Code::Int,    Code::Complex, Code::Complex};

nb::dlpack::dtype describe(DType dtype, Receiver receiver) {
  Code code = kCodes[static_cast<int>(dtype)];
  if (code == Code::Bfloat && receiver == Receiver::NumPy)
    code = Code::UInt;
  return {static_cast<uint8_t>(code), static_cast<uint8_t>(8 * sizeOf(dtype)), 1};
}

DType dtypeOf(const Array &array) {
  for (size_t index = 0; index < std::size(kCodes); ++index)
    for (Receiver receiver : {Receiver::NumPy, Receiver::PyTorch})
      if (auto dtype = static_cast<DType>(index); describe(dtype, receiver) == array.dtype())
        return dtype;
  fail("no graph has the element type of this array");
}

Ref<Tensor> download(runtime::Context &context, const Tensor &tensor) {
  runtime::Buffer::Lender heap{std::free, std::malloc(std::max<int64_t>(tensor.bytes(), 1))};
  if (!heap.state)
    throw std::bad_alloc();
  auto copy =
      runtime::make<Tensor>(tensor.dtype(), tensor.shape(),
                            runtime::make<runtime::Buffer>(heap, heap.state, tensor.bytes()));
  tensor.download(context, copy->data());
  return copy;
}

} // namespace

Array toArray(nb::handle object) {
  Array array;
  if (!nb::try_cast(object, array, /*convert=*/false))
    throw nb::type_error("expected a contiguous array");
  return array;
}

Ref<Tensor> toTensor(const Session &session, runtime::Context &context, const Array &array) {
  if (array.ndim() > kMaxRank)
    fail("a value has a rank of at most ", kMaxRank, ", but this one has ", array.ndim());
  Shape shape({array.shape_ptr(), array.ndim()});
  bool isOnGpu = array.device_type() == nb::device::cuda::value;
  if (isOnGpu && (session.isHost() || array.device_id() != session.ordinal()))
    fail("expected a tensor on ", session.name(), ", but found one on cuda:", array.device_id());
  return isOnGpu || session.isHost() ? Tensor::borrow(context, dtypeOf(array), shape, array.data())
                                     : Tensor::upload(context, dtypeOf(array), shape, array.data());
}

Ref<Tensor> makeOwn(runtime::Context &context, Ref<Tensor> tensor, Receiver receiver) {
  if (receiver == Receiver::NumPy && !context.device().backend().isHost())
    return download(context, *tensor);
  if (tensor->isExclusive())
    return tensor;
  // It is also an argument, a constant, another result, or part of a pattern or a tape.
  Ref<Tensor> copy = context.allocate(tensor->dtype(), tensor->shape());
  context.stream().copy(copy->data(), tensor->data(), tensor->bytes());
  return copy;
}

nb::object handOver(const Session &session, Ref<Tensor> tensor, Receiver receiver) {
  std::array<size_t, Shape::kCapacity> sizes{};
  std::ranges::copy(tensor->shape(), sizes.begin());
  nb::capsule owner(tensor.get(),
                    [](void *held) noexcept { static_cast<Tensor *>(held)->release(); });
  const Tensor &held = *tensor.detach();
  bool isOnGpu = receiver == Receiver::PyTorch && !session.isHost();
  nb::ndarray<> array(
      held.data(), held.rank(), sizes.data(), owner, nullptr, describe(held.dtype(), receiver),
      isOnGpu ? nb::device::cuda::value : nb::device::cpu::value, isOnGpu ? session.ordinal() : 0);
  return receiver == Receiver::NumPy ? nb::cast(nb::ndarray<nb::numpy>(array)) : nb::cast(array);
}

} // namespace sparse_mlir::python
