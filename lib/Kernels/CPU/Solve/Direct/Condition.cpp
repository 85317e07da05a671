// The test is to recover a known solution. The factors of a singular matrix cannot, however often
// they refine, as no residual shows an error in the null space. If they recover it only roughly, an
// estimate of the condition number decides.
#include "Condition.h"

#include "Rows.h"
#include "Scalars.h"

#include <algorithm>
#include <numeric>
#include <random>

namespace sparse_mlir::kernels::cpu {
namespace {

/// A singular matrix gives so small an error in every unknown by chance once in a billion times.
constexpr double kRecovered = 0x1p-30;
/// The bound for values given in 32 bits, whose condition number must be far smaller.
constexpr double kRecoveredNarrow = 0x1p-40;
/// At this condition number, rounding to 64 bits moves a solution by a sixteenth.
constexpr double kWorstCondition = 0x1p49;

/// How far a value that was given in 32 bits may be from what was meant. One that leaves its last
/// bits unused, as a small integer does, is taken to be exact.
template <class T>
double uncertaintyOf(T value) {
  constexpr uint64_t kLastBits = (uint64_t{1} << 37) - 1;
  uint64_t bits = std::bit_cast<uint64_t>(std::real(value)) |
                  std::bit_cast<uint64_t>(static_cast<double>(std::imag(value)));
  return (bits & kLastBits) == 0 ? 0 : std::numeric_limits<float>::epsilon() * magnitudeOf(value);
}

template <class T>
T signOf(T value) {
  return value == T{} ? T{1} : value / std::abs(value);
}

/// The connected components of the matrix's graph, by union-find. Each is named by its first
/// unknown.
template <class T>
HostVector<int32_t> findComponents(const HostPattern &pattern, const T *values) {
  HostVector<int32_t> firsts(pattern.size(), pattern.memory());
  std::iota(firsts.begin(), firsts.end(), 0);
  auto firstOf = [&](int32_t at) {
    while (firsts[at] != at)
      at = firsts[at] = firsts[firsts[at]];
    return at;
  };
  for (int32_t row = 0; row < pattern.size(); ++row)
    for (int32_t entry = pattern.offsets[row], own = firstOf(row); entry < pattern.offsets[row + 1];
         ++entry)
      if (int32_t other = firstOf(pattern.columns[entry]); other != own && values[entry] != T{}) {
        firsts[std::max(own, other)] = std::min(own, other);
        own = std::min(own, other);
      }
  for (int32_t &first : firsts)
    first = firsts[first];
  return firsts;
}

/// The condition number under the best scaling is the spectral radius of `|A^-1| |A|`. Inverse
/// iteration, with signs chosen as in Hager's method, finds vectors `left` and `right` that `A`
/// nearly annihilates; the estimate is `|left|^T |A| |right| / (left^H A right)`. Each connected
/// component (*block*) gets an estimate of its own, so that none hides another.
template <class T>
class ConditionEstimate {
public:
  ConditionEstimate(Stream &stream, const Factors &factors, const HostPattern &pattern,
                    const HostValues &values, const Scaling &scaling, HostVector<T> right)
      : stream_(stream), factors_(factors), pattern_(pattern), values_(values.array.as<T>()),
        wereNarrow_(values.wereNarrow), blocks_(findComponents(pattern, values_)),
        left_(scaling.rows.begin(), scaling.rows.end(), pattern.memory()),
        right_(std::move(right)) {}

  bool isTooLarge() {
    constexpr int kMostSteps = 6;
    constexpr double kClearlyBelow = 0x1p-8;
    double nearness = 1;
    for (int step = 0; step < kMostSteps && nearness > kClearlyBelow; ++step)
      nearness = improve(step % 2 == 0);
    return !(nearness < 1);
  }

private:
  HostVector<double> zeros() const { return HostVector<double>(blocks_.size(), pattern_.memory()); }

  /// Improves one vector, and gives the worst block's condition as a share of the limit.
  double improve(bool isLeft) {
    HostVector<T> &own = isLeft ? left_ : right_;
    const HostVector<T> &other = isLeft ? right_ : left_;
    HostVector<double> sizes = zeros(), totals = zeros();
    pattern_.forEachEntry([&](int32_t row, int32_t entry) {
      int32_t column = pattern_.columns[entry];
      sizes[isLeft ? column : row] +=
          std::abs(values_[entry]) * std::abs(own[isLeft ? row : column]);
    });
    for (int32_t i = 0; i < pattern_.size(); ++i) {
      own[i] = sizes[i] * signOf(other[i]);
      totals[blocks_[i]] += sizes[i] * std::abs(other[i]);
    }
    factors_.solve(stream_, own.data(), 1, isLeft);
    // Each block's `left^H A right` becomes 1.
    for (int32_t i = 0; i < pattern_.size(); ++i)
      own[i] /= totals[blocks_[i]];
    return measure();
  }

