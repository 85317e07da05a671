#pragma once

#include "FrontKernels.h"
#include "Fronts.h"
#include "Lines.h"
#include "Scaling.h"

#include <numbers>

namespace sparse_mlir::kernels::cpu {

/// What is kept of a front. Its first positions were *candidates* for pivots: its own, and those
/// that its children *delayed* because they were too small. It may delay some in turn.
template <class T>
struct FactoredFront {
  /// The step of a candidate's row (side 0) or column (side 1).
  int32_t stepAt(const Front &front, int side, int32_t position) const {
    return steps ? steps[side * candidates + position] : front.firstPivot + position;
  }
  int32_t delayed() const { return candidates - eliminated; }

  int32_t candidates, eliminated;
  /// At `side * candidates + pivot`: a column of `L` or a row of `U`, indexed by the position.
  T **columns;
  T *inversePivots;
  /// Null if all are as planned.
  int32_t *steps;
};

/// `L D U`, with unit triangles, of the scaled and permuted matrix. If that is Hermitian, `U` is
/// `L^H` and is not stored.
template <class T>
class FrontalFactors final : public Factors {
public:
  FrontalFactors(std::shared_ptr<const Fronts> plan, const HostPattern &pattern, int sides)
      : plan(std::move(plan)), pattern(pattern), sides(sides),
        list(this->plan->list.size(), this->plan->memory()) {}

  void solve(Stream &stream, void *vectors, int64_t count, bool adjoint) const override;
  void invertAtPattern(Stream &stream, void *result) const override;

  void findLogPivots(double *logarithms) const override {
    for (size_t number = 0; number < plan->list.size(); ++number)
      for (int32_t pivot = 0; pivot < list[number].eliminated; ++pivot) {
        int32_t row = plan->rows[list[number].stepAt(plan->list[number], 0, pivot)];
        int32_t column = plan->columns[list[number].stepAt(plan->list[number], 1, pivot)];
        // Scales are powers of two, which go into the exponent without rounding.
        int exponent = 0;
        double fraction = 2 * std::frexp(std::abs(list[number].inversePivots[pivot]), &exponent);
        if (scaling)
          exponent += std::ilogb(scaling->rows[row]) + std::ilogb(scaling->columns[column]);
        logarithms[column] = (1 - exponent) * std::numbers::ln2 - std::log(fraction);
      }
  }

  const std::shared_ptr<const Fronts> plan;
  const HostPattern &pattern;
  const int sides;
  std::optional<Scaling> scaling;
  Scratch<FactoredFront<T>> list;
  /// One for each thread.
  std::vector<Arena> arenas;
};

} // namespace sparse_mlir::kernels::cpu
