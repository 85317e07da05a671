// What the kernels share in which a block owns some targets and a *panel* of their channels.
#pragma once

#include "TiledConvolution.cuh"

namespace sparse_mlir::kernels::cuda {

/// `[groups, panels, taps, steps * kStep, kColumns]`, padded with zeros.
template <class T, int kColumns, int kStep = kStepDepth<T>>
struct PackedWeights {
  static PackedWeights of(Stream &stream, const ConvolveProblem &problem) {
    const Channels channels = problem.channels;
    const WeightView weights = problem.weights;
    int64_t taps = problem.table.taps;
    int64_t panels = ceilDiv(channels.out, kColumns);
    int64_t depth = roundUp(channels.in, kStep);
    int64_t count = channels.groups * panels * taps * depth * kColumns;
    T *packed = stream.scratch<T>(count);
    Loops::forEach(stream, count, [=] __device__(int64_t element) {
      int64_t row = element / kColumns;
      int64_t matrix = row / depth;
      int64_t panel = matrix / taps;
      int64_t in = row % depth;
      int64_t out = panel % panels * kColumns + element % kColumns;
      packed[element] = in < channels.in && out < channels.out
                            ? *weights.at<T>(matrix % taps, panel / panels, in, out)
                            : T{};
    });
    return {packed, static_cast<int>(panels), static_cast<int>(depth / kStep)};
  }

  /// Starts to load one step of a panel, counted through all taps. The whole block calls it.
  template <class Tile>
  __device__ __forceinline__ void load(int64_t step, Tile &tile) const {
    Columns<T>{data + step * (kStep * kColumns), kColumns, kColumns, true}
        .template gather<kTileThreads>(tile, [](int row) { return row; });
  }

  T *data;
  int panels;
  int steps;
};

/// The channels that a block owns; its number is that of its targets, then its group and panel.
template <class T, int kColumns, int kStep = kStepDepth<T>>
struct Panel {
  __device__ __forceinline__ Panel(const ConvolveProblem &problem,
                                   const PackedWeights<T, kColumns, kStep> &packed) {
    const Channels &channels = problem.channels;
    unsigned count = static_cast<unsigned>(channels.groups) * packed.panels;
    unsigned number = blockIdx.x % count;
    unsigned group = number / packed.panels;
    int64_t firstOut = int64_t{number % packed.panels} * kColumns;
    tile = blockIdx.x / count;
    firstStep = number * problem.table.taps * packed.steps;
    firstIn = group * channels.in;
    firstChannel = group * channels.out + firstOut;
    width = static_cast<int>(min(int64_t{kColumns}, channels.out - firstOut));
  }

  /// What one step reads of the values.
  __device__ __forceinline__ Columns<T> valuesAt(const ConvolveProblem &problem, int step) const {
    const Channels &channels = problem.channels;
    int depth = step * kStep;
    return {static_cast<const T *>(problem.values) + firstIn + depth, channels.allIn(),
            channels.in - depth, isInPacks<T>(problem.values, channels.in)};
  }

  unsigned tile;
  int width;
  int64_t firstStep, firstIn, firstChannel;
};

/// Goes through the steps of each tap of a set.
struct StepCursor {
  unsigned taps;
  int step = 0;

  __device__ __forceinline__ int tap() const { return __ffs(taps) - 1; }
  __device__ __forceinline__ void advance(int steps) {
    if (++step == steps) {
      step = 0;
      taps &= taps - 1;
    }
  }
};

/// Absent neighbours are multiplied as zeros, which a weight that is not finite turns into NaN. So
/// each NaN among these channels of one target is computed again, from the stored neighbours alone.
template <class T>
__device__ __noinline__ void recomputeNans(const ConvolveProblem &problem, int64_t column,
                                           int64_t firstChannel, int channelCount) {
  const NeighbourTable &table = problem.table;
  T *result = static_cast<T *>(problem.result) + table.order[column] * problem.channels.allOut();
  for (int64_t channel = firstChannel; channel < firstChannel + channelCount; ++channel) {
    if (!isnan(widen(result[channel])))
      continue;
    Total<Accumulator<T>> sum{};
    for (int64_t tap = 0; tap < table.taps && !isnan(sum.value()); ++tap)
      if (int32_t source = table.ofTap(tap)[column]; source >= 0)
        sum.add(termOf<T>(problem, tap, source, channel));
    result[channel] = narrow<T>(sum.value());
  }
}

} // namespace sparse_mlir::kernels::cuda
