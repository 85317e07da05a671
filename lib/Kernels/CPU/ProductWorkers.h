// Sharing out a product of sparse matrices among threads that each need room for a whole row.
#pragma once

#include "../Common/Spgemm.h"
#include "Parallel.h"

#include <atomic>
#include <utility>

namespace sparse_mlir::kernels::cpu {

/// Hands `[0, count)` out in runs, to no more workers than keep their rooms in proportion.
class ProductWorkers {
public:
  /// `work` is about that of all `count`, and `entries` are those of the matrices. Each worker has
  /// a room of `width` elements.
  ProductWorkers(Stream &stream, int64_t count, int64_t work, int64_t entries, int64_t width)
      : stream_(stream), count_(count), width_(roundUp(width, Backend::kAlignment)) {
    constexpr int64_t kMostRoomPerEntry = 16;
    constexpr int64_t kRunsPerWorker = 128;
    int64_t affordable = kMostRoomPerEntry * entries / std::max<int64_t>(width, 1);
    workers_ = std::clamp<int64_t>(std::min(work / kTaskWork, affordable), 1, threadCount(stream));
    grain_ = ceilDiv(count, workers_ * kRunsPerWorker);
  }

  /// Uninitialised rooms, to be indexed by worker. An element is `parts` of `T`.
  template <class T>
  auto rooms(int64_t parts = 1) const {
    T *all = stream_.scratch<T>(workers_ * width_ * parts);
    return [all, width = width_ * parts](int64_t worker) { return all + worker * width; };
  }

  /// Calls `start(worker)` once for each worker, and what that returns on each of its runs.
  template <class Start>
  void run(const Start &start) const {
    std::atomic<int64_t> next = 0;
    parallelTasks(stream_, workers_, [&](int64_t worker, int) {
      auto body = start(worker);
      for (int64_t begin = 0; (begin = next.fetch_add(grain_)) < count_;)
        body(begin, std::min(begin + grain_, count_));
    });
  }

private:
  Stream &stream_;
  int64_t count_;
  int64_t width_;
  int64_t workers_;
  int64_t grain_;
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
