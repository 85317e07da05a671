// Elementwise kernels, in which a thread makes one pack of the result.
#pragma once

#include "Kernels/CUDA/Core/Launch.cuh"
#include "Kernels/CUDA/Core/Pack.cuh"
#include "sparse-mlir/Kernels/Elementwise/Coalesce.h"

namespace sparse_mlir::kernels::cuda {

/// Reads a tensor as if it were broadcast to a shape.
template <class T>
class BroadcastReader {
public:
  BroadcastReader(const TensorView &view, const Shape &target) : data_(view.array.as<T>()) {
    CoalescedShape shape({target, {&view, 1}, {}});
    last_ = shape.rank() - 1;
    shape.stridesOf(view.shape, strides_);
    for (int dimension = 0; dimension <= last_; ++dimension)
      sizes_[dimension] = shape[dimension];
    rowSize_ = last_ == 0 ? 0 : sizes_[last_];
  }

  /// `first` is a multiple of `Width`, and `valid` elements from there on exist.
  template <int Width>
  __device__ __forceinline__ Pack<T, Width> read(int64_t first, int valid) const {
    Pack<T, Width> pack;
    if (rowSize_ % Width != 0) {
#pragma unroll
      for (int lane = 0; lane < Width; ++lane)
        pack[lane] = *addressOf(first + min(lane, valid - 1));
      return pack;
    }
    const T *from = addressOf(first);
    if (strides_[last_] != 0)
      return loadPackFirst<Width>(from, valid);
    T value = *from;
#pragma unroll
    for (int lane = 0; lane < Width; ++lane)
      pack[lane] = value;
    return pack;
  }

private:
  __device__ __forceinline__ const T *addressOf(uint64_t index) const {
    const T *address = data_;
#pragma unroll 1
    for (int dimension = last_; dimension > 0; --dimension) {
      uint64_t rest = index / sizes_[dimension];
      address += (index - rest * sizes_[dimension]) * strides_[dimension];
      index = rest;
    }
    return address + index * strides_[0];
  }

  const T *data_;
  int last_;
  /// The low bits of the length of the rows that a pack may not straddle; 0 if there is only one.
  unsigned rowSize_;
  uint64_t sizes_[Shape::kCapacity] = {};
  int64_t strides_[Shape::kCapacity] = {};
};

/// With smaller blocks, starting them would take longer than a fill's stores.
constexpr int kMapBlockSize = 512;

template <int Width, class Body>
__global__ void __launch_bounds__(kMapBlockSize)
    runPacks(int64_t count, const __grid_constant__ Body body) {
  if (int64_t first = threadIndex() * Width; first < count)
    body(first, count - first < Width ? static_cast<int>(count - first) : Width);
}

/// Runs `body(first, valid)` for each pack of `count` elements.
template <int Width, class Body>
void forEachPack(Stream &stream, int64_t count, const Body &body) {
  int64_t packs = ceilDiv(count, Width);
  // A small tensor is spread over more multiprocessors.
  bool isSmall = packs < int64_t{kMapBlockSize} * of(stream).multiprocessors();
  launch(stream, runPacks<Width, Body>, threads(packs, isSmall ? kMapBlockSize / 4 : kMapBlockSize),
         count, body);
}

} // namespace sparse_mlir::kernels::cuda
