#include "PivotedLu.h"

#include "ColumnLu.h"
#include "SupernodalLu.h"

#include <random>

namespace sparse_mlir::kernels::cpu {
namespace {

template <class T>
struct Attempt {
  Attempt(const OrderedColumns &columns, const T *values, const Scaling &scaling,
          HostMemory *memory)
      : factors(std::make_unique<PivotedFactors<T>>(columns, scaling, memory)) {
    using Outcome = typename ColumnLu<T>::Outcome;
    Outcome outcome = ColumnLu<T>(*factors, values).run();
    bool isComplete = outcome == Outcome::Factored;
    if (outcome == Outcome::TooFull) {
      factors.reset();
      factors = std::make_unique<PivotedFactors<T>>(columns, scaling, memory);
      isComplete = SupernodalLu<T>(*factors, values).run();
    }
    hasGrown = std::ranges::any_of(factors->pivots, [](T pivot) {
      constexpr double kMostGrowth = 0x1p24;
      return magnitudeOf(pivot) > kMostGrowth;
    });
    if (!isComplete)
      factors.reset();
  }

  /// Null if a pivot is exactly 0, which growth can cause too.
  std::unique_ptr<PivotedFactors<T>> factors;
  bool hasGrown;
};

/// Entries can double with each pivot, as in Wilkinson's matrix and some boundary value problems,
/// but only for a regular sequence of pivots. Random row scales break that sequence.
Scaling perturbed(const Scaling &scaling) {
  constexpr int kWidestShift = 8;
  Scaling result = scaling.copy();
  std::minstd_rand random(scaling.rows.size());
  for (double &scale : result.rows)
    scale = std::ldexp(scale, -static_cast<int>(random() % kWidestShift));
  return result;
}

} // namespace

std::unique_ptr<Factors> factorWithPivoting(const OrderedColumns &columns,
                                            const HostPattern &pattern, Array values,
                                            const Scaling &scaling) {
  return withScalar(values.dtype, [&]<class T>() -> std::unique_ptr<Factors> {
    if (Attempt<T> first(columns, values.as<T>(), scaling, pattern.memory()); !first.hasGrown)
      return std::move(first.factors);
    return Attempt<T>(columns, values.as<T>(), perturbed(scaling), pattern.memory()).factors;
  });
}

} // namespace sparse_mlir::kernels::cpu
