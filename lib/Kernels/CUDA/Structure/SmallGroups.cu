// Groups the items of a batch in five launches, where a radix sort takes a dozen. Integer atomics
// put each item into its group, in any order. Each group is then sorted, so the result is stable.
#include "SmallGroups.h"

#include "Kernels/CUDA/Core/ShortScan.cuh"

namespace sparse_mlir::kernels::cuda {
namespace {

/// In a group of up to this many, each item counts the smaller ones. A block sorts any other
/// through a bitmap of all the items.
constexpr int kLargestSmallGroup = 128;
constexpr int kSortingThreads = 1024, kWordsOfThread = 8, kBitsInWord = 32;
constexpr int kMostItems = kSortingThreads * kWordsOfThread * kBitsInWord;

struct Counting {
  int count;
  const int32_t *keys, *payload;
  int32_t *offsets, *order, *sortedPayload;
  /// These two start at 0.
  int *sizes, *largeCount;
  /// Each item's place in its group, and the items at those places.
  int *places, *unsorted;
  int *largeGroups;

  __device__ void put(int item, int place) const {
    order[place] = item;
    if (payload)
      sortedPayload[place] = payload[item];
  }
};

struct SizeOf {
  const int *sizes;

  __device__ int operator()(int group) const { return sizes[group]; }
};

__global__ void countItems(const __grid_constant__ Counting work) {
  int item = threadIndex();
  LaneMask active = warpBallot(item < work.count);
  if (item >= work.count)
    return;
  int key = work.keys[item];
  LaneMask alike = warpMatch(key, active);
  int before = countLanes(alike & lanesBelow(laneNumber()));
  int first = before == 0 ? atomicAdd(work.sizes + key, countLanes(alike)) : 0;
  work.places[item] = shuffleFrom(first, firstLane(alike), kWarpSize, active) + before;
}

__global__ void placeItems(const __grid_constant__ Counting work) {
  int item = threadIndex();
  if (item >= work.count)
    return;
  int key = work.keys[item], place = work.places[item];
  work.unsorted[work.offsets[key] + place] = item;
  if (place == kLargestSmallGroup)
    work.largeGroups[atomicAdd(work.largeCount, 1)] = key;
}

/// The whole block calls it.
__device__ void sortLargeGroup(const Counting &work, int first, int end) {
  // A thread's words lie `kSortingThreads` apart, which spares them conflicts of banks.
  __shared__ unsigned bitmap[kWordsOfThread][kSortingThreads];
#pragma unroll
  for (auto &words : bitmap)
    words[threadIdx.x] = 0;
  __syncthreads();
  for (int place = first + threadIdx.x; place < end; place += kSortingThreads) {
    int item = work.unsorted[place], word = item / kBitsInWord;
    atomicOr(&bitmap[word % kWordsOfThread][word / kWordsOfThread], 1U << item % kBitsInWord);
  }
  __syncthreads();
  int own = 0;
#pragma unroll
  for (auto &words : bitmap)
    own += __popc(words[threadIdx.x]);
  int place = first + sumOfEarlierThreads(own);
  for (int word = 0; word < kWordsOfThread; ++word)
    for (unsigned bits = bitmap[word][threadIdx.x]; bits != 0; bits &= bits - 1)
      work.order[place++] = (threadIdx.x * kWordsOfThread + word) * kBitsInWord + __ffs(bits) - 1;
  __syncthreads();
  for (place = first + threadIdx.x; work.payload && place < end; place += kSortingThreads)
    work.sortedPayload[place] = work.payload[work.order[place]];
}

__global__ void __launch_bounds__(kSortingThreads)
    sortGroups(const __grid_constant__ Counting work) {
  if (int item = threadIndex(); item < work.count) {
    int key = work.keys[item];
    int first = work.offsets[key], end = work.offsets[key + 1], place = first;
    if (end - first <= kLargestSmallGroup) {
#pragma unroll 8
      for (int other = first; other < end; ++other)
        place += __ldg(work.unsorted + other) < item ? 1 : 0;
      work.put(item, place);
    }
  }
  for (int large = blockIdx.x, count = *work.largeCount; large < count; large += gridDim.x) {
    int key = work.largeGroups[large];
    sortLargeGroup(work, work.offsets[key], work.offsets[key + 1]);
  }
}

} // namespace

bool hasSmallGroups(const GroupingView &grouping) {
  // One block sorts fewer items by itself, and atomics on few groups would queue up.
  constexpr int64_t kFewestItems = 4096, kLargestMeanSize = 32;
  return grouping.order.dtype == DType::I32 && grouping.itemCount >= kFewestItems &&
         grouping.itemCount <= kMostItems && grouping.groupCount < kLongestShortScan &&
         grouping.groupCount * kLargestMeanSize >= grouping.itemCount;
}

void groupByCounting(Stream &stream, Array keys, const GroupingView &grouping, Array payload,
                     Array sortedPayload) {
  int64_t count = grouping.itemCount, offsetCount = grouping.groupCount + 1;
  // One fill clears the scan's scratch, the sizes, and the count of large groups after them.
  int64_t scanWords = wordsForShortScan(offsetCount), words = scanWords + offsetCount / 2 + 1;
  auto *zeros = stream.scratch<uint64_t>(words);
  stream.setBytes(zeros, 0, words * static_cast<int64_t>(sizeof(uint64_t)));
  int *sizes = reinterpret_cast<int *>(zeros + scanWords);
  Counting work{static_cast<int>(count),
                keys.as<int32_t>(),
                payload.as<int32_t>(),
                grouping.offsets.as<int32_t>(),
                grouping.order.as<int32_t>(),
                sortedPayload.as<int32_t>(),
                sizes,
                sizes + offsetCount,
                stream.scratch<int>(count),
                stream.scratch<int>(count),
                stream.scratch<int>(count / kLargestSmallGroup)};
  launch(stream, countItems, threads(count), work);
  shortScan(stream, offsetCount, SizeOf{sizes}, zeros, work.offsets);
  launch(stream, placeItems, threads(count), work);
  launch(stream, sortGroups, threads(count, kSortingThreads), work);
}

} // namespace sparse_mlir::kernels::cuda
