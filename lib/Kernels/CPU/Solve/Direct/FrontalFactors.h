#pragma once

#include "FrontKernels.h"
#include "Fronts.h"
#include "Lines.h"
#include "Scaling.h"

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
  FrontalFactors(std::shared_ptr<const Fronts> plan, int sides)
      : plan(std::move(plan)), sides(sides), list(this->plan->list.size(), this->plan->memory()) {}

  void solve(Stream &stream, void *vectors, int64_t count, bool adjoint) const override;

  const std::shared_ptr<const Fronts> plan;
  const int sides;
  std::optional<Scaling> scaling;
  Scratch<FactoredFront<T>> list;
  /// One for each thread.
  std::vector<Arena> arenas;
};

} // namespace sparse_mlir::kernels::cpu
