// Chooses how to factor. Diagonal pivots are several times quicker than partial pivoting, so they
// are tried first wherever they may work.
#include "Condition.h"
#include "Kernels/Common/Core/Loops.h"
#include "Panels.h"
#include "PivotedLu.h"
#include "Refinement.h"

#include <algorithm>
#include <cmath>
#include <mutex>
#include <optional>

namespace sparse_mlir::kernels {
namespace {

bool stores(const HostPattern &pattern, int32_t row, int32_t column) {
  return findEntry(pattern.offsets.data(), pattern.columns.data(), row, column) >= 0;
}

bool hasFullDiagonal(const HostPattern &pattern) {
  for (int32_t row = 0; row < pattern.size(); ++row)
    if (!stores(pattern, row, row))
      return false;
  return true;
}

/// Samples the rows. On an unsymmetric pattern, an ordering of `A + A^T` would cause needless fill.
bool isMostlySymmetric(const HostPattern &pattern) {
  constexpr int32_t kSampledRows = 1024;
  int64_t lead = 0;
  for (int32_t row = 0; row < pattern.size(); row += pattern.size() / kSampledRows + 1)
    for (int32_t entry = pattern.offsets[row]; entry < pattern.offsets[row + 1]; ++entry)
      if (int32_t column = pattern.columns[entry]; column != row)
        lead += stores(pattern, column, row) ? 1 : -1;
  return lead >= 0;
}

/// Whether the row scales differ so little that pivoting would choose about the same pivots.
bool leadToLikePivots(const cpu::Scaling &a, const cpu::Scaling &b) {
  constexpr double kSmallFactor = 4;
  double least = HUGE_VAL, most = 0;
  for (size_t row = 0; row < a.rows.size(); ++row) {
    least = std::min(least, a.rows[row] / b.rows[row]);
    most = std::max(most, a.rows[row] / b.rows[row]);
  }
  return most <= kSmallFactor * least;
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
  HostElimination(HostPattern pattern, bool mustBeDefinite, int64_t mostBytes)
      : pattern_(std::move(pattern)), mustBeDefinite_(mustBeDefinite) {
    if (hasFullDiagonal(pattern_) && (mustBeDefinite || isMostlySymmetric(pattern_)))
      panels_.emplace(pattern_, mostBytes);
    else if (!mustBeDefinite)
      orderedColumns();
  }

  int64_t bytes() const override {
    int64_t indices = (panels_ ? 1 : 3) * (int64_t{pattern_.nnz()} + pattern_.size());
    return indices * static_cast<int64_t>(sizeof(int32_t)) + (panels_ ? panels_->bytes() : 0);
  }

  std::unique_ptr<Factors> factor(const HostValues &values) const override {
    Attempt attempt = panels_ ? tryDiagonal(values) : Attempt{};
    if (attempt.isFinal || mustBeDefinite_)
      return std::move(attempt.factors);
    cpu::Scaling quick = cpu::scaleByLargest(pattern_, values.array);
    bool triesQuick = !hasWildColumns(quick);
    if (triesQuick)
      attempt = tryPivoting(values, quick);
    if (attempt.isFinal)
      return std::move(attempt.factors);
    // Either the matrix is singular, or the units of its columns lead to poor pivots.
    std::optional<cpu::Scaling> thorough = cpu::scaleByMatching(pattern_, values.array);
    if (!thorough || (triesQuick && leadToLikePivots(quick, *thorough)))
      return nullptr;
    return tryPivoting(values, *thorough).factors;
  }

private:
  struct Attempt {
    /// Null unless the matrix has proved regular.
    std::unique_ptr<Factors> factors;
    /// Whether the verdict stands, so that other pivots need not be tried.
    bool isFinal = false;
  };

  Attempt tryDiagonal(const HostValues &values) const {
    auto [factors, areDefinite] = cpu::factorInPanels(*panels_, pattern_, values, mustBeDefinite_);
    if (!factors)
      return {};
    if (!areDefinite)
      return judge(std::move(factors), values, cpu::scaleByLargest(pattern_, values.array), false);
    cpu::Scaling scaling = cpu::scaleByDiagonal(pattern_, values.array);
    bool isRegular = examine(*factors, pattern_, values, scaling, true) == cpu::Finding::Regular;
    return {isRegular ? std::move(factors) : nullptr, true};
  }

  Attempt tryPivoting(const HostValues &values, const cpu::Scaling &scaling) const {
    auto factors = cpu::factorWithPivoting(orderedColumns(), pattern_, values.array, scaling);
    return factors ? judge(std::move(factors), values, scaling, true) : Attempt{};
  }

  Attempt judge(std::unique_ptr<Factors> factors, const HostValues &values,
                const cpu::Scaling &scaling, bool areLastResort) const {
    cpu::Finding finding = examine(*factors, pattern_, values, scaling, areLastResort);
    if (finding != cpu::Finding::Regular)
      return {nullptr, finding == cpu::Finding::Singular};
    return {withRefinement(std::move(factors), pattern_, values.array, scaling), true};
  }

  const cpu::OrderedColumns &orderedColumns() const {
    std::scoped_lock lock(mutex_);
    return orderedColumns_ ? *orderedColumns_ : orderedColumns_.emplace(pattern_);
  }

  HostPattern pattern_;
  bool mustBeDefinite_;
  std::optional<cpu::Panels> panels_;
  mutable std::mutex mutex_;
  /// Made when it is first needed.
  mutable std::optional<cpu::OrderedColumns> orderedColumns_;
};

} // namespace

std::unique_ptr<Elimination> planElimination(HostPattern pattern, bool mustBeDefinite,
                                             int64_t mostBytes) {
  return std::make_unique<HostElimination>(std::move(pattern), mustBeDefinite, mostBytes);
}

} // namespace sparse_mlir::kernels
