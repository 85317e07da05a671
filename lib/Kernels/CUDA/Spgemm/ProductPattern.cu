// The symbolic phase of SpGEMM. A row of the product is the union of some rows of `rhs`, which a
// block forms as a bit set in shared memory; that leaves them sorted. The set covers a window of
// columns, which then jumps to the least column that remains, so gaps cost nothing.
#include "Kernels/CUDA/Core/Collective.cuh"
#include "Kernels/CUDA/Core/Loops.cuh"
#include "RowRuns.cuh"

#include <limits>

namespace sparse_mlir::kernels::cuda {
namespace {

/// A thread owns as many words as a word has bits, and one more that says which are not empty.
constexpr int kBits = 32;
constexpr int kThreadBytes = (kBits + 1) * sizeof(unsigned);
/// One warp takes a row with no more products than this; a whole block takes any other.
constexpr int64_t kMostLightProducts = 4096;

template <class Index>
struct Problem {
  CompressedRows<Index> lhs, rhs;
  /// Gets the length of each row if there are no `columns`.
  int64_t *offsets;
  IndexArray columns;
  /// The rows that the warps leave to whole blocks, in any order.
  Index *heavyRows;
  unsigned long long *heavyCount;
};

template <class Index>
class RowUnion {
public:
  /// `shared` is all zeros, before and after each row.
  __device__ RowUnion(const Problem<Index> &problem, unsigned *shared)
      : problem_(problem), summary_(shared), words_(shared + blockDim.x) {}

  /// Does nothing, and gives false, if the row has more than `mostProducts`.
  __device__ bool unite(Index row, int64_t mostProducts) const {
    const auto &[lhs, rhs, offsets, columns, heavyRows, heavyCount] = problem_;
    if (lhs.lengthOf(row) > mostProducts)
      return false;
    int64_t products = 0;
    Index low = kNone;
    for (Index entry = lhs.offsets[row] + threadIdx.x; entry < lhs.offsets[row + 1];
         entry += blockDim.x) {
      Index inner = lhs.columns[entry];
      products += rhs.lengthOf(inner);
      if (rhs.lengthOf(inner) > 0)
        low = min(low, rhs.columns[rhs.offsets[inner]]);
    }
    if (blockReduce(products, [](int64_t a, int64_t b) { return a + b; }) > mostProducts)
      return false;
    int64_t end = columns ? offsets[row] : 0;
    for (low = least(low); low != kNone;) {
      Index next = least(mark(row, low));
      end = drain(low, end);
      low = next;
    }
    if (!columns && threadIdx.x == 0)
      offsets[row] = end;
    return true;
  }

private:
  static constexpr Index kNone = std::numeric_limits<Index>::max();

  /// The least column in the block. It is also a barrier.
  __device__ static Index least(Index column) {
    return blockReduce(column, [](Index a, Index b) { return min(a, b); });
  }

  /// Sets the bits of the window that starts at `low`; gives the least column seen beyond it.
  __device__ Index mark(Index row, Index low) const {
    const CompressedRows<Index> &lhs = problem_.lhs;
    const CompressedRows<Index> &rhs = problem_.rhs;
    Index high = low + min(static_cast<Index>(blockDim.x * kBits * kBits - 1), kNone - 1 - low);
    Index next = kNone;
    // Neighbours go to different warps, so that a short row keeps all of them busy.
    int own = laneNumber() * (blockDim.x / kWarpSize) + threadIdx.x / kWarpSize;
    for (Index first = lhs.offsets[row], end = lhs.offsets[row + 1]; first < end;
         first += blockDim.x) {
      Run<Index> run;
      if (first + own < end) {
        Index inner = lhs.columns[first + own];
        run = runBetween(rhs, inner, low, high);
        if (run.end < rhs.offsets[inner + 1])
          next = min(next, rhs.columns[run.end]);
      }
      forEachEntry(run.begin, run.length(), [&](bool isActive, int, Index entry) {
        if (!isActive)
          return;
        auto bit = static_cast<unsigned>(rhs.columns[entry] - low);
        unsigned word = bit / kBits;
        if (atomicOr(words_ + word, 1U << bit % kBits) == 0)
          atomicOr(summary_ + word / kBits, 1U << word % kBits);
      });
    }
    return next;
  }

