// A row is read three times, but only once from memory. Each step is taken for a few rows before
// the next one, so that the processor works on one row while it waits for the sums of another.
#include "sparse-mlir/Kernels/Normalization/LayerNorm.h"

#include "Kernels/Common/Core/Summation.h"
#include "Kernels/Common/Normalization/Moments.h"
#include "sparse-mlir/Support/Dispatch.h"

#include "Kernels/CPU/Core/EachTarget.h"

#include "Kernels/CPU/Core/Vector.h"

HWY_BEFORE_NAMESPACE();
namespace sparse_mlir::kernels::cpu::HWY_NAMESPACE {
namespace {

constexpr int64_t kMostRowsTogether = 8;

/// The place of one vector in a row: a whole one, or the `count` elements at the end.
template <class D, bool kIsWhole>
struct Place {
  int64_t column;
  int64_t count;

  template <class T>
  HWY_INLINE hn::Vec<D> load(const T *row) const {
    return kIsWhole ? loadWide(D(), row + column) : loadWideFirst(D(), row + column, count);
  }
  template <class T>
  HWY_INLINE void store(hn::Vec<D> values, T *row) const {
    if constexpr (kIsWhole)
      storeNarrow(values, D(), row + column);
    else
      storeNarrowFirst(values, D(), row + column, count);
  }
  /// With 0 in the lanes beyond the row.
  HWY_INLINE hn::Vec<D> trimmed(hn::Vec<D> values) const {
    return kIsWhole ? values : hn::IfThenElseZero(hn::FirstN(D(), count), values);
  }
};

template <class T>
class Rows {
public:
  using Real = Accumulator<T>;

  explicit Rows(const LayerNormProblem &problem)
      : input_(problem.input.as<T>()), scale_(problem.scale.as<T>()), width_(problem.width),
        epsilon_(static_cast<Real>(problem.epsilon)), share_(1 / static_cast<Real>(width_)),
        together_(std::clamp<int64_t>(kCachedElements / width_, 1, kMostRowsTogether)) {}

  HWY_FLATTEN void normalize(int64_t begin, int64_t end, const T *bias, T *result) const {
    const Rows own = *this;
    for (; begin < end; begin += own.together_)
      own.normalizeFew(begin * own.width_, std::min(own.together_, end - begin), bias, result);
  }

  /// `dinput` may be null, or the two arrays of sums.
  HWY_FLATTEN void differentiate(int64_t begin, int64_t end, const T *dout, T *dinput,
                                 Real *scaleSums, Real *biasSums) const {
    const Rows own = *this;
    if (scaleSums) {
      std::fill_n(scaleSums, width_, 0);
      std::fill_n(biasSums, width_, 0);
    }
    for (; begin < end; begin += own.together_)
      own.differentiateFew(begin * own.width_, std::min(own.together_, end - begin), dout, dinput,
                           scaleSums, biasSums);
  }

private:
  using D = WideTag<T>;
  using V = hn::Vec<D>;
  static constexpr int64_t kLanes = hn::MaxLanes(D());
  static constexpr int64_t kCachedElements = 2048;

  HWY_INLINE static V all(Real value) { return hn::Set(D(), value); }

  template <class Body>
  HWY_INLINE static void forEachPlace(int64_t column, int64_t end, const Body &body) {
    for (; column + kLanes <= end; column += kLanes)
      body(Place<D, true>{column, kLanes});
    if (column < end)
      body(Place<D, false>{column, end - column});
  }

  /// The means over a row of the two terms that `addTerms(place, first, second)` adds.
  template <class AddTerms>
  HWY_INLINE std::array<Real, 2> means(const AddTerms &addTerms) const {
    Total<Real> firstTotal{}, secondTotal{};
    for (int64_t begin = 0; begin < width_; begin += kLongestRun) {
      V first = all(0), second = all(0);
      forEachPlace(begin, std::min(width_, begin + kLongestRun),
                   [&](auto place) HWY_ATTR { addTerms(place, first, second); });
      Real firstSum = hn::GetLane(hn::SumOfLanes(D(), first));
      Real secondSum = hn::GetLane(hn::SumOfLanes(D(), second));
      if (width_ <= kLongestRun)
        return {firstSum * share_, secondSum * share_};
      firstTotal.add(firstSum);
      secondTotal.add(secondSum);
    }
    return {firstTotal.value() * share_, secondTotal.value() * share_};
  }

