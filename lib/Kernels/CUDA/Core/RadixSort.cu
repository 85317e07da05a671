#include "Loops.cuh"

#include <cub/block/block_radix_sort.cuh>
#include <cub/device/device_radix_sort.cuh>

namespace sparse_mlir::kernels::cuda {
namespace {

template <class Key, class Index>
struct SortPairs {
  const Key *keys;
  Key *sortedKeys;
  const Index *items;
  Index *order;
  int64_t count;
  BitRange bits;
  void *room = nullptr;
  size_t roomBytes = 0;

  void operator()(cudaStream_t stream) {
    require(cub::DeviceRadixSort::SortPairs(room, roomBytes, keys, sortedKeys, items, order,
                                            static_cast<Index>(count), bits.begin, bits.end,
                                            stream));
  }
};

constexpr int kThreadItems = 4;

template <class Index>
__global__ void countUp(Index *items, int64_t count) {
  int64_t first = int64_t{blockIdx.x} * kBlockSize * kThreadItems + threadIdx.x;
#pragma unroll
  for (int step = 0; step < kThreadItems; ++step)
    if (int64_t i = first + step * kBlockSize; i < count)
      items[i] = static_cast<Index>(i);
}

constexpr int kSortingThreads = 512, kSortedByThread = 16;

/// CUB would take up to nine launches, which cost the host far more than this costs the device.
__global__ void __launch_bounds__(kSortingThreads)
    sortInOneBlock(const uint32_t *keys, int count, BitRange bits, uint32_t *sortedKeys,
                   int32_t *order) {
  using Sort = cub::BlockRadixSort<uint32_t, kSortingThreads, kSortedByThread, int32_t>;
  __shared__ Sort::TempStorage room;
  uint32_t own[kSortedByThread];
  int32_t items[kSortedByThread];
#pragma unroll
  for (int k = 0; k < kSortedByThread; ++k) {
    items[k] = threadIdx.x * kSortedByThread + k;
    // The sort is stable, so the padding stays last.
    own[k] = items[k] < count ? keys[items[k]] : UINT32_MAX;
  }
  Sort(room).SortBlockedToStriped(own, items, bits.begin, bits.end);
#pragma unroll
  for (int k = 0; k < kSortedByThread; ++k)
    if (int place = k * kSortingThreads + threadIdx.x; place < count) {
      sortedKeys[place] = own[k];
      order[place] = items[k];
    }
}

} // namespace

template <class Key, class Index>
void Loops::sortKeys(Stream &stream, const Key *keys, int64_t count, BitRange bits, Key *sortedKeys,
                     Index *order) {
  if (count == 0)
    return;
  if constexpr (sizeof(Key) == sizeof(uint32_t))
    if (count <= kSortingThreads * kSortedByThread && bits.begin < bits.end)
      return launch(stream, sortInOneBlock, blocks(1, kSortingThreads), keys, count, bits,
                    sortedKeys, order);
  Index *items = bits.begin == bits.end ? order : stream.scratch<Index>(count);
  launch(stream, countUp<Index>, threads(ceilDiv(count, kThreadItems)), items, count);
  if (items == order)
    stream.copy(sortedKeys, keys, count * static_cast<int64_t>(sizeof(Key)));
  else
    enqueueWithRoom(stream, SortPairs<Key, Index>{keys, sortedKeys, items, order, count, bits});
}

template void Loops::sortKeys(Stream &, const uint32_t *, int64_t, BitRange, uint32_t *, int32_t *);
template void Loops::sortKeys(Stream &, const uint64_t *, int64_t, BitRange, uint64_t *, int32_t *);
template void Loops::sortKeys(Stream &, const uint64_t *, int64_t, BitRange, uint64_t *, int64_t *);

} // namespace sparse_mlir::kernels::cuda
