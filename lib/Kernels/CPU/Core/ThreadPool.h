#pragma once

#include "sparse-mlir/Support/FunctionRef.h"

#include <cstdint>
#include <memory>

namespace sparse_mlir::kernels::cpu {

/// Deals tasks out to the caller and to worker threads. Workers start on first use, and again in a
/// forked child; if the system has no room for all, fewer do the work. One thread calls `run` at a
/// time.
class ThreadPool {
public:
  explicit ThreadPool(int threads);
  ~ThreadPool();

  /// The most that take part.
  int threads() const { return threads_; }
  void run(int64_t tasks, FunctionRef<void(int64_t, int)> body);

private:
  class Team;
  void abandonTeamIfForked();

  int threads_;
  int forksSeen_ = 0;
  std::unique_ptr<Team> team_;
};

} // namespace sparse_mlir::kernels::cpu
