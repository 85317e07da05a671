#pragma once

#include "Kernels/CPU/Core/Parallel.h"
#include "sparse-mlir/Kernels/Solve/Direct.h"

namespace sparse_mlir::kernels::cpu {

/// Calls `visit(row)` for each row of the pattern, on all threads.
template <class Visit>
void forEachRow(Stream &stream, const HostPattern &pattern, const Visit &visit) {
  int64_t grain = ceilDiv(kTaskWork * pattern.size(), int64_t{pattern.nnz()} + pattern.size());
  parallelForEach(stream, pattern.size(), grain,
                  [&](int64_t row, int) { visit(static_cast<int32_t>(row)); });
}

} // namespace sparse_mlir::kernels::cpu
