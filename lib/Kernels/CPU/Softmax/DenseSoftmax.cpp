// Each op is a few maps, run one after the other on a batch of slices that stays in the cache. A
// map sees the batch as one flat array, so vectors are full however short the axis is.
#include "sparse-mlir/Kernels/Softmax/DenseSoftmax.h"

#include "Kernels/CPU/Elementwise/Map.h"
#include "sparse-mlir/Kernels/Core/IndexArray.h"

#include "Kernels/CPU/Core/EachTarget.h"

#include "Kernels/CPU/Elementwise/Block.h"

HWY_BEFORE_NAMESPACE();
namespace sparse_mlir::kernels::cpu::HWY_NAMESPACE {
namespace {

template <class T>
using Wide = Vectors<Accumulator<T>>;

/// `x - max`, where a slice of only -Inf stays -Inf.
template <class T>
HWY_INLINE auto shifted(const auto &at) {
  auto lowest = hn::Set(BlockTag<T>(), std::numeric_limits<Accumulator<T>>::lowest());
  return Vectors<T>::load(at, 0) - hn::Max(Wide<T>::load(at, 1), lowest);
}

/// A sum of exponentials, with 1 for the 0 of a slice of only -Inf.
template <class T>
HWY_INLINE auto divisor(const auto &at, int k) {
  BlockTag<T> d;
  auto sum = Wide<T>::load(at, k);
  return hn::IfThenElse(hn::Eq(sum, hn::Zero(d)), hn::Set(d, 1), sum);
}

/// `x, max` to `exp(x - max)`, once or twice.
template <class T, int kOutputs>
void exponentialStep(const Cursor<2, kOutputs> &at) {
  auto value = exponentialOfNonPositive(BlockTag<T>(), shifted<T>(at));
  for (int k = 0; k < kOutputs; ++k)
    Wide<T>::store(at, k, value);
}

/// `exponential, sum, scale`.
template <class T>
void normalizeStep(const Cursor<3, 1> &at) {
  Vectors<T>::store(at, 0, Wide<T>::load(at, 0) / divisor<T>(at, 1) * Wide<T>::load(at, 2));
}

/// `sum, offset` to `log(sum) + offset`.
template <class T>
void logSumStep(const Cursor<2, 1> &at) {
  Wide<T>::store(at, 0, logarithm(BlockTag<T>(), divisor<T>(at, 0)) + Wide<T>::load(at, 1));
}

/// `x, max, log(sum)`.
template <class T>
void logSoftmaxStep(const Cursor<3, 1> &at) {
  Vectors<T>::store(at, 0, shifted<T>(at) - Wide<T>::load(at, 2));
}

template <class T>
void productStep(const Cursor<2, 1> &at) {
  Wide<T>::store(at, 0, Vectors<T>::load(at, 0) * Vectors<T>::load(at, 1));
}

/// `out, dout, sum`.
template <class T, bool kLog>
void gradientStep(const Cursor<3, 1> &at) {
  auto out = Vectors<T>::load(at, 0);
  auto dout = Vectors<T>::load(at, 1);
  auto sum = Wide<T>::load(at, 2);
  if constexpr (kLog)
    Vectors<T>::store(at, 0, dout - exponential(BlockTag<T>(), out) * sum);
  else
    Vectors<T>::store(at, 0, out * (dout - sum));
}

/// Some of the outer indices of an `[outer, size, inner]` problem.
struct Batch {
  Stream &stream;
  int64_t begin;
  int64_t end;
  Shape shape;

  /// Its part of a tensor of the problem's shape.
  template <class T>
  TensorView of(T *tensor) const {
    return {{tensor + begin * shape[1] * shape[2], kDTypeOf<T>}, shape};
  }
  /// Its part of a tensor with one value for each slice along the axis.
  template <class T>
  TensorView bySlice(T *tensor) const {
    return {{tensor + begin * shape[2], kDTypeOf<T>}, {shape[0], 1, shape[2]}};
  }
  void map(const MapKernel &kernel, std::initializer_list<TensorView> inputs,
           std::initializer_list<TensorView> outputs) const {
    runMap(stream, kernel, shape, inputs, outputs);
  }
};

template <class T>
TensorView scalar(T &value) {
  return {{&value, kDTypeOf<T>}, {}};
}

/// Batches run in parallel. If even one slice is too large, each map runs in parallel instead.
void forEachBatch(Stream &stream, AxisShape shape, FunctionRef<void(const Batch &)> body) {
  int64_t slab = shape.size * shape.inner;
  int64_t grain = slab > kSerialMapElements ? shape.outer : std::max<int64_t>(kTaskWork / slab, 1);
  auto run = [&](int64_t begin, int64_t end) {
    body({stream, begin, end, {end - begin, shape.size, shape.inner}});
  };
  if (grain >= shape.outer)
    run(0, shape.outer);
  else
    parallelFor(stream, shape.outer, grain, run);
}

/// The maximum and the sum of exponentials of each slice, and the steps that find and use them.
template <class T>
struct Normalizer {
  using Real = Accumulator<T>;

  /// With a `result`, the exponentials are kept for `normalize`: in it, if it is wide enough.
  Normalizer(Stream &stream, Array x, AxisShape shape, Array result = {})
      : x(x.as<T>()), result(result.as<T>()),
        maxima(stream.scratch<Real>(2 * shape.outer * shape.inner)),
        sums(maxima + shape.outer * shape.inner),
        exponentials(kIsHalf<T> && result
                         ? stream.scratch<Real>(shape.outer * shape.size * shape.inner)
                         : result.as<Real>()) {}

