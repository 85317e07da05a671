#pragma once

#include "Host.h"
#include "sparse-mlir/Kernels/Core/IndexArray.h"

namespace sparse_mlir::runtime {

/// Elements for the host to read or to write. On the CPU they are a tensor's own.
class HostTensor {
public:
  /// Uninitialised.
  HostTensor(Context &context, DType dtype, const Shape &shape)
      : context_(context),
        tensor_(context.isHost() ? context.allocate(dtype, shape)
                                 : make<Tensor>(dtype, shape,
                                                allocateOnHost(shape.elements() * sizeOf(dtype)))) {
  }
  /// To be read only.
  HostTensor(Context &context, const Tensor &tensor)
      : context_(context), tensor_(tensor.reshaped(tensor.shape())) {
    context.raiseFaults();
    if (context.isHost())
      return;
    tensor_ = HostTensor(context, tensor.dtype(), tensor.shape()).tensor_;
    tensor.download(context, tensor_->data());
  }

  kernels::Array array() const { return tensor_->array(); }
  kernels::IndexArray indices() const { return array(); }
  template <class T>
  std::span<T> as() const {
    return {array().as<T>(), static_cast<size_t>(tensor_->elements())};
  }

  Ref<Tensor> toDevice() const {
    return context_.isHost()
               ? tensor_
               : Tensor::upload(context_, tensor_->dtype(), tensor_->shape(), tensor_->data());
  }
  /// A copy of the first elements alone.
  Ref<Tensor> toDevice(int64_t count) const {
    return Tensor::upload(context_, tensor_->dtype(), {count}, array().data);
  }

private:
  Context &context_;
  Ref<Tensor> tensor_;
};

} // namespace sparse_mlir::runtime
