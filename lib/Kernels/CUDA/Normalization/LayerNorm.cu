// Unless rows are short, a warp takes each, and reads it again from the cache for each step.
#include "Kernels/CUDA/Core/Launch.cuh"
#include "Kernels/Common/Core/Summation.h"
#include "Kernels/Common/Normalization/Moments.h"
#include "ShortRows.h"
#include "sparse-mlir/Kernels/Core/Combine.h"
#include "sparse-mlir/Kernels/Normalization/LayerNorm.h"
#include "sparse-mlir/Support/Dispatch.h"

namespace sparse_mlir::kernels::cuda {
namespace {

template <class T>
struct Rows {
  using Real = Accumulator<T>;

  explicit Rows(const LayerNormProblem &problem)
      : input(problem.input.as<T>()), scale(problem.scale.as<T>()), count(problem.rows),
        width(problem.width), epsilon(problem.epsilon) {}

  /// The mean of `termAt(column)`. The whole warp must call it, and all its lanes get the result.
  template <class TermAt>
  __device__ __forceinline__ Real mean(const TermAt &termAt) const {
    int lane = laneNumber();
    int64_t steps = (width - lane + kWarpSize - 1) / kWarpSize;
    Real sum =
        sumInRuns<Real>(steps, [&](int64_t step) { return termAt(lane + step * kWarpSize); });
    return warpReduce(sum, Sum()) / static_cast<Real>(width);
  }

  __device__ __forceinline__ Moments<Real> measure(int64_t row) const {
    const T *x = input + row * width;
    Real center = mean([&](int64_t column) { return widen(x[column]); });
    Real residual = mean([&](int64_t column) { return widen(x[column]) - center; });
    Real square = mean([&](int64_t column) {
      Real centred = widen(x[column]) - center;
      return centred * centred;
    });
    return Moments<Real>::of(center, residual, square, static_cast<Real>(epsilon));
  }

  const T *input;
  const T *scale;
  int64_t count;
  int64_t width;
  double epsilon;
};

template <class T>
__global__ void normalizeRows(Rows<T> rows, const T *bias, T *result) {
  int64_t row = threadIndex() / kWarpSize;
  if (row >= rows.count)
    return;
  auto moments = rows.measure(row);
  for (int64_t column = laneNumber(); column < rows.width; column += kWarpSize) {
    int64_t at = row * rows.width + column;
    auto y = moments.normalized(widen(rows.input[at]));
    result[at] = narrow<T>(y * widen(rows.scale[column]) + widen(bias[column]));
  }
}

template <class T>
__global__ void measureRows(Rows<T> rows, Moments<Accumulator<T>> *moments) {
  int64_t row = threadIndex() / kWarpSize;
  if (row >= rows.count)
    return;
  auto own = rows.measure(row);
  if (laneNumber() == 0)
    moments[row] = own;
}

/// A thread for each column of each batch.
template <class T, class Real = Accumulator<T>>
__global__ void sumBatches(Rows<T> rows, const Moments<Real> *moments, const T *dout,
                           int64_t batchRows, Real *scaleSums, Real *biasSums) {
  int64_t column = threadIndex() % rows.width;
  int64_t first = threadIndex() / rows.width * batchRows;
  if (first >= rows.count)
    return;
  int64_t end = min(first + batchRows, rows.count);
  Real scaleSum = 0;
  Real biasSum = 0;
#pragma unroll 4
  for (int64_t row = first; row < end; ++row) {
    int64_t at = row * rows.width + column;
    Real incoming = widen(dout[at]);
    scaleSum += incoming * moments[row].normalized(widen(rows.input[at]));
    biasSum += incoming;
  }
  scaleSums[threadIndex()] = scaleSum;
  biasSums[threadIndex()] = biasSum;
}

template <class T>
__global__ void differentiateRows(Rows<T> rows, const T *dout, T *dinput) {
  int64_t row = threadIndex() / kWarpSize;
  if (row >= rows.count)
    return;
  int64_t first = row * rows.width;
  auto moments = rows.measure(row);
  auto y = [&](int64_t column) { return moments.normalized(widen(rows.input[first + column])); };
  auto scaled = [&](int64_t column) {
    return widen(dout[first + column]) * widen(rows.scale[column]);
  };
  auto plain = rows.mean(scaled);
  auto along = rows.mean([&](int64_t column) { return scaled(column) * y(column); });
  for (int64_t column = laneNumber(); column < rows.width; column += kWarpSize)
    dinput[first + column] =
        narrow<T>((scaled(column) - plain - y(column) * along) * moments.factor);
}

struct Kernels final : LayerNormKernels {
  int64_t batchRows(const LayerNormProblem &problem) const override {
    constexpr int64_t kEnoughBatches = 1024;
    return std::clamp<int64_t>(roundUp(problem.rows / kEnoughBatches, kWarpSize), kWarpSize,
                               kMostBatchRows);
  }

  void normalize(Stream &stream, const LayerNormProblem &problem, Array bias,
                 Array result) const override {
    if (hasShortRows(problem))
      return normalizeShortRows(stream, problem, bias, result);
    dispatch<FloatTypes>(result.dtype, [&]<class T>() {
      launch(stream, normalizeRows<T>, threads(problem.rows * kWarpSize), Rows<T>(problem),
             bias.as<T>(), result.as<T>());
    });
  }

  void differentiate(Stream &stream, const LayerNormProblem &problem, Array dout,
                     const LayerNormGradients &gradients) const override {
    if (hasShortRows(problem))
      return differentiateShortRows(stream, problem, dout, gradients);
    LaunchShape warps = threads(problem.rows * kWarpSize);
    dispatch<FloatTypes>(dout.dtype, [&]<class T>() {
      using Real = Accumulator<T>;
      Rows<T> rows(problem);
      // The sums come first, as `dinput` may overwrite what they read.
      if (gradients.scaleSums) {
        auto *moments = stream.scratch<Moments<Real>>(problem.rows);
        launch(stream, measureRows<T>, warps, rows, moments);
        launch(stream, sumBatches<T, Real>,
               threads(ceilDiv(problem.rows, gradients.batchRows) * problem.width), rows, moments,
               dout.as<T>(), gradients.batchRows, gradients.scaleSums.as<Real>(),
               gradients.biasSums.as<Real>());
      }
      if (gradients.dinput)
        launch(stream, differentiateRows<T>, warps, rows, dout.as<T>(), gradients.dinput.as<T>());
    });
  }
};

} // namespace

[[maybe_unused]] const bool registered = kernelTable().add<Kernels>();

} // namespace sparse_mlir::kernels::cuda
