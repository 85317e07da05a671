// Work on neighbours' values `[sites, channels]`, in runs of channels that stay in registers.
#pragma once

#include "Kernels/Common/Core/Loops.h"
#include "sparse-mlir/Kernels/Convolution/Neighbours.h"
#include "sparse-mlir/Support/Arithmetic.h"

namespace sparse_mlir::kernels {

#ifdef __CUDACC__
constexpr int kChannelRun = 4;
/// For work with few rows, each a long sum, of which a GPU needs as many threads as it can get.
constexpr int kFinestRun = 1;
#define SPARSE_VECTORIZE
#else
constexpr int kChannelRun = 16;
constexpr int kFinestRun = kChannelRun;
/// GCC would unroll a short loop that selects between values, and then fail to vectorise it.
#define SPARSE_VECTORIZE _Pragma("GCC unroll 1")
#endif

/// Iterates over the neighbours that are present among `count` cells of a table. It finds them by a
/// bit mask, because a branch on each cell could not be predicted.
class PresentSources {
public:
  SPARSE_INLINE PresentSources(const int32_t *sources, int64_t stride, int64_t count)
      : sources_(sources), stride_(stride), count_(count) {}
  /// Iterates over the taps of one target.
  SPARSE_INLINE PresentSources(const NeighbourTable &table, int64_t target)
      : PresentSources(table.sources + target, table.targetCount, table.taps) {}

  /// Moves to the next neighbour, or returns false at the end.
  SPARSE_INLINE bool advance() {
    while (flags_ == 0) {
      first_ += kFlags;
      if (first_ >= count_)
        return false;
      for (int64_t i = std::min(first_ + kFlags, count_) - 1; i >= first_; --i)
        flags_ = flags_ << 1 | (sources_[i * stride_] >= 0 ? 1 : 0);
    }
#ifdef __CUDA_ARCH__
    position_ = first_ + __ffs(flags_) - 1;
#else
    position_ = first_ + std::countr_zero(flags_);
#endif
    flags_ &= flags_ - 1;
    return true;
  }
  SPARSE_INLINE int64_t position() const { return position_; }
  SPARSE_INLINE int32_t source() const { return sources_[position_ * stride_]; }

private:
  static constexpr int kFlags = 32;

  const int32_t *sources_;
  int64_t stride_, count_;
  int64_t first_ = -kFlags;
  int64_t position_ = 0;
  uint32_t flags_ = 0;
};

/// Calls `body(row, first, count)` for each run of channels; `work` is the cost of one channel.
/// `body` is inlined twice, so that its loops over a whole run have a constant length.
template <class Loops, int kRun = kChannelRun, class Body>
void forEachChannelRun(Stream &stream, int64_t rows, int64_t channels, int64_t work,
                       const Body &body) {
  int64_t runs = ceilDiv(channels, kRun);
  auto visit = [=] SPARSE_DEVICE(int64_t item) {
    int64_t first = item % runs * kRun;
    if (first + kRun <= channels)
      body(item / runs, first, kRun);
    else
      body(item / runs, first, static_cast<int>(channels - first));
  };
  Loops::forEach(stream, rows * runs, visit, work * kRun);
}

} // namespace sparse_mlir::kernels
