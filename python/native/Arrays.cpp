#include "Arrays.h"

namespace sparse_mlir::python {
namespace {

using runtime::Tensor;
using Code = nb::dlpack::dtype_code;

/// In the order of `DType`.
constexpr Code kCodes[] = {Code::Float, Code::Bfloat, Code::Float,   Code::Float,
                           Code::Bool,  Code::Int,    Code::UInt,    Code::Int,
                           Code::Int,   Code::Int,    Code::Complex, Code::Complex};

DType dtypeOf(const Array &array) {
  for (size_t index = 0; index < std::size(kCodes); ++index)
    for (Receiver receiver : {Receiver::NumPy, Receiver::PyTorch})
      if (auto dtype = static_cast<DType>(index); describe(dtype, receiver) == array.dtype())
        return dtype;
  fail("no graph has the element type of this array");
}

} // namespace

nb::dlpack::dtype describe(DType dtype, Receiver receiver) {
  Code code = kCodes[static_cast<int>(dtype)];
  if (code == Code::Bfloat && receiver == Receiver::NumPy)
    code = Code::UInt;
  return {static_cast<uint8_t>(code), static_cast<uint8_t>(8 * sizeOf(dtype)), 1};
}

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
  DType dtype = dtypeOf(array);
  if (!array.data() && shape.elements() > 0)
    fail("expected a tensor with data, but its storage is missing or has been freed");
  if (!isOnGpu && !session.isHost())
    return Tensor::upload(context, dtype, shape, array.data());
  if (!isOnGpu || Tensor::canBorrow(context, dtype, array.data()))
    return Tensor::borrow(context, dtype, shape, array.data());
  // Unlike `borrow` it need not wait, as PyTorch reuses memory in the order of our stream.
  Ref<Tensor> copy = context.allocate(dtype, shape);
  context.stream().copy(copy->data(), array.data(), copy->bytes());
  return copy;
}

} // namespace sparse_mlir::python
