#pragma once

#include "ChannelRuns.h"
#include "Kernels/Common/Core/Summation.h"
#include "sparse-mlir/Kernels/Convolution/Pooling.h"
#include "sparse-mlir/Kernels/Core/Combine.h"
#include "sparse-mlir/Support/Dispatch.h"

namespace sparse_mlir::kernels {

template <class T>
struct MaximaOfRun {
  PoolProblem problem;

  SPARSE_INLINE void operator()(int64_t target, int64_t first, int count) const {
    Accumulator<T> best[kChannelRun] = {};
    int32_t winners[kChannelRun] = {};
    bool isFirst = true;
    for (PresentSources present(problem.table, target); present.advance();) {
      int32_t source = present.source();
      const T *values = static_cast<const T *>(problem.values) + source * problem.channels + first;
      SPARSE_VECTORIZE
      for (int lane = 0; lane < count; ++lane) {
        Accumulator<T> value = widen(values[lane]);
        bool wins = beats(value, best[lane]) || isFirst;
        best[lane] = wins ? value : best[lane];
        winners[lane] = wins ? source : winners[lane];
      }
      isFirst = false;
    }
    int64_t offset = target * problem.channels + first;
    for (int lane = 0; lane < count; ++lane)
      static_cast<T *>(problem.result)[offset + lane] = narrow<T>(best[lane]);
    if (problem.winners)
      for (int lane = 0; lane < count; ++lane)
        problem.winners[offset + lane] = winners[lane];
  }
};

template <class T, bool kHasManyTaps>
struct RouteOfRun {
  PoolProblem problem;
  bool isReversed;

  SPARSE_INLINE void operator()(int64_t target, int64_t first, int count) const {
    Total<Accumulator<T>, kHasManyTaps> sums[kChannelRun] = {};
    for (PresentSources present(problem.table, target); present.advance();) {
      int32_t source = present.source();
      const T *values = static_cast<const T *>(problem.values) + source * problem.channels + first;
      int64_t pooled = isReversed ? source : target;
      int32_t candidate = isReversed ? static_cast<int32_t>(target) : source;
      const int32_t *winners = problem.winners + pooled * problem.channels + first;
      SPARSE_VECTORIZE
      for (int lane = 0; lane < count; ++lane) {
        Accumulator<T> value = widen(values[lane]);
        sums[lane].add(winners[lane] == candidate ? value : 0);
      }
    }
    T *result = static_cast<T *>(problem.result) + target * problem.channels + first;
    for (int lane = 0; lane < count; ++lane)
      result[lane] = narrow<T>(sums[lane].value());
  }
};

/// The mean of a target's neighbours; or, given `counts`, the sum of each over its own count.
template <class T>
struct MeansOfRun {
  PoolProblem problem;
  const int32_t *counts;

  SPARSE_INLINE void operator()(int64_t target, int64_t first, int count) const {
    using A = Accumulator<T>;
    Total<A> sums[kChannelRun] = {};
    int found = 0;
    for (PresentSources present(problem.table, target); present.advance(); ++found) {
      int32_t source = present.source();
      const T *values = static_cast<const T *>(problem.values) + source * problem.channels + first;
      A share = counts ? 1 / static_cast<A>(counts[source]) : 1;
      for (int lane = 0; lane < count; ++lane)
        sums[lane].add(share * widen(values[lane]));
    }
    A divisor = static_cast<A>(counts ? 1 : std::max(found, 1));
    T *result = static_cast<T *>(problem.result) + target * problem.channels + first;
    for (int lane = 0; lane < count; ++lane)
      result[lane] = narrow<T>(sums[lane].value() / divisor);
  }
};

template <class Loops>
struct CommonPoolingKernels final : PoolingKernels {
  void findMaxima(Stream &stream, DType dtype, const PoolProblem &problem) const override {
    dispatch<OrderedTypes>(dtype, [&]<class T>() { forEachRun(stream, MaximaOfRun<T>{problem}); });
  }

  void route(Stream &stream, DType dtype, const PoolProblem &problem,
             bool isReversed) const override {
    dispatch<FloatTypes>(dtype, [&]<class T>() {
      if (problem.table.taps > kLongestRun)
        forEachRun(stream, RouteOfRun<T, true>{problem, isReversed});
      else
        forEachRun(stream, RouteOfRun<T, false>{problem, isReversed});
    });
  }

  void findMeans(Stream &stream, DType dtype, const PoolProblem &problem) const override {
    average(stream, dtype, problem, nullptr);
  }

  void spreadMeans(Stream &stream, DType dtype, const PoolProblem &problem,
                   const NeighbourTable &pooling) const override {
    auto *counts = stream.scratch<int32_t>(pooling.targetCount);
    auto countNeighbours = [=] SPARSE_DEVICE(int64_t target) {
      int32_t found = 0;
      for (int64_t tap = 0; tap < pooling.taps; ++tap)
        found += pooling.ofTap(tap)[target] >= 0 ? 1 : 0;
      counts[target] = found;
    };
    Loops::forEach(stream, pooling.targetCount, countNeighbours, pooling.taps);
    average(stream, dtype, problem, counts);
  }

  static void average(Stream &stream, DType dtype, const PoolProblem &problem,
                      const int32_t *counts) {
    dispatch<FloatTypes>(dtype,
                         [&]<class T>() { forEachRun(stream, MeansOfRun<T>{problem, counts}); });
  }

  template <class Body>
  static void forEachRun(Stream &stream, const Body &body) {
    const PoolProblem &problem = body.problem;
    forEachChannelRun<Loops>(stream, problem.table.targetCount, problem.channels,
                             ceilDiv(problem.table.taps, 4), body);
  }
};

} // namespace sparse_mlir::kernels
