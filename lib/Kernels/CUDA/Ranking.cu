// The best keys of a group are found digit by digit, from histograms of those still in the running:
// by a warp, or for a long group by a block.
#include "../Common/Ranking.h"

#include "Loops.cuh"

namespace sparse_mlir::kernels::cuda {
namespace {

constexpr int kDigitBits = 8;
constexpr int kDigits = 1 << kDigitBits;
constexpr int kLongestForWarp = 1024;
constexpr int kLongBlockSize = 512;

template <class Key>
struct Problem {
  const Key *keys;
  IndexArray offsets;
  IndexArray order;
  int64_t k;
  uint8_t *flags;
};

/// The keys that start with `prefix` are the `candidates`, of which `wanted` are among the best.
template <class Key>
struct Search {
  Key prefix;
  int shift;
  unsigned candidates;
  unsigned wanted;

  __device__ bool isOpen() const { return candidates > wanted && shift > 0; }

  /// Fixes the digit at `shift`. Every lane of a warp calls it, and reads a few digits.
  __device__ void narrow(const unsigned *histogram) {
    constexpr int kDigitsEach = kDigits / kWarpSize;
    int lane = threadIdx.x % kWarpSize;
    int digit = kDigits - 1 - lane * kDigitsEach;
    unsigned own = 0;
#pragma unroll
    for (int step = 0; step < kDigitsEach; ++step)
      own += histogram[digit - step];
    unsigned reached = own;
#pragma unroll
    for (int distance = 1; distance < kWarpSize; distance *= 2) {
      unsigned before = __shfl_up_sync(kFullWarp, reached, distance);
      reached += lane >= distance ? before : 0;
    }
    int owner = __ffs(__ballot_sync(kFullWarp, reached >= wanted)) - 1;
    unsigned above = reached - own;
    if (lane == owner)
      while (above + histogram[digit] < wanted)
        above += histogram[digit--];
    digit = __shfl_sync(kFullWarp, digit, owner);
    prefix |= static_cast<Key>(digit) << shift;
    candidates = histogram[digit];
    wanted -= __shfl_sync(kFullWarp, above, owner);
  }

  /// The last key equal to `prefix` that is among the best. Every lane of a warp calls it.
  __device__ int64_t findLastTie(const Key *keys, int64_t begin, int64_t end) const {
    if (candidates <= wanted)
      return end;
    for (unsigned missing = wanted;; begin += kWarpSize) {
      int64_t i = begin + threadIdx.x % kWarpSize;
      unsigned ties = __ballot_sync(kFullWarp, i < end && keys[i] == prefix);
      auto found = static_cast<unsigned>(__popc(ties));
      if (found >= missing)
        return begin + __fns(ties, 0, static_cast<int>(missing));
      missing -= found;
    }
  }
};

template <int kThreads>
__device__ void synchronizeTeam() {
  if constexpr (kThreads == kWarpSize)
    __syncwarp();
  else
    __syncthreads();
}

/// All of a warp or a block, of `kThreads`, call it.
template <int kThreads, class Key>
__device__ void markGroup(const Problem<Key> &problem, int64_t begin, int64_t end,
                          unsigned *histogram) {
  int thread = threadIdx.x % kThreads;
  Search<Key> search{0, 8 * sizeof(Key), static_cast<unsigned>(end - begin),
                     static_cast<unsigned>(problem.k)};
  while (search.isOpen()) {
    search.shift -= kDigitBits;
    for (int digit = thread; digit < kDigits; digit += kThreads)
      histogram[digit] = 0;
    synchronizeTeam<kThreads>();
#pragma unroll 4
    for (int64_t i = begin + thread; i < end; i += kThreads)
      if (Key rest = (__ldg(problem.keys + i) ^ search.prefix) >> search.shift; rest < kDigits)
        atomicAdd(histogram + rest, 1);
    synchronizeTeam<kThreads>();
    search.narrow(histogram);
    synchronizeTeam<kThreads>();
  }
  int64_t lastTie = search.findLastTie(problem.keys, begin, end);
#pragma unroll 4
  for (int64_t i = begin + thread; i < end; i += kThreads) {
    Key key = __ldg(problem.keys + i);
    problem.flags[problem.order ? problem.order[i] : i] =
        key > search.prefix || (key == search.prefix && i <= lastTie);
  }
}

/// Leaves long groups on a list, in any order, after its length.
template <class Key>
__global__ void __launch_bounds__(kBlockSize)
    markShortGroups(Problem<Key> problem, int64_t groupCount, unsigned long long *longGroups) {
  __shared__ unsigned histograms[kBlockSize / kWarpSize][kDigits];
  int64_t group = threadIndex() / kWarpSize;
  if (group >= groupCount)
    return;
  int64_t begin = problem.offsets[group];
  int64_t end = problem.offsets[group + 1];
  if (end - begin <= kLongestForWarp)
    markGroup<kWarpSize>(problem, begin, end, histograms[threadIdx.x / kWarpSize]);
  else if (threadIdx.x % kWarpSize == 0)
    longGroups[1 + atomicAdd(longGroups, 1)] = group;
}

template <class Key>
__global__ void __launch_bounds__(kLongBlockSize)
    markLongGroups(Problem<Key> problem, const unsigned long long *longGroups) {
  __shared__ unsigned histogram[kDigits];
  for (unsigned listed = blockIdx.x; listed < longGroups[0]; listed += gridDim.x) {
    auto group = static_cast<int64_t>(longGroups[1 + listed]);
    markGroup<kLongBlockSize>(problem, problem.offsets[group], problem.offsets[group + 1],
                              histogram);
  }
}

struct Device : Loops {
  template <class Key>
  static void markBest(Stream &stream, const Key *keys, const GroupingView &groups, int64_t k,
                       uint8_t *flags) {
    if (groups.memberCount > UINT_MAX)
      fail("at most ", UINT_MAX, " entries can be ranked on CUDA, but there are ",
           groups.memberCount);
    Problem<Key> problem{keys, groups.offsets, groups.order, k, flags};
    int64_t mostLong = std::min(groups.memberCount / kLongestForWarp, groups.groupCount);
    auto *longGroups = stream.scratch<unsigned long long>(1 + mostLong);
    stream.setBytes(longGroups, 0, sizeof(*longGroups));
    launch(stream, markShortGroups<Key>, threads(groups.groupCount * kWarpSize), problem,
           groups.groupCount, longGroups);
    constexpr int64_t kBlocksPerMultiprocessor = 32;
    launch(stream, markLongGroups<Key>,
           blocks(std::min(mostLong, kBlocksPerMultiprocessor * of(stream).multiprocessors()),
                  kLongBlockSize),
           problem, longGroups);
  }
};

using Kernels = CommonRankingKernels<Device>;
SPARSE_REGISTER_CUDA_KERNELS(Kernels)

} // namespace
} // namespace sparse_mlir::kernels::cuda
