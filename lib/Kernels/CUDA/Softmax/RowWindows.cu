#include "sparse-mlir/Kernels/Softmax/RowWindows.h"

#include "Kernels/CUDA/Core/Launch.cuh"
#include "Kernels/Common/Core/Loops.h"
#include "Kernels/Common/Core/Summation.h"

namespace sparse_mlir::kernels::cuda {
namespace {

constexpr int kWordBits = 32;
static_assert(Window::kAlignment == kWordBits);

/// The list of parts grows both ways from its middle.
struct Counts {
  int windows, before, after, cutRows;
};

__global__ void markEnds(IndexArray offsets, int64_t rowCount, uint32_t *ends) {
  if (int64_t row = threadIndex(); row < rowCount && offsets[row] < offsets[row + 1]) {
    int64_t last = offsets[row + 1] - 1;
    atomicOr(&ends[last / kWordBits], 1U << last % kWordBits);
  }
}

/// Where a window ends depends on the one before, so a warp fills those of a stretch of entries one
/// after another. All its lanes make every call.
struct WindowFiller {
  IndexArray offsets;
  int64_t rowCount, nnz, windowSize, stretch;
  RowWindows lists;
  Counts *counts;

  /// Takes the rows that start in a stretch.
  __device__ void fill(int64_t number) const {
    int lane = threadIdx.x % kWarpSize;
    int64_t bound = rowStartFrom(min((number + lane % 2) * stretch, nnz));
    int64_t first = shuffleFrom(bound, 0);
    int64_t stop = shuffleFrom(bound, 1);
    Window own{};
    int count = 0;
    while (first < stop) {
      int64_t origin = first & -kWordBits;
      int64_t end = origin + lastEnd(origin, static_cast<int>(min(windowSize, stop - origin)));
      if (end <= first) {
        end = rowStartFrom(first + 1);
        if (lane == 0)
          listLongRow(first, end - first);
      } else if (lane == count++) {
        own = {static_cast<uint32_t>(origin / kWordBits), static_cast<uint16_t>(first - origin),
               static_cast<uint16_t>(end - origin)};
      }
      first = end;
      if (count == kWarpSize || first == stop) {
        int place = shuffleFrom(lane == 0 ? atomicAdd(&counts->windows, count) : 0, 0);
        if (lane < count)
          lists.windows[place + lane] = own;
        count = 0;
      }
    }
  }

  __device__ int64_t rowStartFrom(int64_t entry) const {
    return offsets[partitionPoint(0, rowCount, [&](int64_t row) { return offsets[row] < entry; })];
  }

  /// How many of the `length` entries from `origin` on there are up to the last end of a row.
  __device__ int lastEnd(int64_t origin, int length) const {
    int last = 0;
    for (int bit = threadIdx.x % kWarpSize * kWordBits; bit < length;
         bit += kWarpSize * kWordBits) {
      uint32_t word =
          lists.ends[(origin + bit) / kWordBits] & ~0U >> max(bit + kWordBits - length, 0);
      last = word != 0 ? bit + kWordBits - __clz(word) : last;
    }
    return warpMax(last);
  }

  __device__ void listLongRow(int64_t first, int64_t length) const {
    // One block has about 1/384 of the device's throughput, and must not be the last to finish.
    constexpr int64_t kBlockShare = 384;
    constexpr int64_t kMostParts = 2048;
    int64_t shortestPart = 4 * windowSize;
    int64_t partLength = length;
    if (length > max(shortestPart, min(nnz / kBlockShare, kLongestRun * windowSize))) {
      partLength = max(shortestPart, roundUp(ceilDiv(length, kMostParts), windowSize));
      atomicAdd(&counts->cutRows, 1);
    }
    auto count = static_cast<int32_t>(ceilDiv(length, partLength));
    LongRowPart *parts =
        lists.parts + (length > shortestPart ? -atomicAdd(&counts->before, count) - count
                                             : atomicAdd(&counts->after, count));
    for (int part = 0; part < count; ++part)
      parts[part] = {first + part * partLength, min(partLength, length - part * partLength), part,
                     count};
  }
};

__global__ void fillWindows(const __grid_constant__ WindowFiller filler) {
  filler.fill(threadIndex() / kWarpSize);
}

struct Kernels final : RowWindowKernels {
  void find(Stream &stream, Array offsets, int64_t rowCount, int64_t nnz, int64_t windowSize,
            RowWindows &windows) const override {
    // Each stretch wastes half a window, which matters only once not all windows are resident.
    constexpr int64_t kResidentWindows = 512;
    constexpr int64_t kLongestStretch = 32;
    int64_t step = RowWindows::stepFor(windowSize);
    int64_t stretch = std::clamp<int64_t>(nnz / step / kResidentWindows, 1, kLongestStretch) * step;
    auto *counts = stream.scratch<Counts>(1);
    stream.setBytes(counts, 0, sizeof(Counts));
    launch(stream, markEnds, threads(rowCount), {offsets}, rowCount, windows.ends);
    launch(stream, fillWindows, blocks(ceilDiv(nnz, stretch), kWarpSize),
           {{offsets}, rowCount, nnz, windowSize, stretch, windows, counts});
    Counts found = stream.read(counts);
    windows.count = found.windows;
    windows.parts -= found.before;
    windows.partCount = found.before + found.after;
    windows.leadingCount = found.cutRows > 0 ? found.before : 0;
  }
};

[[maybe_unused]] const bool registered = kernelTable().add<Kernels>();

} // namespace
} // namespace sparse_mlir::kernels::cuda