  /// Empties the window into the columns from `place` on, and gives where they end.
  __device__ int64_t drain(Index low, int64_t place) const {
    __shared__ int ofWarps[kBlockSize / kWarpSize];
    unsigned used = summary_[threadIdx.x];
    summary_[threadIdx.x] = 0;
    unsigned *own = words_ + threadIdx.x * kBits;
    int count = 0;
    for (unsigned rest = used; rest != 0; rest &= rest - 1)
      count += __popc(own[__ffs(rest) - 1]);
    int soFar = warpPrefixSum(count);
    if (laneNumber() == kWarpSize - 1)
      ofWarps[threadIdx.x / kWarpSize] = soFar;
    __syncthreads();
    int64_t next = place + soFar - count;
    for (unsigned warp = 0; warp < blockDim.x / kWarpSize; ++warp) {
      place += ofWarps[warp];
      next += warp < threadIdx.x / kWarpSize ? ofWarps[warp] : 0;
    }
    for (; used != 0; used &= used - 1) {
      int word = __ffs(used) - 1;
      Index first = low + static_cast<Index>((threadIdx.x * kBits + word) * kBits);
      for (unsigned bits = problem_.columns ? own[word] : 0; bits != 0; bits &= bits - 1)
        problem_.columns.set(next++, first + __ffs(bits) - 1);
      own[word] = 0;
    }
    __syncthreads();
    return place;
  }

  const Problem<Index> &problem_;
  unsigned *summary_;
  unsigned *words_;
};

/// Blocks of one warp go through all rows, and larger ones through those that these leave.
template <class Index>
__global__ void uniteRows(const __grid_constant__ Problem<Index> problem) {
  extern __shared__ unsigned shared[];
  for (unsigned word = threadIdx.x; word < blockDim.x * (kBits + 1); word += blockDim.x)
    shared[word] = 0;
  __syncthreads();
  RowUnion<Index> rows(problem, shared);
  bool isLight = blockDim.x == kWarpSize;
  int64_t count = isLight ? problem.lhs.rowCount : static_cast<int64_t>(*problem.heavyCount);
  for (int64_t i = blockIdx.x; i < count; i += gridDim.x) {
    Index row = isLight ? static_cast<Index>(i) : problem.heavyRows[i];
    if (!rows.unite(row, isLight ? kMostLightProducts : INT64_MAX) && threadIdx.x == 0)
      problem.heavyRows[atomicAdd(problem.heavyCount, 1)] = row;
  }
}

void unite(Stream &stream, const PatternView &lhs, const PatternView &rhs, int64_t *offsets,
           Array columns) {
  // More blocks than fit at once even out rows of unequal work.
  constexpr int64_t kThreadsPerMultiprocessor = 8192;
  dispatch<IndexTypes>(lhs.indexType(), [&]<class Index>() {
    Problem<Index> problem{
        CompressedRows<Index>(lhs),          CompressedRows<Index>(rhs),           offsets, columns,
        stream.scratch<Index>(lhs.rowCount), stream.scratch<unsigned long long>(1)};
    stream.setBytes(problem.heavyCount, 0, sizeof(*problem.heavyCount));
    for (int size : {kWarpSize, kBlockSize}) {
      int64_t most = kThreadsPerMultiprocessor / size * of(stream).multiprocessors();
      launch(stream, uniteRows<Index>,
             blocks(std::min(lhs.rowCount, most), size, size * kThreadBytes), problem);
    }
  });
}

struct Kernels final : CommonProductPatternKernels<Loops> {
  const void *findOffsets(Stream &stream, const PatternView &lhs, const PatternView &rhs,
                          int64_t *offsets) const override {
    stream.setBytes(offsets + lhs.rowCount, 0, sizeof(int64_t));
    unite(stream, lhs, rhs, offsets, {});
    Loops::scan(stream, offsets, lhs.rowCount + 1);
    return nullptr;
  }

  void findColumns(Stream &stream, const PatternView &lhs, const PatternView &rhs, int64_t *offsets,
                   const void * /*draft*/, Array columns) const override {
    unite(stream, lhs, rhs, offsets, columns);
  }
};

[[maybe_unused]] const bool registered = kernelTable().add<Kernels>();

} // namespace
} // namespace sparse_mlir::kernels::cuda