  HWY_INLINE void measure(int64_t first, int64_t count, Moments<Real> *moments) const {
    for (int64_t row = 0; row < count; ++row) {
      const T *x = input_ + first + row * width_;
      moments[row].center =
          means([&](auto place, V &sum, V &) HWY_ATTR { sum += place.load(x); })[0];
    }
    for (int64_t row = 0; row < count; ++row) {
      const T *x = input_ + first + row * width_;
      V center = all(moments[row].center);
      auto [residual, square] = means([&](auto place, V &sum, V &squares) HWY_ATTR {
        V centred = place.trimmed(place.load(x) - center);
        sum += centred;
        squares = hn::MulAdd(centred, centred, squares);
      });
      moments[row] = Moments<Real>::of(moments[row].center, residual, square, epsilon_);
    }
  }

  HWY_INLINE static V normalized(V x, Moments<Real> moments) {
    return (x - all(moments.center) - all(moments.residual)) * all(moments.factor);
  }

  /// Asks for the rows after these, which the processor would otherwise wait for.
  template <class Element>
  HWY_INLINE void prefetchNext(const Element *row, int64_t column) const {
    __builtin_prefetch(row + column + together_ * width_);
  }

  /// Of `count` rows, from the element `first` on.
  HWY_INLINE void normalizeFew(int64_t first, int64_t count, const T *bias, T *result) const {
    Moments<Real> moments[kMostRowsTogether];
    measure(first, count, moments);
    for (int64_t row = 0; row < count; ++row, first += width_)
      forEachPlace(0, width_, [&, own = moments[row]](auto place) HWY_ATTR {
        prefetchNext(input_ + first, place.column);
        V y = normalized(place.load(input_ + first), own);
        place.store(hn::MulAdd(y, place.load(scale_), place.load(bias)), result + first);
      });
  }

  HWY_INLINE void differentiateFew(int64_t first, int64_t count, const T *dout, T *dinput,
                                   Real *scaleSums, Real *biasSums) const {
    Moments<Real> moments[kMostRowsTogether];
    measure(first, count, moments);
    // The means of `dout * scale`, and of its product with the normalised row.
    std::array<Real, 2> parts[kMostRowsTogether];
    for (int64_t row = 0, at = first; row < count; ++row, at += width_)
      parts[row] = means([&, own = moments[row]](auto place, V &plain, V &along) HWY_ATTR {
        prefetchNext(input_ + at, place.column);
        prefetchNext(dout + at, place.column);
        V y = place.trimmed(normalized(place.load(input_ + at), own));
        V incoming = place.load(dout + at);
        V scaled = incoming * place.load(scale_);
        plain += scaled;
        along = hn::MulAdd(scaled, y, along);
        if (scaleSums) {
          place.store(hn::MulAdd(incoming, y, place.load(scaleSums)), scaleSums);
          place.store(incoming + place.load(biasSums), biasSums);
        }
      });
    for (int64_t row = 0, at = first; dinput && row < count; ++row, at += width_)
      forEachPlace(0, width_, [&, own = moments[row], part = parts[row]](auto place) HWY_ATTR {
        V y = normalized(place.load(input_ + at), own);
        V centred = place.load(dout + at) * place.load(scale_) - all(part[0]);
        place.store(hn::NegMulAdd(y, all(part[1]), centred) * all(own.factor), dinput + at);
      });
  }

  const T *input_;
  const T *scale_;
  int64_t width_;
  Real epsilon_;
  /// One over the width.
  Real share_;
  int64_t together_;
};

struct Kernels final : LayerNormKernels {
  void normalize(Stream &stream, const LayerNormProblem &problem, Array bias,
                 Array result) const override {
    dispatch<FloatTypes>(result.dtype, [&]<class T>() {
      parallelFor(stream, problem.rows, ceilDiv(kTaskWork, problem.width),
                  [&](int64_t begin, int64_t end) {
                    Rows<T>(problem).normalize(begin, end, bias.as<T>(), result.as<T>());
                  });
    });
  }

  void differentiate(Stream &stream, const LayerNormProblem &problem, Array dout,
                     const LayerNormGradients &gradients) const override {
    dispatch<FloatTypes>(dout.dtype, [&]<class T>() {
      parallelFor(stream, problem.rows, gradients.batchRows, [&](int64_t begin, int64_t end) {
        auto ofBatch = [&](Array sums) {
          return sums ? sums.as<Accumulator<T>>() + begin / gradients.batchRows * problem.width
                      : nullptr;
        };
        Rows<T>(problem).differentiate(begin, end, dout.as<T>(), gradients.dinput.as<T>(),
                                       ofBatch(gradients.scaleSums), ofBatch(gradients.biasSums));
      });
    });
  }
};

} // namespace
} // namespace sparse_mlir::kernels::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

SPARSE_REGISTER_EACH_TARGET(LayerNormKernels, Kernels)
