// Top-k by radix select: the k-th key of a group is found digit by digit, from histograms. A warp
// takes a short group, a block a long one, and many blocks share each of a few huge ones.
#include "Kernels/Common/Selection/Ranking.h"

#include "Kernels/CUDA/Core/Collective.cuh"
#include "Kernels/CUDA/Core/Loops.cuh"

namespace sparse_mlir::kernels::cuda {
namespace {

constexpr int kDigitBits = 8;
constexpr int kDigits = 1 << kDigitBits;
constexpr int kLongestForWarp = 4096;
constexpr int kLongBlockSize = 512;
constexpr int64_t kChunk = 1 << 14;
constexpr int64_t kShortestHuge = 8 * kChunk;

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
  unsigned candidates;
  unsigned wanted;
  Key prefix = 0;
  int shift = sizeof(Key) * CHAR_BIT;

  __device__ bool isOpen() const { return candidates > wanted && shift > 0; }

  /// Fixes the next digit. Every lane of a warp calls it, and reads a few digits.
  __device__ void narrow(const unsigned *histogram) {
    constexpr int kDigitsEach = kDigits / kWarpSize;
    int lane = threadIdx.x % kWarpSize;
    int digit = kDigits - 1 - lane * kDigitsEach;
    unsigned own = 0;
#pragma unroll
    for (int step = 0; step < kDigitsEach; ++step)
      own += histogram[digit - step];
    unsigned reached = warpPrefixSum(own);
    int owner = firstLane(warpBallot(reached >= wanted));
    unsigned above = reached - own;
    if (lane == owner)
      while (above + histogram[digit] < wanted)
        above += histogram[digit--];
    digit = shuffleFrom(digit, owner);
    shift -= kDigitBits;
    prefix |= static_cast<Key>(digit) << shift;
    candidates = histogram[digit];
    wanted -= shuffleFrom(above, owner);
  }

