// Direct convolutions, for groups too narrow for a matrix product (depthwise ones among them), and
// for complex numbers.
#pragma once

#include "ChannelRuns.h"
#include "Kernels/Common/Core/Summation.h"
#include "sparse-mlir/Kernels/Convolution/Convolution.h"
#include "sparse-mlir/Support/Dispatch.h"

namespace sparse_mlir::kernels {

/// Whether the device's tiled matrix kernels are used, and not those of this file.
constexpr bool isTiled(DType dtype, const Channels &channels) {
  return isFloat(dtype) && (channels.groups == 1 || channels.in * channels.out >= 16);
}

/// What the neighbour `source` adds to one channel of a target.
template <class T>
SPARSE_INLINE Accumulator<T> termOf(const ConvolveProblem &problem, int64_t tap, int64_t source,
                                    int64_t channel) {
  const Channels &channels = problem.channels;
  int64_t group = channel / channels.out;
  const T *values =
      static_cast<const T *>(problem.values) + source * channels.allIn() + group * channels.in;
  const T *weights = problem.weights.at<T>(tap, group, 0, channel - group * channels.out);
  return sumInRuns<Accumulator<T>>(channels.in, [&](int64_t in) {
    return widen(values[in]) * widen(weights[in * problem.weights.inStride]);
  });
}

template <class T, class Sum>
SPARSE_INLINE void addProducts(const T *lhs, const T *rhs, int count, Sum *sums) {
  for (int lane = 0; lane < count; ++lane)
    sums[lane].add(widen(lhs[lane]) * widen(rhs[lane]));
}

template <class T, bool kHasManyTaps>
struct ConvolveRun {
  ConvolveProblem problem;

  SPARSE_INLINE void operator()(int64_t target, int64_t first, int count) const {
    const Channels &channels = problem.channels;
    Total<Accumulator<T>, kHasManyTaps> sums[kChannelRun] = {};
    for (PresentSources present(problem.table, target); present.advance();) {
      int32_t source = present.source();
      int64_t tap = present.position();
      if (channels.isDepthwise()) {
        const T *values = static_cast<const T *>(problem.values) + source * channels.groups + first;
        addProducts(values, problem.weights.at<T>(tap, first, 0, 0), count, sums);
      } else {
        for (int lane = 0; lane < count; ++lane)
          sums[lane].add(termOf<T>(problem, tap, source, first + lane));
      }
    }
    T *result = static_cast<T *>(problem.result) + target * channels.allOut() + first;
    for (int lane = 0; lane < count; ++lane)
      result[lane] = narrow<T>(sums[lane].value());
  }
};

/// The sums of `correlate` over parts of the targets: `[parts, taps, in, groups, pitch]`.
template <class T>
struct PartialWeights {
  PartialWeights(Stream &stream, const CorrelateProblem &problem, int64_t parts, int64_t pitch)
      : parts(parts), taps(problem.table.taps), in(problem.channels.in),
        groups(problem.channels.groups), pitch(pitch),
        data(stream.scratch<Accumulator<T>>(parts * partSize())) {}

  SPARSE_INLINE int64_t rowSize() const { return groups * pitch; }
  SPARSE_INLINE int64_t partSize() const { return taps * in * rowSize(); }
  SPARSE_INLINE Accumulator<T> *at(int64_t part, int64_t tap, int64_t row, int64_t group) const {
    return data + ((part * taps + tap) * in + row) * rowSize() + group * pitch;
  }

  int64_t parts, taps, in, groups, pitch;
  Accumulator<T> *data;
};

template <class T>
struct PartsOfRun {
  PartialWeights<T> partials;
  T *result;
  int64_t out;

  SPARSE_INLINE void operator()(int64_t row, int64_t first, int count) const {
    Total<Accumulator<T>> sums[kFinestRun] = {};
    const Accumulator<T> *terms = partials.data + row * partials.pitch + first;
    for (int64_t part = 0; part < partials.parts; ++part, terms += partials.partSize())
      for (int lane = 0; lane < count; ++lane)
        sums[lane].add(terms[lane]);
    for (int lane = 0; lane < count; ++lane)
      result[row * out + first + lane] = narrow<T>(sums[lane].value());
  }
};

/// Adds the parts in their order.
template <class Loops, class T>
void addParts(Stream &stream, const CorrelateProblem &problem, const PartialWeights<T> &partials) {
  int64_t out = problem.channels.out;
  forEachChannelRun<Loops, kFinestRun>(
      stream, partials.taps * partials.in * partials.groups, out, partials.parts,
      PartsOfRun<T>{partials, static_cast<T *>(problem.result), out});
}

/// Computes a run of channels in one row of `PartialWeights`.
template <class T>
struct CorrelateRun {
  CorrelateProblem problem;
  PartialWeights<T> partials;
  int64_t partTargets;

