#include "Refinement.h"

#include "Scalars.h"

#include <random>

namespace sparse_mlir::kernels::cpu {
namespace {

template <class T>
class RefinedFactors final : public Factors {
public:
  RefinedFactors(std::unique_ptr<Factors> rough, const HostPattern &pattern, const T *values)
      : rough_(std::move(rough)), pattern_(pattern), values_(values, values + pattern.nnz()) {}

  /// The first correction's share of the solution is about what each step leaves of the error.
  bool convergesQuickly() const {
    constexpr double kLargestShare = 1e-6;
    std::minstd_rand random(pattern_.size());
    std::vector<T> b(pattern_.size());
    for (T &element : b)
      element = std::uniform_real_distribution<>(-1, 1)(random);
    std::vector<T> x = b;
    rough_->solve(x.data(), 1, false);
    return correct(b, x.data(), false, kLargestShare);
  }

  void solve(void *vectors, int64_t count, bool adjoint) const override {
    constexpr int kMostSteps = 3;
    constexpr double kSettledShare = 1e-9;
    T *x = static_cast<T *>(vectors);
    std::vector<T> b(x, x + count * pattern_.size());
    rough_->solve(x, count, adjoint);
    for (int step = 0; step < kMostSteps; ++step)
      if (correct(b, x, adjoint, kSettledShare))
        break;
  }

private:
  /// Takes one step, and says whether it changed no vector by more than `share`.
  bool correct(std::vector<T> residuals, T *x, bool adjoint, double share) const {
    int64_t size = pattern_.size();
    for (int64_t start = 0; start < std::ssize(residuals); start += size)
      subtractProduct(x + start, adjoint, &residuals[start]);
    rough_->solve(residuals.data(), std::ssize(residuals) / size, adjoint);
    bool isSettled = true;
    for (int64_t start = 0; start < std::ssize(residuals); start += size) {
      double change = 0;
      double total = 0;
      for (int64_t i = start; i < start + size; ++i) {
        change += magnitudeOf(residuals[i]);
        total += magnitudeOf(x[i] += residuals[i]);
      }
      isSettled &= change <= share * total;
    }
    return isSettled;
  }

  void subtractProduct(const T *x, bool adjoint, T *from) const {
    for (int32_t row = 0; row < pattern_.size(); ++row)
      for (int32_t entry = pattern_.offsets[row]; entry < pattern_.offsets[row + 1]; ++entry) {
        if (adjoint)
          from[pattern_.columns[entry]] -= Eigen::numext::conj(values_[entry]) * x[row];
        else
          from[row] -= values_[entry] * x[pattern_.columns[entry]];
      }
  }

  std::unique_ptr<Factors> rough_;
  const HostPattern &pattern_;
  std::vector<T> values_;
};

} // namespace

std::unique_ptr<Factors> withRefinement(std::unique_ptr<Factors> rough, const HostPattern &pattern,
                                        Array values) {
  return withScalar(values.dtype, [&]<class T>() -> std::unique_ptr<Factors> {
    auto refined = std::make_unique<RefinedFactors<T>>(std::move(rough), pattern, values.as<T>());
    return refined->convergesQuickly() ? std::move(refined) : nullptr;
  });
}

} // namespace sparse_mlir::kernels::cpu
