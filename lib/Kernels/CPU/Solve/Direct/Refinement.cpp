#include "Refinement.h"

#include "BlockCache.h"
#include "Rows.h"
#include "Scalars.h"
#include "sparse-mlir/Support/Error.h"

namespace sparse_mlir::kernels::cpu {
namespace {

template <class T>
class RefinedFactors final : public Factors {
public:
  RefinedFactors(Stream &stream, std::unique_ptr<Factors> rough, const HostPattern &pattern,
                 const T *values, const Scaling &scaling)
      : rough_(std::move(rough)), pattern_(pattern), scaling_(scaling.copy()),
        values_(pattern.nnz(), pattern.memory()) {
    stream.copy(values_.data(), values, pattern.nnz() * int64_t{sizeof(T)});
  }

  void solve(Stream &stream, void *vectors, int64_t count, bool adjoint) const override {
    constexpr int64_t kVectorsTogether = 16;
    int64_t size = pattern_.size();
    HostVector<T> b(pattern_.memory());
    Residual residual{HostVector<T>(size, pattern_.memory()),
                      HostVector<double>(size, pattern_.memory())};
    for (int64_t first = 0; first < count; first += kVectorsTogether) {
      T *x = static_cast<T *>(vectors) + first * size;
      b.assign(x, x + std::min(count - first, kVectorsTogether) * size);
      rough_->solve(stream, x, std::ssize(b) / size, adjoint);
      for (int64_t start = 0; start < std::ssize(b); start += size)
        refine(stream, &b[start], x + start, adjoint, residual);
    }
  }

  void findLogPivots(double *logarithms) const override { rough_->findLogPivots(logarithms); }
  void invertAtPattern(Stream &stream, void *result) const override {
    rough_->invertAtPattern(stream, result);
  }

private:
  static constexpr double kSettled = 0x1p-45;

  /// The largest backward error of an equation, and how many are not settled.
  struct Errors {
    double error = 0;
    int32_t count = 0;
  };

  struct Residual {
    HostVector<T> values;
    /// For each equation, the sum of its terms' magnitudes.
    HostVector<double> terms;
  };

  void refine(Stream &stream, const T *b, T *x, bool adjoint, Residual &residual) const {
    constexpr int kMostSteps = 20;
    constexpr int kMostIdleSteps = 2;
    // What stable pivots would leave. A small system gets a step of refinement sooner.
    double expected = std::min(kSettled, 0x1p-53 * (4 + std::sqrt(pattern_.size())));
    Errors least{HUGE_VAL, pattern_.size()};
    for (int steps = 0, idleSteps = 0;; ++steps) {
      findResidual(stream, b, x, adjoint, residual);
      Errors errors = errorsOf(residual);
      // NaN and Inf are for the caller to judge.
      if (!(errors.error > (steps == 0 ? expected : kSettled)))
        return;
      idleSteps = errors.error < least.error / 2 || errors.count < least.count ? 0 : idleSteps + 1;
      least = {std::min(least.error, errors.error), std::min(least.count, errors.count)};
      if (idleSteps == kMostIdleSteps || steps == kMostSteps)
        return requireSmall(residual, adjoint ? scaling_.columns : scaling_.rows);
      // The roundings of equations that hold could drown the residuals of far smaller ones.
      if (steps > 0)
        for (int32_t i = 0; i < pattern_.size(); ++i)
          if (backwardErrorOf(residual, i) <= kSettled / 8)
            residual.values[i] = T{};
      rough_->solve(stream, residual.values.data(), 1, adjoint);
      std::transform(x, x + pattern_.size(), residual.values.begin(), x, std::plus());
    }
  }

  void findResidual(Stream &stream, const T *b, const T *x, bool adjoint,
                    Residual &residual) const {
    const int32_t *offsets = pattern_.offsets.data(), *columns = pattern_.columns.data();
    T *left = residual.values.data();
    double *terms = residual.terms.data();
    auto subtract = [](T term, T &from, double &total) {
      from -= term;
      total += magnitudeOf(term);
    };
    if (adjoint) {
      for (int32_t row = 0; row < pattern_.size(); ++row)
        terms[row] = magnitudeOf(left[row] = b[row]);
      return pattern_.forEachEntry([&](int32_t row, int32_t entry) {
        subtract(conjugateOf(values_[entry]) * x[row], left[columns[entry]], terms[columns[entry]]);
      });
    }
    forEachRow(stream, pattern_, [&](int32_t row) {
      T from = b[row];
      double total = magnitudeOf(from);
      for (int32_t entry = offsets[row]; entry < offsets[row + 1]; ++entry)
        subtract(values_[entry] * x[columns[entry]], from, total);
      left[row] = from;
      terms[row] = total;
    });
  }

  /// Oettli and Prager's componentwise backward error, which no scaling changes.
  static double backwardErrorOf(const Residual &residual, int32_t equation) {
    // Below this the terms have lost digits to underflow.
    constexpr double kLeastTerms = 0x1p-970;
    return magnitudeOf(residual.values[equation]) / (residual.terms[equation] + kLeastTerms);
  }

  Errors errorsOf(const Residual &residual) const {
    Errors errors;
    for (int32_t i = 0; i < pattern_.size(); ++i) {
      double error = backwardErrorOf(residual, i);
      errors = {worseOf(errors.error, error), errors.count + !(error <= kSettled)};
    }
    return errors;
  }

  /// A normwise test, the last resort: an equation whose terms should all be 0 holds only noise.
  void requireSmall(const Residual &residual, const HostVector<double> &scales) const {
    constexpr double kLargestShare = 0x1p-30;
    double left = 0, terms = 0;
    for (int32_t i = 0; i < pattern_.size(); ++i) {
      left = std::max(left, scales[i] * magnitudeOf(residual.values[i]));
      terms = std::max(terms, scales[i] * residual.terms[i]);
    }
    if (left > kLargestShare * terms)
      fail("the matrix is nearly singular, or the solution underflows: its residual stays large");
  }

  std::unique_ptr<Factors> rough_;
  const HostPattern &pattern_;
  Scaling scaling_;
  Scratch<T> values_;
};

} // namespace

std::unique_ptr<Factors> withRefinement(Stream &stream, std::unique_ptr<Factors> rough,
                                        const HostPattern &pattern, Array values,
                                        const Scaling &scaling) {
  return withScalar(values.dtype, [&]<class T>() -> std::unique_ptr<Factors> {
    return std::make_unique<RefinedFactors<T>>(stream, std::move(rough), pattern, values.as<T>(),
                                               scaling);
  });
}

} // namespace sparse_mlir::kernels::cpu
