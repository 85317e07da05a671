// Chooses how to factor. The diagonal is tried first wherever it may work: it needs no matching, so
// its analysis serves all values, and for a Hermitian matrix it halves the work.
#include "Condition.h"
#include "Multifrontal.h"
#include "Refinement.h"

#include <mutex>

namespace sparse_mlir::kernels {
namespace {

/// How much smaller than the rest of its column a pivot may be. More slack delays fewer pivots, and
/// leaves more to refinement.
constexpr double kHermitianSlack = 1024, kSlack = 256, kLastSlack = 8;

bool stores(const HostPattern &pattern, int32_t row, int32_t column) {
  return std::ranges::binary_search(pattern[row], column);
}

bool hasFullDiagonal(const HostPattern &pattern) {
  for (int32_t row = 0; row < pattern.size(); ++row)
    if (!stores(pattern, row, row))
      return false;
  return true;
}

/// Samples the rows. In such a pattern elimination fills in the diagonal, as in a saddle point.
bool isMostlySymmetric(const HostPattern &pattern) {
  constexpr int32_t kSampledRows = 1024;
  int64_t lead = 0;
  for (int32_t row = 0; row < pattern.size(); row += pattern.size() / kSampledRows + 1)
    for (int32_t column : pattern[row])
      if (column != row)
        lead += stores(pattern, column, row) ? 1 : -1;
  return lead >= 0;
}

/// Whether the columns differ so much in scale that poor pivots may lose more than refinement
/// regains.
bool hasWildColumns(const cpu::Scaling &scaling) {
  constexpr double kWidestRatio = 0x1p64;
  auto [least, most] = std::ranges::minmax(scaling.columns);
  return most > kWidestRatio * least;
}

class HostElimination final : public Elimination {
public:
  HostElimination(Stream &stream, HostPattern pattern, bool mustBeDefinite, int64_t mostBytes)
      : pattern_(std::move(pattern)), mustBeDefinite_(mustBeDefinite) {
    if (hasFullDiagonal(pattern_) || (!mustBeDefinite && isMostlySymmetric(pattern_)))
      diagonal_ = analyse(stream, cpu::identityOf(pattern_.size(), pattern_.memory()), mostBytes);
  }

  int64_t bytes() const override {
    // A matching's analysis, which comes later, takes a few times as much as the pattern.
    constexpr int64_t kGuess = 6;
    int64_t own = (int64_t{pattern_.nnz()} + pattern_.size()) * int64_t{sizeof(int32_t)};
    return diagonal_ ? own + diagonal_->bytes() : kGuess * own;
  }

  std::unique_ptr<Factors> factor(Stream &stream, const HostValues &values) const override {
    if (mustBeDefinite_)
      return diagonal_ ? attempt(stream, diagonal_, values, {true, true}).factors : nullptr;
    if (Attempt first = tryQuickly(stream, values); first.isFinal)
      return std::move(first.factors);
    // Either the matrix is singular, or its units or its diagonal lead to poor pivots.
    std::optional<cpu::Matching> matching = cpu::findMatching(stream, pattern_, values.array, true);
    if (!matching)
      return nullptr;
    return attempt(stream, planFor(stream, matching->rows, values.mostBytes), values,
                   {.slack = kLastSlack, .scaling = &matching->scaling, .isLastResort = true})
        .factors;
  }

private:
  using Plan = std::shared_ptr<const cpu::Fronts>;

  struct Attempt {
    /// Null unless the matrix has proved regular.
    std::unique_ptr<Factors> factors;
    /// Whether the verdict stands, so that other pivots need not be tried.
    bool isFinal = false;
  };

  Plan analyse(Stream &stream, const HostVector<int32_t> &matching, int64_t mostBytes) const {
    return std::make_shared<cpu::Fronts>(stream, pattern_, matching, mustBeDefinite_, mostBytes);
  }

  /// The last matching's analysis is kept, as new values mostly lead to the same one.
  Plan planFor(Stream &stream, const HostVector<int32_t> &matching, int64_t mostBytes) const {
    auto fits = [&](const Plan &plan) {
      return plan && std::ranges::equal(plan->columns, plan->rows, {},
                                        [&](int32_t column) { return matching[column]; });
    };
    if (fits(diagonal_))
      return diagonal_;
    std::unique_lock lock(mutex_);
    if (fits(matched_))
      return matched_;
    matched_.reset();
    lock.unlock();
    Plan plan = analyse(stream, matching, mostBytes);
    lock.lock();
    return matched_ = plan;
  }

  Attempt tryQuickly(Stream &stream, const HostValues &values) const {
    if (diagonal_ && values.isHermitian()) {
      cpu::Scaling scaling = cpu::scaleHermitian(stream, pattern_, values.array);
      return attempt(stream, diagonal_, values, {true, false, kHermitianSlack, &scaling});
    }
    cpu::Scaling scaling = cpu::scaleByLargest(stream, pattern_, values.array);
    if (hasWildColumns(scaling))
      return {};
    if (diagonal_)
      return attempt(stream, diagonal_, values, {.slack = kSlack, .scaling = &scaling});
    std::optional<cpu::Matching> matching =
        cpu::findMatching(stream, pattern_, values.array, false);
    if (!matching)
      return {nullptr, true};
    return attempt(stream, planFor(stream, matching->rows, values.mostBytes), values,
                   {.slack = kSlack, .scaling = &matching->scaling});
  }

  Attempt attempt(Stream &stream, const Plan &plan, const HostValues &values,
                  const cpu::Pivoting &pivoting) const {
    plan->requireRoom((pivoting.isHermitian ? 1 : 2) * sizeOf(values.array.dtype),
                      values.mostBytes);
    // What a device cannot factor well, the host may, and only the host refuses a matrix.
    if (values.accelerator && cpu::isWorthAccelerating(*plan))
      if (Attempt first = judge(stream, values, pivoting,
                                cpu::factorOnDevice(stream, plan, pattern_, values.array, pivoting,
                                                    *values.accelerator));
          first.factors)
        return first;
    return judge(stream, values, pivoting,
                 cpu::factorFronts(stream, plan, pattern_, values.array, pivoting));
  }

  Attempt judge(Stream &stream, const HostValues &values, const cpu::Pivoting &pivoting,
                cpu::Factored factored) const {
    auto &[factors, isDefinite] = factored;
    if (!factors)
      return {};
    std::optional<cpu::Scaling> own;
    const cpu::Scaling &scaling =
        pivoting.scaling ? *pivoting.scaling
                         : own.emplace(cpu::scaleByDiagonal(stream, pattern_, values.array));
    bool areStable = isDefinite || pivoting.isLastResort;
    cpu::Finding finding = examine(stream, *factors, pattern_, values, scaling, areStable);
    if (finding != cpu::Finding::Regular)
      return {nullptr, areStable || finding == cpu::Finding::Singular};
    if (isDefinite)
      return {std::move(factors), true};
    return {withRefinement(stream, std::move(factors), pattern_, values.array, scaling), true};
  }

  HostPattern pattern_;
  bool mustBeDefinite_;
  Plan diagonal_;
  mutable std::mutex mutex_;
  mutable Plan matched_;
};

} // namespace

std::unique_ptr<Elimination> planElimination(Stream &stream, HostPattern pattern,
                                             bool mustBeDefinite, int64_t mostBytes) {
  return std::make_unique<HostElimination>(stream, std::move(pattern), mustBeDefinite, mostBytes);
}

} // namespace sparse_mlir::kernels