  SPARSE_INLINE void operator()(int64_t row, int64_t first, int count) const {
    const Channels &channels = problem.channels;
    const int32_t *sources = problem.table.ofTap(row / channels.in % partials.taps);
    int64_t begin = row / channels.in / partials.taps * partTargets;
    int64_t end = std::min(begin + partTargets, problem.table.targetCount);
    int64_t inputs[kChannelRun];
    for (int lane = 0; lane < count; ++lane)
      inputs[lane] = (first + lane) / channels.out * channels.in + row % channels.in;

    Total<Accumulator<T>, false> sums[kChannelRun] = {};
    for (PresentSources present(sources + begin, 1, end - begin); present.advance();) {
      int64_t target = begin + present.position();
      const T *lhs =
          static_cast<const T *>(problem.atSources) + present.source() * channels.allIn();
      const T *rhs = static_cast<const T *>(problem.atTargets) + target * channels.allOut() + first;
      if (channels.isDepthwise())
        addProducts(lhs + first, rhs, count, sums);
      else
        for (int lane = 0; lane < count; ++lane)
          sums[lane].add(widen(lhs[inputs[lane]]) * widen(rhs[lane]));
    }
    for (int lane = 0; lane < count; ++lane)
      partials.data[row * channels.allOut() + first + lane] = sums[lane].value();
  }
};

template <class Loops>
void convolvePlainly(Stream &stream, DType dtype, const ConvolveProblem &problem) {
  dispatch<InexactTypes>(dtype, [&]<class T>() {
    auto run = [&](const auto &body) {
      forEachChannelRun<Loops>(stream, problem.table.targetCount, problem.channels.allOut(),
                               problem.table.taps * problem.channels.in, body);
    };
    if (problem.table.taps > kLongestRun)
      run(ConvolveRun<T, true>{problem});
    else
      run(ConvolveRun<T, false>{problem});
  });
}

template <class Loops>
void correlatePlainly(Stream &stream, DType dtype, const CorrelateProblem &problem) {
  constexpr int64_t kFewestTargets = 256;
  constexpr int64_t kMostSums = 1 << 21;
  const Channels &channels = problem.channels;
  int64_t rows = problem.table.taps * channels.in;
  int64_t mostParts = ceilDiv(kMostSums, rows * channels.allOut());
  int64_t partTargets =
      std::clamp(ceilDiv(problem.table.targetCount, mostParts), kFewestTargets, kLongestRun);
  dispatch<InexactTypes>(dtype, [&]<class T>() {
    PartialWeights<T> partials(stream, problem, ceilDiv(problem.table.targetCount, partTargets),
                               channels.out);
    forEachChannelRun<Loops>(stream, partials.parts * rows, channels.allOut(), partTargets,
                             CorrelateRun<T>{problem, partials, partTargets});
    addParts<Loops>(stream, problem, partials);
  });
}

/// `Tiles` has the device's tiled versions of the three functions, as static members.
template <class Loops, class Tiles>
struct CommonConvolutionKernels final : ConvolutionKernels {
  bool needsSortedTable(DType dtype, int64_t taps, const Channels &channels,
                        bool allowsTf32) const override {
    return isTiled(dtype, channels) && Tiles::needsSortedTable(dtype, taps, channels, allowsTf32);
  }

  void convolve(Stream &stream, DType dtype, const ConvolveProblem &problem) const override {
    if (isTiled(dtype, problem.channels))
      Tiles::convolve(stream, dtype, problem);
    else
      convolvePlainly<Loops>(stream, dtype, problem);
  }

  void correlate(Stream &stream, DType dtype, const CorrelateProblem &problem) const override {
    if (isTiled(dtype, problem.channels))
      Tiles::correlate(stream, dtype, problem);
    else
      correlatePlainly<Loops>(stream, dtype, problem);
  }
};

} // namespace sparse_mlir::kernels
