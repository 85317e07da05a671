#pragma once

#include "Kernels/CPU/Core/Parallel.h"
#include "sparse-mlir/Runtime/Core/Context.h"

#include <exception>

namespace sparse_mlir::io {

/// Runs `body(task)` for each task on the host's threads. If some throw, the lowest one's error is
/// rethrown, so a message does not depend on scheduling.
inline void forEachTask(runtime::Context &host, int64_t tasks, FunctionRef<void(int64_t)> body) {
  std::vector<std::exception_ptr> errors(tasks);
  kernels::cpu::parallelTasks(host.stream(), tasks, [&](int64_t task, int) {
    try {
      body(task);
    } catch (...) {
      errors[task] = std::current_exception();
    }
  });
  for (const std::exception_ptr &error : errors)
    if (error)
      std::rethrow_exception(error);
}

/// Likewise runs `body(begin, end)` on chunks of `[0, count)`.
inline void forEachRange(runtime::Context &host, int64_t count,
                         FunctionRef<void(int64_t, int64_t)> body) {
  constexpr int64_t kGrain = 1 << 16;
  forEachTask(host, ceilDiv(count, kGrain),
              [&](int64_t task) { body(task * kGrain, std::min(count, (task + 1) * kGrain)); });
}

} // namespace sparse_mlir::io
