// Divides an SpGEMM among workers that each need a scratch array as wide as a dense row.
#pragma once

#include "Kernels/CPU/Core/Parallel.h"
#include "Kernels/Common/Spgemm/Spgemm.h"

#include <utility>

namespace sparse_mlir::kernels::cpu {

/// Uninitialised memory for each worker.
template <class T>
struct WorkerScratch {
  T *operator()(int64_t worker) const { return all + worker * width; }

  T *all;
  int64_t width;
};

/// Hands `[0, count)` out in runs. Workers are limited, so that scratch memory stays linear in nnz.
class ProductWorkers {
public:
  /// `work` is the estimated total cost, and `entries` counts those of the matrices. Each worker's
  /// scratch arrays have `width` elements.
  ProductWorkers(Stream &stream, int64_t count, int64_t work, int64_t entries, int64_t width)
      : stream_(stream), count_(count), width_(roundUp(width, Backend::kAlignment)) {
    constexpr int64_t kMostRoomPerEntry = 8;
    constexpr int64_t kRunsPerWorker = 128;
    int64_t affordable = kMostRoomPerEntry * entries / std::max<int64_t>(width, 1);
    int64_t threads = threadCount(stream);
    int64_t runs = std::min(
        {work < 2 * kTaskWork ? 1 : 4 * work / kTaskWork, threads * kRunsPerWorker, count});
    workers_ = std::clamp<int64_t>(std::min(runs, affordable), 1, threads);
    areThreads_ = workers_ > 1 && workers_ == threads;
    runs_ = areThreads_ ? runs : workers_;
  }

  /// An element is `parts` of `T`.
  template <class T>
  WorkerScratch<T> rooms(int64_t parts = 1) const {
    return {stream_.scratch<T>(workers_ * width_ * parts), width_ * parts};
  }

  /// Calls `start(worker)` before a worker's first run, and `body(worker, begin, end)` for each.
  template <class Start, class Body>
  void run(const Start &start, const Body &body) const {
    struct alignas(64) Worker {
      bool hasStarted = false;
    };
    auto *states = stream_.scratch<Worker>(workers_);
    std::fill_n(states, workers_, Worker());
    parallelTasks(stream_, runs_, [&](int64_t run, int thread) {
      int64_t worker = areThreads_ ? thread : run;
      if (!std::exchange(states[worker].hasStarted, true))
        start(worker);
      body(worker, count_ * run / runs_, count_ * (run + 1) / runs_);
    });
  }

private:
  Stream &stream_;
  int64_t count_;
  int64_t width_;
  int64_t workers_;
  /// Whether every thread is a worker. If not, each worker has exactly one run.
  bool areThreads_;
  int64_t runs_;
};

/// The work of all products, if the rows of `rhs` were equally long.
inline int64_t estimateWork(const PatternView &lhs, const PatternView &rhs) {
  // Each row of `rhs` ends in a branch that is hard to predict.
  constexpr int64_t kWorkPerRow = 12;
  constexpr int64_t kLongEnough = 1 << 16;
  return lhs.nnz *
         (kWorkPerRow + std::min(rhs.nnz / std::max<int64_t>(rhs.rowCount, 1), kLongEnough));
}

} // namespace sparse_mlir::kernels::cpu
