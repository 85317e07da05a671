#include "Loops.cuh"

#include <cub/block/block_scan.cuh>
#include <cub/device/device_scan.cuh>

namespace sparse_mlir::kernels::cuda {
namespace {

template <class T>
struct Scan {
  T *values;
  int64_t count;
  void *room = nullptr;
  size_t roomBytes = 0;

  void operator()(cudaStream_t stream) {
    require(cub::DeviceScan::ExclusiveSum(room, roomBytes, values, count, stream));
  }
};

__global__ void storeRanks(const int64_t *ranks, int64_t wordCount, SelectionWord *words) {
  if (int64_t word = threadIndex(); word < wordCount)
    words[word].rank = ranks[word];
}

constexpr int kMostBlockWords = 1024;

/// One launch in place of three, for a small selection.
__global__ void __launch_bounds__(kMostBlockWords)
    rankInBlock(const int64_t *counts, int wordCount, SelectionWord *words) {
  int word = threadIdx.x;
  int rank = word < wordCount ? static_cast<int>(counts[word]) : 0;
  cub::BlockScan<int, kMostBlockWords>().ExclusiveSum(rank, rank);
  if (word < wordCount)
    words[word].rank = rank;
}

} // namespace

template <class T>
void Loops::scan(Stream &stream, T *values, int64_t count) {
  if (count > 0)
    enqueueWithRoom(stream, Scan<T>{values, count});
}

template void Loops::scan(Stream &, int32_t *, int64_t);
template void Loops::scan(Stream &, int64_t *, int64_t);

void Loops::rankWords(Stream &stream, int64_t *counts, int64_t wordCount, SelectionWord *words) {
  if (wordCount <= kMostBlockWords)
    return launch(stream, rankInBlock, blocks(1, kMostBlockWords), counts, wordCount, words);
  scan(stream, counts, wordCount);
  launch(stream, storeRanks, threads(wordCount), counts, wordCount, words);
}

} // namespace sparse_mlir::kernels::cuda
