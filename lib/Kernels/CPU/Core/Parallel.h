#pragma once

#include "sparse-mlir/Kernels/Core/Backend.h"
#include "sparse-mlir/Support/Arithmetic.h"
#include "sparse-mlir/Support/FunctionRef.h"

#include <algorithm>

namespace sparse_mlir::kernels::cpu {

/// Roughly the least work, in simple operations or elements moved, that repays another thread.
constexpr int64_t kTaskWork = 1 << 15;

/// An output this large would leave the caches before it is read again. It is *streamed*: written
/// with non-temporal stores, which do not read its old contents first.
constexpr int64_t kStreamingBytes = int64_t{16} << 20;

/// The CPU's families. A file that Highway compiles adds its own as `EachTarget.h` shows.
KernelTable &kernelTable() noexcept;

int threadCount(Stream &stream);

/// Runs `body(task, thread)` for each task in `[0, tasks)`, in any order, with `thread` below
/// `threadCount`. A single task runs on the caller and wakes nobody. `body` must not throw, take
/// scratch memory or start parallel work; and results must not depend on who ran what.
void parallelTasks(Stream &stream, int64_t tasks, FunctionRef<void(int64_t, int)> body);

/// Runs `body(begin, end)` on `[0, count)`, cut at the multiples of `grain`.
template <class Body>
void parallelFor(Stream &stream, int64_t count, int64_t grain, const Body &body) {
  parallelTasks(stream, ceilDiv(count, grain), [&](int64_t task, int) {
    body(task * grain, std::min(count, (task + 1) * grain));
  });
}

/// Runs `body(index, thread)` for each index in `[0, count)`, `grain` of them in a task.
template <class Body>
void parallelForEach(Stream &stream, int64_t count, int64_t grain, const Body &body) {
  parallelTasks(stream, ceilDiv(count, grain), [&](int64_t task, int thread) {
    for (int64_t index = task * grain, end = std::min(count, index + grain); index < end; ++index)
      body(index, thread);
  });
}

/// Records bad data; any thread may call it.
void report(Check check, int64_t position, int64_t value);

} // namespace sparse_mlir::kernels::cpu
