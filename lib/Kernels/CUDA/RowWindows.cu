#include "sparse-mlir/Kernels/RowWindows.h"

#include "Launch.cuh"

namespace sparse_mlir::kernels::cuda {
namespace {

/// The list grows both ways from its middle.
struct Counts {
  int before, after, cutRows;
};

__device__ void listLongRow(int64_t first, int64_t length, int64_t nnz, int64_t windowSize,
                            LongRowPart *parts, Counts *counts) {
  // One block works at about this fraction of the device's pace, and must not be the last to end.
  constexpr int64_t kBlockShare = 384;
  constexpr int64_t kMostParts = 2048;
  int64_t shortestPart = 4 * windowSize;
  int64_t partLength = length;
  if (length > max(shortestPart, nnz / kBlockShare)) {
    partLength = max(shortestPart, roundUp(ceilDiv(length, kMostParts), windowSize));
    atomicAdd(&counts->cutRows, 1);
  }
  auto count = static_cast<int32_t>(ceilDiv(length, partLength));
  parts += length > shortestPart ? -atomicAdd(&counts->before, count) - count
                                 : atomicAdd(&counts->after, count);
  for (int part = 0; part < count; ++part)
    parts[part] = {first + part * partLength, min(partLength, length - part * partLength), part,
                   count};
}

__global__ void placeRows(IndexArray offsets, int64_t rowCount, int64_t windowSize,
                          RowWindows windows, Counts *counts) {
  int64_t row = threadIndex();
  if (row >= rowCount || offsets[row] == offsets[row + 1])
    return;
  int64_t first = offsets[row];
  int64_t end = offsets[row + 1];
  int64_t nnz = offsets[rowCount];
  atomicOr(&windows.ends[(end - 1) / kWarpSize], 1U << (end - 1) % kWarpSize);
  int64_t window = first / windows.step;
  int64_t origin = window * windows.step;
  if (end < min(origin + windows.step, nnz))
    return;

  // This is the last row to start in its window.
  bool isLong = end > origin + windowSize;
  windows.rows[window].end = (isLong ? first : end) - origin;
  if (end < nnz)
    windows.rows[end / windows.step].first = end % windows.step;
  if (isLong)
    listLongRow(first, end - first, nnz, windowSize, windows.parts, counts);
}

struct Kernels final : RowWindowKernels {
  void find(Stream &stream, Array offsets, int64_t rowCount, int64_t windowSize,
            RowWindows &windows) const override {
    auto *counts = stream.scratch<Counts>(1);
    stream.setBytes(counts, 0, sizeof(Counts));
    launch(stream, placeRows, threads(rowCount), {offsets}, rowCount, windowSize, windows, counts);
    Counts found = stream.read(counts);
    windows.parts -= found.before;
    windows.partCount = found.before + found.after;
    windows.cutRowCount = found.cutRows;
  }
};

SPARSE_REGISTER_CUDA_KERNELS(Kernels)

} // namespace
} // namespace sparse_mlir::kernels::cuda
