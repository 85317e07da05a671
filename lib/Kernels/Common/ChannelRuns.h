// Work on values `[rows, channels]`, in runs of channels that stay in registers.
#pragma once

#include "Loops.h"
#include "sparse-mlir/Support/Arithmetic.h"

namespace sparse_mlir::kernels {

#ifdef __CUDACC__
constexpr int kChannelRun = 4;
#else
constexpr int kChannelRun = 16;
#endif

/// Calls `body(row, first, count)` for each run, which takes `work` for each channel. `body` is
/// inlined, so that its loops over a whole run have a constant length.
template <class Loops, class Body>
void forEachChannelRun(Stream &stream, int64_t rows, int64_t channels, int64_t work,
                       const Body &body) {
  int64_t runs = ceilDiv(channels, kChannelRun);
  auto visit = [=] SPARSE_DEVICE(int64_t item) {
    int64_t first = item % runs * kChannelRun;
    if (first + kChannelRun <= channels)
      body(item / runs, first, kChannelRun);
    else
      body(item / runs, first, static_cast<int>(channels - first));
  };
  Loops::forEach(stream, rows * runs, visit, work * kChannelRun);
}

} // namespace sparse_mlir::kernels
