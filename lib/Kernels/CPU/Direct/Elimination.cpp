// Pivots on the diagonal are several times quicker, and so are tried first where they may do.
#include "../../Common/Loops.h"
#include "Panels.h"
#include "PivotedLu.h"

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

/// Otherwise an order made for `A + A^T` would fill in much that pivoting leaves empty.
bool isMostlySymmetric(const HostPattern &pattern) {
  constexpr int32_t kSampledRows = 1024;
  int64_t lead = 0;
  for (int32_t row = 0; row < pattern.size(); row += pattern.size() / kSampledRows + 1)
    for (int32_t entry = pattern.offsets[row]; entry < pattern.offsets[row + 1]; ++entry)
      if (int32_t column = pattern.columns[entry]; column != row)
        lead += stores(pattern, column, row) ? 1 : -1;
  return lead >= 0;
}

class HostElimination final : public Elimination {
public:
  HostElimination(HostPattern pattern, bool mustBeDefinite, int64_t mostBytes)
      : pattern_(std::move(pattern)), mustBeDefinite_(mustBeDefinite) {
    if (hasFullDiagonal(pattern_) && (mustBeDefinite || isMostlySymmetric(pattern_)))
      panels_.emplace(pattern_, mostBytes);
    else if (!mustBeDefinite)
      pivotedOrder();
  }

  int64_t bytes() const override {
    int64_t indices = pattern_.nnz() + int64_t{3} * pattern_.size();
    return indices * static_cast<int64_t>(sizeof(int32_t)) + (panels_ ? panels_->bytes() : 0);
  }

  std::unique_ptr<Factors> factor(const HostValues &values, HostAllocate allocate) const override {
    std::unique_ptr<Factors> factors;
    if (panels_)
      factors = cpu::factorInPanels(*panels_, pattern_, values, mustBeDefinite_, allocate);
    if (!factors && !mustBeDefinite_)
      factors = cpu::factorWithPivoting(pivotedOrder(), pattern_, values);
    return factors;
  }

private:
  const cpu::PivotedOrder &pivotedOrder() const {
    std::scoped_lock lock(mutex_);
    return pivotedOrder_ ? *pivotedOrder_ : pivotedOrder_.emplace(pattern_);
  }

  HostPattern pattern_;
  bool mustBeDefinite_;
  std::optional<cpu::Panels> panels_;
  mutable std::mutex mutex_;
  /// Made when it is first needed.
  mutable std::optional<cpu::PivotedOrder> pivotedOrder_;
};

} // namespace

std::unique_ptr<Elimination> planElimination(HostPattern pattern, bool mustBeDefinite,
                                             int64_t mostBytes) {
  return std::make_unique<HostElimination>(std::move(pattern), mustBeDefinite, mostBytes);
}

} // namespace sparse_mlir::kernels