  /// Values that were rounded to 32 bits are also singular if their roundings, which add up like
  /// random numbers, can account for all of `left^H A right`.
  double measure() const {
    HostVector<double> conditions = zeros(), variances = zeros();
    pattern_.forEachEntry([&](int32_t row, int32_t entry) {
      T value = values_[entry];
      auto weighed = [&](double size) {
        return std::abs(left_[row]) * size * std::abs(right_[pattern_.columns[entry]]);
      };
      conditions[blocks_[row]] += weighed(std::abs(value));
      if (wereNarrow_)
        variances[blocks_[row]] += std::norm(weighed(uncertaintyOf(value)));
    });
    double nearness = 0;
    for (int32_t block = 0; block < pattern_.size(); ++block)
      nearness = worseOf(worseOf(nearness, conditions[block] / kWorstCondition),
                         std::sqrt(variances[block]));
    return nearness;
  }

  Stream &stream_;
  const Factors &factors_;
  const HostPattern &pattern_;
  const T *values_;
  bool wereNarrow_;
  HostVector<int32_t> blocks_;
  HostVector<T> left_, right_;
};

/// Tracks the error while refinement, starting from 0, recovers a random solution of natural size.
template <class T>
class Trial {
public:
  Trial(Stream &stream, const Factors &factors, const HostPattern &pattern, const T *values,
        const Scaling &scaling)
      : error(pattern.size(), pattern.memory()), stream_(stream), factors_(factors),
        pattern_(pattern), values_(values), sizes_(scaling.columns),
        correction_(pattern.size(), pattern.memory()) {
    // Knuth's MMIX generator. All bits are random, so that no rounding can hit the solution.
    std::linear_congruential_engine<uint64_t, 6364136223846793005, 1442695040888963407, 0> random(
        pattern.size());
    auto draw = [&] {
      return 1 + static_cast<double>(static_cast<int64_t>(random() >> 1)) * 0x1p-63;
    };
    for (int32_t i = 0; i < pattern.size(); ++i) {
      error[i] = sizes_[i] * draw();
      // A real solution could be recovered from fewer complex equations.
      if constexpr (!std::is_same_v<T, double>)
        error[i].imag(sizes_[i] * draw());
    }
  }

  /// Takes a step of refinement, and gives the largest relative error that is left.
  double refine() {
    // Rounded to 64 bits, the product with a null vector would be all noise.
    using Long =
        std::conditional_t<std::is_same_v<T, double>, long double, std::complex<long double>>;
    forEachRow(stream_, pattern_, [&](int32_t row) {
      Long sum = 0;
      for (int32_t entry = pattern_.offsets[row]; entry < pattern_.offsets[row + 1]; ++entry)
        sum += Long(values_[entry]) * Long(error[pattern_.columns[entry]]);
      correction_[row] = static_cast<T>(sum);
    });
    factors_.solve(stream_, correction_.data(), 1, false);
    double largest = 0;
    for (int32_t i = 0; i < pattern_.size(); ++i)
      largest = worseOf(largest, magnitudeOf(error[i] -= correction_[i]) / sizes_[i]);
    return largest;
  }

  HostVector<T> error;

private:
  Stream &stream_;
  const Factors &factors_;
  const HostPattern &pattern_;
  const T *values_;
  const HostVector<double> &sizes_;
  HostVector<T> correction_;
};

template <class T>
bool recovers(Trial<T> &trial, double error, bool isPatient) {
  constexpr int kQuickSteps = 2;
  constexpr int kMostIdleSteps = 3;
  for (int steps = 0, idleSteps = 0; !(error <= kRecovered); ++steps) {
    if (isPatient ? idleSteps == kMostIdleSteps : steps == kQuickSteps)
      return false;
    double next = trial.refine();
    idleSteps = next < error / 2 ? 0 : idleSteps + 1;
    error = idleSteps == 0 ? next : error;
  }
  return true;
}

} // namespace

Finding examine(Stream &stream, const Factors &factors, const HostPattern &pattern,
                const HostValues &values, const Scaling &scaling, bool areLastResort) {
  return withScalar(values.array.dtype, [&]<class T>() {
    Trial<T> trial(stream, factors, pattern, values.array.as<T>(), scaling);
    double error = trial.refine();
    if (error <= (values.wereNarrow ? kRecoveredNarrow : kRecovered))
      return Finding::Regular;
    // The error points the way in which the matrix is nearest to singular. No block may start at 0.
    HostVector<T> right(trial.error, pattern.memory());
    for (int32_t i = 0; i < pattern.size(); ++i)
      if (right[i] == T{})
        right[i] = scaling.columns[i] * std::numeric_limits<double>::epsilon();
    if (!recovers(trial, error, areLastResort))
      return Finding::Inaccurate;
    return ConditionEstimate<T>(stream, factors, pattern, values, scaling, std::move(right))
                   .isTooLarge()
               ? Finding::Singular
               : Finding::Regular;
  });
}

} // namespace sparse_mlir::kernels::cpu
