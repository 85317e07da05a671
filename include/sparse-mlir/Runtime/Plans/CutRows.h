#pragma once

#include "sparse-mlir/Kernels/Core/CutRows.h"
#include "sparse-mlir/Runtime/Core/Pattern.h"

namespace sparse_mlir::runtime {

/// For a schedule of `pattern`'s rows. Cached, and valid until the current op ends.
kernels::CutRows cutRowsOf(Context &context, const Pattern &pattern,
                           const kernels::ScheduleView &schedule);

} // namespace sparse_mlir::runtime