  void measure(const Batch &batch) const {
    TensorView input = batch.of(x);
    TensorView maximum = batch.bySlice(maxima);
    batch.map({wideningBlock(kDTypeOf<T>), 1, Reduction::Max}, {input}, {maximum});
    if (exponentials)
      batch.map({blockOf<Wide<T>, exponentialStep<T, 2>>}, {input, maximum},
                {batch.bySlice(sums), batch.of(exponentials)});
    else
      batch.map({blockOf<Wide<T>, exponentialStep<T, 1>>}, {input, maximum}, {batch.bySlice(sums)});
  }

  void normalize(const Batch &batch, Real scale) const {
    batch.map({blockOf<Wide<T>, normalizeStep<T>>},
              {batch.of(exponentials), batch.bySlice(sums), scalar(scale)}, {batch.of(result)});
  }

  T *x;
  T *result;
  Real *maxima;
  Real *sums;
  Real *exponentials;
};

template <class T>
void logSoftmax(Stream &stream, Array x, AxisShape shape, T *result) {
  using Real = Accumulator<T>;
  Normalizer<T> normalizer(stream, x, shape);
  forEachBatch(stream, shape, [&](const Batch &batch) {
    normalizer.measure(batch);
    TensorView sums = batch.bySlice(normalizer.sums);
    Real zero = 0;
    runMap(stream, {blockOf<Wide<T>, logSumStep<Real>>}, sums.shape, {sums, scalar(zero)}, {sums});
    batch.map({blockOf<Wide<T>, logSoftmaxStep<T>>},
              {batch.of(normalizer.x), batch.bySlice(normalizer.maxima), sums}, {batch.of(result)});
  });
}

/// Calls `body(row, element)` with the position of each good label's logit.
template <class Body>
void forEachLabel(const CrossEntropyProblem &problem, const Batch &batch, const Body &body) {
  for (int64_t row = batch.begin; row < batch.end; ++row) {
    int64_t label = IndexArray{problem.labels}[row];
    if (label < 0 || label >= problem.classes) {
      report(problem.check, row, label);
      return;
    }
    body(row, row * problem.classes + label);
  }
}

struct Kernels final : DenseSoftmaxKernels {
  void softmax(Stream &stream, Array x, AxisShape shape, bool log, Array result) const override {
    dispatch<FloatTypes>(x.dtype, [&]<class T>() {
      if (log) {
        logSoftmax(stream, x, shape, result.as<T>());
        return;
      }
      Normalizer<T> normalizer(stream, x, shape, result);
      forEachBatch(stream, shape, [&](const Batch &batch) {
        normalizer.measure(batch);
        normalizer.normalize(batch, 1);
      });
    });
  }

  void softmaxGrad(Stream &stream, Array out, Array dout, AxisShape shape, bool log,
                   Array result) const override {
    dispatch<FloatTypes>(out.dtype, [&]<class T>() {
      auto *sums = stream.scratch<Accumulator<T>>(shape.outer * shape.inner);
      forEachBatch(stream, shape, [&](const Batch &batch) {
        TensorView values = batch.of(out.as<T>());
        TensorView incoming = batch.of(dout.as<T>());
        TensorView sum = batch.bySlice(sums);
        if (log)
          batch.map({wideningBlock(out.dtype)}, {incoming}, {sum});
        else
          batch.map({blockOf<Wide<T>, productStep<T>>}, {values, incoming}, {sum});
        BlockFunction gradient = log ? blockOf<Wide<T>, gradientStep<T, true>>
                                     : blockOf<Wide<T>, gradientStep<T, false>>;
        batch.map({gradient}, {values, incoming, sum}, {batch.of(result.as<T>())});
      });
    });
  }

  void crossEntropy(Stream &stream, const CrossEntropyProblem &problem, Array loss) const override {
    dispatch<FloatTypes>(loss.dtype, [&]<class T>() {
      using Real = Accumulator<T>;
      AxisShape shape = {problem.rows, problem.classes, 1};
      Normalizer<T> normalizer(stream, problem.logits, shape);
      forEachBatch(stream, shape, [&](const Batch &batch) {
        normalizer.measure(batch);
        forEachLabel(problem, batch, [&](int64_t row, int64_t element) {
          Real &maximum = normalizer.maxima[row];
          maximum =
              std::max(maximum, std::numeric_limits<Real>::lowest()) - widen(normalizer.x[element]);
        });
      });
      Real total = 0;
      Batch rows = {stream, 0, problem.rows, {problem.rows, 1, 1}};
      rows.map({blockOf<Wide<T>, logSumStep<Real>>},
               {rows.of(normalizer.sums), rows.of(normalizer.maxima)}, {scalar(total)});
      *loss.as<T>() = narrow<T>(total / static_cast<Real>(problem.rows));
    });
  }

  void crossEntropyGrad(Stream &stream, const CrossEntropyProblem &problem, Array dloss,
                        Array result) const override {
    dispatch<FloatTypes>(result.dtype, [&]<class T>() {
      using Real = Accumulator<T>;
      AxisShape shape = {problem.rows, problem.classes, 1};
      Real scale = widen(*dloss.as<T>()) / static_cast<Real>(problem.rows);
      Normalizer<T> normalizer(stream, problem.logits, shape, result);
      forEachBatch(stream, shape, [&](const Batch &batch) {
        normalizer.measure(batch);
        forEachLabel(problem, batch, [&](int64_t row, int64_t element) {
          normalizer.exponentials[element] -= std::max<Real>(normalizer.sums[row], 1);
        });
        normalizer.normalize(batch, scale);
      });
    });
  }
};

} // namespace
} // namespace sparse_mlir::kernels::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

SPARSE_REGISTER_EACH_TARGET(DenseSoftmaxKernels, Kernels)
