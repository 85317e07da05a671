#pragma once

#include "sparse-mlir/Runtime/Core/HostValue.h"

namespace sparse_mlir::runtime {

/// With every size known. A sparse value or a pattern counts as COO. Gives a tensor its memory.
ValueType typeOf(Context &context, Object &object);
/// A tensor, a sparse value or a pattern, in the host's memory.
HostValue onHost(Context &context, Object &object);

} // namespace sparse_mlir::runtime
