// Direct solvers, which run on the host whatever the device. A batch is one block-diagonal matrix.
#pragma once

#include "sparse-mlir/Kernels/Solve/Direct.h"
#include "sparse-mlir/Runtime/Core/Context.h"
#include "sparse-mlir/Runtime/Core/Pattern.h"

namespace sparse_mlir::runtime {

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
  Ref<EliminationPlan> plan;
  std::unique_ptr<kernels::Factors> factors;
};

/// Cached. Fails if a row is empty.
Ref<EliminationPlan> planElimination(Context &context, const Pattern &pattern, bool mustBeDefinite);

/// Null if the matrix is singular to working precision, or must be positive definite and is not.
/// `precision` is the machine epsilon of the type that the values were given in.
Ref<Factorization> tryFactor(Context &context, EliminationPlan &plan, const Pattern &pattern,
                             const Tensor &values, double precision);

/// `A^-1 rhs`, or `A^-H rhs`, for `[batch..., n, k]`. In a `backward` pass NaN and Inf flow on, as
/// a loss scaler expects.
Ref<Tensor> substitute(Context &context, const Factorization &factorization, Tensor &rhs,
                       bool adjoint, bool backward);

} // namespace sparse_mlir::runtime