  /// The last key equal to `prefix` that is among the best. Every lane of a warp calls it.
  __device__ int64_t findLastTie(const Key *keys, int64_t begin, int64_t end) const {
    if (candidates <= wanted)
      return end;
    for (unsigned missing = wanted;; begin += kWarpSize) {
      int64_t i = begin + threadIdx.x % kWarpSize;
      LaneMask ties = warpBallot(i < end && keys[i] == prefix);
      auto found = static_cast<unsigned>(countLanes(ties));
      if (found >= missing)
        return begin + nthLane(ties, static_cast<int>(missing));
      missing -= found;
    }
  }
};

template <int kThreads>
__device__ void synchronizeTeam() {
  if constexpr (kThreads == kWarpSize)
    warpSync();
  else
    __syncthreads();
}

// All of a warp or a block, of `kThreads`, call the next three.

/// Counts the next digits of the candidates in `[begin, end)`.
template <int kThreads, class Key>
__device__ void countDigits(const Key *keys, int64_t begin, int64_t end, const Search<Key> &search,
                            unsigned *histogram) {
  int thread = threadIdx.x % kThreads;
  for (int digit = thread; digit < kDigits; digit += kThreads)
    histogram[digit] = 0;
  synchronizeTeam<kThreads>();
#pragma unroll 4
  for (int64_t i = begin + thread; i < end; i += kThreads) {
    Key rest = (__ldg(keys + i) ^ search.prefix) >> (search.shift - kDigitBits);
    if (rest < kDigits)
      atomicAdd(histogram + rest, 1);
  }
  synchronizeTeam<kThreads>();
}

template <int kThreads, class Key>
__device__ void setFlags(const Problem<Key> &problem, int64_t begin, int64_t end, Key cutoff,
                         int64_t lastTie) {
#pragma unroll 4
  for (int64_t i = begin + threadIdx.x % kThreads; i < end; i += kThreads) {
    Key key = __ldg(problem.keys + i);
    problem.flags[problem.order ? problem.order[i] : i] =
        key > cutoff || (key == cutoff && i <= lastTie);
  }
}

template <int kThreads, class Key>
__device__ void markGroup(const Problem<Key> &problem, int64_t begin, int64_t end,
                          unsigned *histogram) {
  Search<Key> search{static_cast<unsigned>(end - begin), static_cast<unsigned>(problem.k)};
  while (search.isOpen()) {
    countDigits<kThreads>(problem.keys, begin, end, search, histogram);
    search.narrow(histogram);
    synchronizeTeam<kThreads>();
  }
  setFlags<kThreads>(problem, begin, end, search.prefix,
                     search.findLastTie(problem.keys, begin, end));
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

/// Block `(x, y)` works on chunk `x` of group `y`, and each digit takes a launch.
template <class Key>
struct Chunks {
  static constexpr int kPasses = sizeof(Key) * CHAR_BIT / kDigitBits;

  Problem<Key> problem;
  /// Histograms: for each group and pass, and for each chunk in the latest pass.
  unsigned *ofGroups;
  unsigned *ofChunks;

  __device__ unsigned *ofGroup(int pass) const {
    return ofGroups + (blockIdx.y * kPasses + pass) * kDigits;
  }
  __device__ unsigned *ofChunk(unsigned chunk) const {
    return ofChunks + (int64_t{blockIdx.y} * gridDim.x + chunk) * kDigits;
  }
  __device__ int64_t start(unsigned chunk) const {
    int64_t begin = problem.offsets[blockIdx.y];
    return begin + (problem.offsets[blockIdx.y + 1] - begin) * chunk / gridDim.x;
  }
  __device__ Search<Key> searchAfter(int passes) const {
    Search<Key> search{static_cast<unsigned>(start(gridDim.x) - start(0)),
                       static_cast<unsigned>(problem.k)};
    for (int pass = 0; pass < passes && search.isOpen(); ++pass)
      search.narrow(ofGroup(pass));
    return search;
  }
};

template <class Key>
__global__ void __launch_bounds__(kDigits) countChunks(Chunks<Key> chunks, int pass) {
  __shared__ unsigned histogram[kDigits];
  Search<Key> search = chunks.searchAfter(pass);
  if (!search.isOpen())
    return;
  countDigits<kDigits>(chunks.problem.keys, chunks.start(blockIdx.x), chunks.start(blockIdx.x + 1),
                       search, histogram);
  chunks.ofChunk(blockIdx.x)[threadIdx.x] = histogram[threadIdx.x];
  atomicAdd(chunks.ofGroup(pass) + threadIdx.x, histogram[threadIdx.x]);
}

template <class Key>
__global__ void __launch_bounds__(kDigits) markChunks(Chunks<Key> chunks) {
  Search<Key> search = chunks.searchAfter(Chunks<Key>::kPasses);
  if (search.candidates > search.wanted) {
    // Every pass was needed, so the last counted each chunk's ties. Earlier chunks come first.
    unsigned earlier = 0;
    for (unsigned chunk = threadIdx.x; chunk < blockIdx.x; chunk += kDigits)
      earlier += chunks.ofChunk(chunk)[search.prefix % kDigits];
    search.wanted -= min(search.wanted, blockReduce(earlier, Sum()));
    search.candidates = chunks.ofChunk(blockIdx.x)[search.prefix % kDigits];
  }
  int64_t begin = chunks.start(blockIdx.x);
  int64_t end = chunks.start(blockIdx.x + 1);
  setFlags<kDigits>(chunks.problem, begin, end, search.prefix,
                    search.wanted == 0 ? -1 : search.findLastTie(chunks.problem.keys, begin, end));
}

template <class Key>
void markHugeGroups(Stream &stream, const Problem<Key> &problem, const GroupingView &groups) {
  LaunchShape shape = blocks(groups.memberCount / groups.groupCount / kChunk, kDigits);
  shape.grid.y = static_cast<unsigned>(groups.groupCount);
  int64_t counters = groups.groupCount * Chunks<Key>::kPasses * kDigits;
  Chunks<Key> chunks{problem, stream.scratch<unsigned>(counters),
                     stream.scratch<unsigned>(groups.groupCount * shape.grid.x * kDigits)};
  stream.setBytes(chunks.ofGroups, 0, counters * static_cast<int64_t>(sizeof(unsigned)));
  for (int pass = 0; pass < Chunks<Key>::kPasses; ++pass)
    launch(stream, countChunks<Key>, shape, chunks, pass);
  launch(stream, markChunks<Key>, shape, chunks);
}

struct Device : Loops {
  template <class Key>
  static void markBest(Stream &stream, const Key *keys, const GroupingView &groups, int64_t k,
                       uint8_t *flags) {
    if (groups.memberCount > UINT_MAX)
      fail("at most ", UINT_MAX, " entries can be ranked on CUDA, but there are ",
           groups.memberCount);
    Problem<Key> problem{keys, groups.offsets, groups.order, k, flags};
    if (groups.memberCount / groups.groupCount >= kShortestHuge)
      return markHugeGroups(stream, problem, groups);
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

[[maybe_unused]] const bool registered = kernelTable().add<CommonRankingKernels<Device>>();

} // namespace
} // namespace sparse_mlir::kernels::cuda
