#include "Kernels/CUDA/Elementwise/Map.cuh"
#include "sparse-mlir/Kernels/Shape/Rearrange.h"
#include "sparse-mlir/Support/Dispatch.h"

#include <bit>

namespace sparse_mlir::kernels::cuda {
namespace {

constexpr int kFillPacks = 2;

/// Broadcasts a scalar. It is so quick that reading a general broadcast's parameters would show.
template <class T>
__global__ void __launch_bounds__(kBlockSize) fill(const T *value, int64_t count, T *result) {
  constexpr int kWidth = kPackWidth<T>;
  Pack<T, kWidth> pack;
#pragma unroll
  for (int lane = 0; lane < kWidth; ++lane)
    pack[lane] = *value;
#pragma unroll
  for (int step = 0; step < kFillPacks; ++step) {
    int64_t first = ((int64_t{blockIdx.x} * kFillPacks + step) * kBlockSize + threadIdx.x) * kWidth;
    if (count - first >= kWidth)
      streamPack(result + first, pack);
    else if (first < count)
      storePackFirst(result + first, pack, static_cast<int>(count - first));
  }
}

template <class T>
void broadcastElements(Stream &stream, const TensorView &input, const TensorView &result) {
  constexpr int kWidth = kPackWidth<T>;
  int64_t count = result.shape.elements();
  T *to = result.array.as<T>();
  if (input.shape.elements() == 1)
    return launch(stream, fill<T>, threads(ceilDiv(count, kWidth * kFillPacks)),
                  input.array.as<T>(), count, to);
  BroadcastReader<T> reader(input, result.shape);
  forEachPack<kWidth>(stream, count, [=] __device__(int64_t first, int valid) {
    storePackFirst(to + first, reader.template read<kWidth>(first, valid), valid);
  });
}

/// For a transposition that keeps the last dimension.
template <class T>
__global__ void moveRows(const T *input, const __grid_constant__ Transposition transposition,
                         T *result) {
  int64_t row = threadIndex() / transposition.row.size;
  if (row < transposition.matrixCount)
    result[threadIndex()] =
        input[transposition.offsetsOf(row).input + threadIndex() % transposition.row.size];
}

constexpr int kTileBits = 10;

/// A block reads a tile along its columns, and writes it along its rows of `1 << widthBits`.
template <class T>
__global__ void __launch_bounds__(kBlockSize)
    transposeTiles(const T *input, const __grid_constant__ Transposition transposition,
                   int widthBits, unsigned across, unsigned down, T *result) {
  constexpr int kTile = 1 << kTileBits;
  // A gap after every 32 elements avoids bank conflicts along a column.
  __shared__ T tile[kTile + kTile / kWarpSize];
  int heightBits = kTileBits - widthBits;
  int64_t left = int64_t{blockIdx.x % across} << widthBits;
  int64_t top = int64_t{blockIdx.x / across % down} << heightBits;
  Transposition::Offsets offsets = transposition.offsetsOf(blockIdx.x / across / down);
  input += offsets.input + left * transposition.row.inputStride + top;
  result += offsets.result + top * transposition.column.resultStride + left;
  auto exists = [&](int row, int column) {
    return top + row < transposition.column.size && left + column < transposition.row.size;
  };

#pragma unroll
  for (int step = 0; step < kTile; step += kBlockSize) {
    int i = step + threadIdx.x;
    int row = i & ((1 << heightBits) - 1);
    int column = i >> heightBits;
    int place = row << widthBits | column;
    if (exists(row, column))
      tile[place + place / kWarpSize] = input[column * transposition.row.inputStride + row];
  }
  __syncthreads();
#pragma unroll
  for (int step = 0; step < kTile; step += kBlockSize) {
    int place = step + threadIdx.x;
    int row = place >> widthBits;
    int column = place & ((1 << widthBits) - 1);
    if (exists(row, column))
      result[row * transposition.column.resultStride + column] = tile[place + place / kWarpSize];
  }
}

template <class T>
void transposeElements(Stream &stream, const T *input, const Transposition &transposition,
                       T *result) {
  if (transposition.row.inputStride == 1) {
    launch(stream, moveRows<T>, threads(transposition.matrixCount * transposition.row.size), input,
           transposition, result);
    return;
  }
  // A thin matrix gets long tiles.
  auto bitsOf = [](uint64_t size) { return static_cast<int>(std::bit_width(size - 1)); };
  int widthBits = std::min(bitsOf(transposition.row.size),
                           kTileBits - std::min(bitsOf(transposition.column.size), kTileBits / 2));
  int64_t across = ceilDiv(transposition.row.size, 1 << widthBits);
  int64_t down = ceilDiv(transposition.column.size, 1 << (kTileBits - widthBits));
  launch(stream, transposeTiles<T>, blocks(transposition.matrixCount * across * down), input,
         transposition, widthBits, across, down, result);
}

__global__ void countUp(int64_t *result, int64_t count) {
  if (int64_t i = threadIndex(); i < count)
    result[i] = i;
}

struct Kernels final : RearrangeKernels {
  void broadcast(Stream &stream, const TensorView &input, const TensorView &result) const override {
    dispatchSize(sizeOf(input.array.dtype),
                 [&]<class T>() { broadcastElements<T>(stream, input, result); });
  }

  void transpose(Stream &stream, Array input, const Transposition &transposition,
                 Array result) const override {
    dispatchSize(sizeOf(input.dtype), [&]<class T>() {
      transposeElements(stream, input.as<T>(), transposition, result.as<T>());
    });
  }

  void iota(Stream &stream, int64_t *result, int64_t count) const override {
    launch(stream, countUp, threads(count), result, count);
  }
};

} // namespace

[[maybe_unused]] const bool registered = kernelTable().add<Kernels>();

} // namespace sparse_mlir::kernels::cuda
