#pragma once

#include "sparse-mlir/Runtime/Core/Call.h"
#include "sparse-mlir/Runtime/Core/HostValue.h"

namespace sparse_mlir::runtime {

/// With every size known. A sparse value or a pattern counts as COO.
ValueType typeOfOperand(const Call &call, int index);
HostValue onHost(const Call &call, int index);

} // namespace sparse_mlir::runtime
