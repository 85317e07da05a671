// Dense arrays on their way in from NumPy or PyTorch, by DLPack.
#pragma once

#include "Session.h"

#include <nanobind/ndarray.h>

namespace sparse_mlir::python {

using runtime::Ref;

using Array = nb::ndarray<nb::ro, nb::c_contig>;

/// Whose arrays a call gives. NumPy's are on the host, and PyTorch's on the session's device.
enum class Receiver : uint8_t { NumPy, PyTorch };

/// NumPy has `uint16` for `bf16`, which it can neither lend nor take.
nb::dlpack::dtype describe(DType dtype, Receiver receiver);

/// Needs the GIL. It converts nothing.
Array toArray(nb::handle object);

/// Borrows `array`, which must outlive the result's use, or copies it from the host to a GPU.
Ref<runtime::Tensor> toTensor(const Session &session, runtime::Context &context,
                              const Array &array);

} // namespace sparse_mlir::python
