// Dense arrays on their way in from NumPy or PyTorch and back out, by DLPack.
#pragma once

#include "Session.h"

#include <nanobind/ndarray.h>

namespace sparse_mlir::python {

namespace nb = nanobind;
using runtime::Ref;

using Array = nb::ndarray<nb::ro, nb::c_contig>;

/// NumPy arrays are on the host. PyTorch gets DLPack capsules of the device's memory.
enum class Receiver : uint8_t { NumPy, PyTorch };

/// Needs the GIL. It converts nothing, but takes `uint16` for `bf16`, which NumPy cannot lend.
Array toArray(nb::handle object);

/// Borrows `array`, which must outlive the result's use, or copies it from the host to a GPU.
Ref<runtime::Tensor> toTensor(const Session &session, runtime::Context &context,
                              const Array &array);

/// `tensor`, or else a copy, in memory that the receiver may write to.
Ref<runtime::Tensor> makeOwn(runtime::Context &context, Ref<runtime::Tensor> tensor,
                             Receiver receiver);

/// Needs the GIL, and a tensor from `makeOwn`.
nb::object handOver(const Session &session, Ref<runtime::Tensor> tensor, Receiver receiver);

} // namespace sparse_mlir::python
