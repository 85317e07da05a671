// The reduction of terms that a kernel computes on the way, in one launch for one axis.
#pragma once

#include "Kernels/CUDA/Core/Collective.cuh"
#include "Kernels/CUDA/Core/Hazards.h"
#include "Kernels/CUDA/Core/Pack.cuh"
#include "Partials.h"

namespace sparse_mlir::kernels::cuda {

/// How threads cover `[outer, size, inner]`, counted in packs. A block takes a *tile* of `depth`
/// outer indices by `width` columns, which `height` threads each walk down. Where tiles are few
/// or a thread would add more than a run, the axis is split among blocks, and the last to finish
/// combines their results in order.
struct AxisSchedule {
  static constexpr int kThreads = 512;
  /// The axis is split until there are about this many blocks.
  static constexpr int kEnoughBlocks = 4096;

  AxisSchedule(AxisShape elements, int packWidth);

  int64_t tiles() const { return tilesAcross * ceilDiv(shape.outer, depth); }

  AxisShape shape;
  int64_t tilesAcross;
  int64_t rowsInSplit;
  int64_t splits;
  unsigned width;
  unsigned height;
  unsigned depth;
  /// Whether packs lie along the axis, so that their lanes are combined in the end.
  unsigned combinesLanes;
};

/// The first of the one or more launches that reduce a tensor of shape `from` to `output`.
class FirstPass {
public:
  FirstPass(Stream &stream, const Shape &from, const TensorView &output);

  /// Makes the other launches.
  void finish(Stream &stream, Reduction reduction) const;

  AxisShape shape;
  TensorView result;

private:
  TensorView output_;
};

/// Stores values of an accumulator type in an array of that type or of one that accumulates in it.
struct NarrowingSink {
  Array array;

  template <class Value>
  __device__ __forceinline__ void operator()(int64_t index, Value value) const {
    if constexpr (std::is_same_v<Value, float>) {
      if (array.dtype != DType::F32) {
        static_cast<uint16_t *>(array.data)[index] =
            array.dtype == DType::F16 ? Half(value).bits : BFloat16(value).bits;
        return;
      }
    }
    static_cast<Value *>(array.data)[index] = value;
  }
};

/// The width of the packs that terms of type `T` are made in, where the shape allows.
template <class T>
constexpr int kTermWidth = kIsFloat<T> ? kPackWidth<Accumulator<T>> : 1;

constexpr int64_t kUsualTiles = AxisSchedule::kEnoughBlocks / 2;
static __device__ unsigned tileArrivals[kUsualTiles];

/// A counter at 0 for each tile.
static inline unsigned *arrivalsFor(Stream &stream, int64_t tiles) {
  if (tiles <= kUsualTiles)
    return static_cast<unsigned *>(addressOfGlobal(&tileArrivals));
  auto *arrivals = stream.scratch<unsigned>(tiles);
  stream.setBytes(arrivals, 0, tiles * sizeof(unsigned));
  return arrivals;
}

template <int Width, class Terms, class Combine, class Sink>
__global__ void __launch_bounds__(AxisSchedule::kThreads, 2)
    reduceTiles(const __grid_constant__ Terms terms, const AxisSchedule schedule,
                Pack<typename Terms::Value, Width> *partials, unsigned *arrivals, const Sink sink) {
  using Value = typename Terms::Value;
  using Values = Pack<Value, Width>;
  __shared__ Values ofThreads[AxisSchedule::kThreads];
  const AxisShape shape = schedule.shape;
  unsigned y = threadIdx.x / schedule.width % schedule.height;
  unsigned z = threadIdx.x / schedule.width / schedule.height;
  int64_t column =
      blockIdx.x % schedule.tilesAcross * schedule.width + threadIdx.x % schedule.width;
  int64_t outer = blockIdx.x / schedule.tilesAcross * schedule.depth + z;
  bool isActive = z < schedule.depth && column < shape.inner && outer < shape.outer;

  Values total;
  auto include = [&](Values values) {
#pragma unroll
    for (int lane = 0; lane < Width; ++lane)
      total[lane] = Combine()(total[lane], values[lane]);
  };
  // Leaves the threads of the top row with the result.
  auto reduceRows = [&](int64_t begin, int64_t end, const auto &valuesAt) {
#pragma unroll
    for (int lane = 0; lane < Width; ++lane)
      total[lane] = Combine::template identity<Value>();
    if (isActive)
#pragma unroll Terms::kUnroll
      for (int64_t row = begin + y; row < end; row += schedule.height)
        include(valuesAt(row));
    for (unsigned half = schedule.height / 2; half > 0; half /= 2) {
      if (y >= half && y < 2 * half)
        ofThreads[threadIdx.x] = total;
      __syncthreads();
      if (isActive && y < half)
        include(ofThreads[threadIdx.x + half * schedule.width]);
    }
  };

  int64_t begin = blockIdx.y * schedule.rowsInSplit;
  int64_t top = outer * shape.size * shape.inner + column;
  reduceRows(begin, min(begin + schedule.rowsInSplit, shape.size), [&](int64_t row) {
    return terms.template at<Width>((top + row * shape.inner) * Width, row);
  });
  int64_t place = outer * shape.inner + column;
  if (gridDim.y > 1) {
    int64_t places = shape.outer * shape.inner;
    if (isActive && y == 0)
      partials[blockIdx.y * places + place] = total;
    if (!isLastToArrive(&arrivals[blockIdx.x], gridDim.y))
      return;
    reduceRows(0, gridDim.y, [&](int64_t split) { return partials[split * places + place]; });
  }
  if (!isActive || y != 0)
    return;
  if (schedule.combinesLanes) {
#pragma unroll
    for (int lane = 1; lane < Width; ++lane)
      total[0] = Combine()(total[0], total[lane]);
    sink(place, total[0]);
  } else {
#pragma unroll
    for (int lane = 0; lane < Width; ++lane)
      sink(place * Width + lane, total[lane]);
  }
}

/// Calls `sink(index, value)` for each place in `[outer, inner]`. `Terms` has a type `Value`, a
/// constant `kUnroll`, and `at<Width>(first, row)`, which makes the pack of terms from element
/// `first` on and is called once for each. `Width` is `Widest` if the shape allows, or else 1.
template <int Widest, class Combine, class Terms, class Sink>
void reduceAxis(Stream &stream, const Terms &terms, AxisShape shape, Sink sink) {
  if constexpr (Widest > 1)
    if ((shape.inner > 1 ? shape.inner : shape.size) % Widest != 0)
      return reduceAxis<1, Combine>(stream, terms, shape, sink);
  AxisSchedule schedule(shape, Widest);
  Pack<typename Terms::Value, Widest> *partials = nullptr;
  if (schedule.splits > 1)
    partials = stream.scratch<Pack<typename Terms::Value, Widest>>(schedule.splits * shape.outer *
                                                                   schedule.shape.inner);
  unsigned *arrivals = partials ? arrivalsFor(stream, schedule.tiles()) : nullptr;
  LaunchShape grid = blocks(schedule.tiles(),
                            roundUp(schedule.width * schedule.height * schedule.depth, kWarpSize));
  grid.grid.y = schedule.splits;
  launch(stream, reduceTiles<Widest, Terms, Combine, Sink>, grid, terms, schedule, partials,
         arrivals, sink);
}

} // namespace sparse_mlir::kernels::cuda
