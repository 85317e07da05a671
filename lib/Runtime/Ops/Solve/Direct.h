// Direct solvers, which run on the host whatever the device. A batch is one block-diagonal matrix.
#pragma once

#include "sparse-mlir/Kernels/Solve/Direct.h"
#include "sparse-mlir/Kernels/Solve/Numbers.h"
#include "sparse-mlir/Runtime/Core/Context.h"
#include "sparse-mlir/Runtime/Core/Pattern.h"

namespace sparse_mlir::runtime {

/// AMD indexes some five times as many places with 32 bits.
constexpr int64_t kMostDirectEntries = int64_t{1} << 27;

/// The symbolic factorization: an order of the unknowns, and the pattern of the factors.
class EliminationPlan final : public Plan {
public:
  int64_t bytes() const override { return elimination ? elimination->bytes() : 0; }

  Shape shape;
  int64_t nnz = 0;
  bool mustBeDefinite = false;
  /// Null if there are no rows; so are `Factorization::factors`.
  std::unique_ptr<kernels::Elimination> elimination;
};

/// The numeric factorization.
class Factorization final : public Plan {
public:
  /// Factors are never in the plan cache, so it need not count them.
  int64_t bytes() const override { return 0; }

  DType dtype = DType::F64;
  uint64_t patternId = 0;
  /// As for `tryFactor`.
  double precision = 0;
  Ref<EliminationPlan> plan;
  std::unique_ptr<kernels::Factors> factors;
};

/// Cached. Fails if a row is empty.
Ref<EliminationPlan> planElimination(Context &context, const Pattern &pattern, bool mustBeDefinite);

/// Null if the matrix is singular to working precision, or must be positive definite and is not.
/// `precision` is the machine epsilon of the type that the values were given in.
Ref<Factorization> tryFactor(Context &context, EliminationPlan &plan, const Pattern &pattern,
                             const Tensor &values, double precision);

/// The same, but it fails with the reason.
Ref<Factorization> factor(Context &context, EliminationPlan &plan, const Pattern &pattern,
                          const Tensor &values, double precision);

/// For a matrix that a checkpoint has restored in place of `initial`: factors it again, if that had
/// factors, by the same method if it fits.
void restoreFactors(Context &context, const Object &initial, const Object &restored);

/// On the host, with the batch along the diagonal. Fails if a row is empty.
kernels::HostPattern blockDiagonalOf(Context &context, const Pattern &pattern);

/// `A^-1 rhs`, or `A^-H rhs`, for `[batch..., n, k]`. In a `backward` pass NaN and Inf flow on, as
/// a loss scaler expects.
Ref<Tensor> substitute(Context &context, const Factorization &factorization, Tensor &rhs,
                       bool adjoint, bool backward);

/// Direct solvers compute in double precision, whatever `T` is.
template <class T>
using Wide = std::conditional_t<kIsComplex<T>, Complex<double>, double>;

template <class To, class From>
To converted(From value) {
  return kernels::fromComplex<To>(kernels::toComplex(value));
}

} // namespace sparse_mlir::runtime
