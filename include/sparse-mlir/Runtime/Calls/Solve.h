// Written by scripts/runtime-calls from dialects/Plan/Solve.td. Do not edit.
#pragma once

#include "sparse-mlir/Runtime/Core/Call.h"

// clang-format off
namespace sparse_mlir::runtime {

class EliminationPlan;
class Factorization;
class Preconditioner;
class Spectrum;

/// `plan.attach_factors`: A copy of the values that carries their factors, wherever it is passed.
struct AttachFactorsCall : Call {
  Tensor &values() const { return tensorAt(0); }
  template <std::same_as<Factorization> T = Factorization>
  T &factors() const { return objectAt<T>(1); }
  const ValueType &resultType() const { return typeAt(0); }
  Tensor &setResult(Ref<Tensor> value) const { return setAt(0, std::move(value)); }
};
void execute(const AttachFactorsCall &call);

/// `plan.check_clusters`: The input, if a derivative exists in spite of repeated eigenvalues.
struct CheckClustersCall : Call {
  Tensor &input() const { return tensorAt(0); }
  Tensor &terms() const { return tensorAt(1); }
  Tensor &eigenvalues() const { return tensorAt(2); }
  template <std::same_as<Spectrum> T = Spectrum>
  T &spectrum() const { return objectAt<T>(3); }
  enum class Role : uint8_t { Cotangent, Tangent, Higher };
  Role role() const {
    return static_cast<Role>(choiceNamed("role", {"cotangent", "tangent", "higher"}));
  }
  const ValueType &resultType() const { return typeAt(0); }
  Tensor &setResult(Ref<Tensor> value) const { return setAt(0, std::move(value)); }
};
void execute(const CheckClustersCall &call);

/// `plan.eigsh`: As `sparse.eigsh`. The values of a cluster are exactly equal.
struct EigshCall : Call {
  Pattern &pattern() const { return objectAt<Pattern>(0); }
  Tensor &values() const { return tensorAt(1); }
  Tensor *mass() const { return 2 < operandCount() ? &tensorAt(2) : nullptr; }
  int64_t k() const { return required(integerNamed("k")); }
  enum class Which : uint8_t { Smallest, Largest };
  Which which() const { return static_cast<Which>(choiceNamed("which", {"smallest", "largest"})); }
  double precision() const { return required(numberNamed("precision")); }
  const ValueType &eigenvaluesType() const { return typeAt(0); }
  bool wantsEigenvalues() const { return isUsedAt(0); }
  Tensor &setEigenvalues(Ref<Tensor> value) const { return setAt(0, std::move(value)); }
  const ValueType &eigenvectorsType() const { return typeAt(1); }
  bool wantsEigenvectors() const { return isUsedAt(1); }
  Tensor &setEigenvectors(Ref<Tensor> value) const { return setAt(1, std::move(value)); }
  bool wantsSpectrum() const { return isUsedAt(2); }
  template <std::same_as<Spectrum> T = Spectrum>
  T &setSpectrum(Ref<T> value) const { return setAt(2, std::move(value)); }
};
void execute(const EigshCall &call);

/// `plan.factor`: Factors square matrices, on the host.
struct FactorCall : Call {
  template <std::same_as<EliminationPlan> T = EliminationPlan>
  T &plan() const { return objectAt<T>(0); }
  Pattern &pattern() const { return objectAt<Pattern>(1); }
  Tensor &values() const { return tensorAt(2); }
  double precision() const { return required(numberNamed("precision")); }
  template <std::same_as<Factorization> T = Factorization>
  T &setFactors(Ref<T> value) const { return setAt(0, std::move(value)); }
};
void execute(const FactorCall &call);

/// `plan.factor_augmented`: Factors the augmented matrices of least-squares problems.
struct FactorAugmentedCall : Call {
  Pattern &pattern() const { return objectAt<Pattern>(0); }
  Tensor &values() const { return tensorAt(1); }
  double damping() const { return required(numberNamed("damping")); }
  double precision() const { return required(numberNamed("precision")); }
  template <std::same_as<Factorization> T = Factorization>
  T &setFactors(Ref<T> value) const { return setAt(0, std::move(value)); }
};
void execute(const FactorAugmentedCall &call);

/// `plan.iterate`: Solves by a Krylov method. The guess must have no gradient.
struct IterateCall : Call {
  Pattern &pattern() const { return objectAt<Pattern>(0); }
  Tensor &values() const { return tensorAt(1); }
  Tensor &rhs() const { return tensorAt(2); }
  template <std::same_as<Preconditioner> T = Preconditioner>
  T &preconditioner() const { return objectAt<T>(3); }
  Tensor *guess() const { return 4 < operandCount() ? &tensorAt(4) : nullptr; }
  enum class Method : uint8_t { Cg, Bicgstab, Gmres };
  Method method() const {
    return static_cast<Method>(choiceNamed("method", {"cg", "bicgstab", "gmres"}));
  }
  double tolerance() const { return required(numberNamed("tolerance")); }
  std::optional<int64_t> maxIterations() const { return integerNamed("max_iterations"); }
  bool adjoint() const { return flagNamed("adjoint"); }
  bool backward() const { return flagNamed("backward"); }
  const ValueType &resultType() const { return typeAt(0); }
  Tensor &setResult(Ref<Tensor> value) const { return setAt(0, std::move(value)); }
};
void execute(const IterateCall &call);

/// `plan.logdet`: From the factors of the values, which only the gradient needs themselves.
struct LogdetCall : Call {
  Pattern &pattern() const { return objectAt<Pattern>(0); }
  Tensor &values() const { return tensorAt(1); }
  template <std::same_as<Factorization> T = Factorization>
  T &factors() const { return objectAt<T>(2); }
  const ValueType &resultType() const { return typeAt(0); }
  Tensor &setResult(Ref<Tensor> value) const { return setAt(0, std::move(value)); }
};
void execute(const LogdetCall &call);

/// `plan.eliminate`: Orders the unknowns of square matrices, and finds what their factors will
/// store.
struct PlanEliminateCall : Call {
  Pattern &pattern() const { return objectAt<Pattern>(0); }
  enum class Method : uint8_t { Lu, Cholesky };
  Method method() const { return static_cast<Method>(choiceNamed("method", {"lu", "cholesky"})); }
  template <std::same_as<EliminationPlan> T = EliminationPlan>
  T &setPlan(Ref<T> value) const { return setAt(0, std::move(value)); }
};
void execute(const PlanEliminateCall &call);

/// `plan.precondition`: Checks square matrices for a Krylov method, and approximates their
/// inverses.
struct PreconditionCall : Call {
  Pattern &pattern() const { return objectAt<Pattern>(0); }
  Tensor &values() const { return tensorAt(1); }
  double precision() const { return required(numberNamed("precision")); }
  bool definite() const { return flagNamed("definite"); }
  enum class Kind : uint8_t { Jacobi, Amg, Ilu, None };
  Kind kind() const {
    return static_cast<Kind>(choiceNamed("kind", {"jacobi", "amg", "ilu", "none"}));
  }
  template <std::same_as<Preconditioner> T = Preconditioner>
  T &setPreconditioner(Ref<T> value) const { return setAt(0, std::move(value)); }
};
void execute(const PreconditionCall &call);

/// `plan.recall_factors`: The factors that `carrier` has for this pattern, or else the LU of the
/// values.
struct RecallFactorsCall : Call {
  Pattern &pattern() const { return objectAt<Pattern>(0); }
  Tensor &values() const { return tensorAt(1); }
  Tensor &carrier() const { return tensorAt(2); }
  double precision() const { return required(numberNamed("precision")); }
  template <std::same_as<Factorization> T = Factorization>
  T &setFactors(Ref<T> value) const { return setAt(0, std::move(value)); }
};
void execute(const RecallFactorsCall &call);

/// `plan.selected_inverse`: `(A^-1 B1 A^-1 ... Bk A^-1)^H` at the pattern, for matrices `between`
/// on that pattern.
struct SelectedInverseCall : Call {
  using Self = SelectedInverseCall;
  Pattern &pattern() const { return objectAt<Pattern>(0); }
  Tensor &values() const { return tensorAt(1); }
  template <std::same_as<Factorization> T = Factorization>
  T &factors() const { return objectAt<T>(2); }
  OperandRange<Tensor &> between() const { return {*this, &Self::tensorAt, 3, operandCount()}; }
  const ValueType &resultType() const { return typeAt(0); }
  Tensor &setResult(Ref<Tensor> value) const { return setAt(0, std::move(value)); }
};
void execute(const SelectedInverseCall &call);

/// `plan.solve_deflated`: Solves `(A - eigenvalue M) y = rhs` for each column, away from the
/// eigenvectors.
struct SolveDeflatedCall : Call {
  Pattern &pattern() const { return objectAt<Pattern>(0); }
  Tensor &values() const { return tensorAt(1); }
  Tensor &eigenvalues() const { return tensorAt(2); }
  Tensor &eigenvectors() const { return tensorAt(3); }
  Tensor &rhs() const { return tensorAt(4); }
  template <std::same_as<Spectrum> T = Spectrum>
  T &spectrum() const { return objectAt<T>(5); }
  Tensor *mass() const { return 6 < operandCount() ? &tensorAt(6) : nullptr; }
  const ValueType &resultType() const { return typeAt(0); }
  Tensor &setResult(Ref<Tensor> value) const { return setAt(0, std::move(value)); }
};
void execute(const SolveDeflatedCall &call);

/// `plan.substitute`: Solves with the factors of the values, which only the gradient needs
/// themselves.
struct SubstituteCall : Call {
  Pattern &pattern() const { return objectAt<Pattern>(0); }
  Tensor &values() const { return tensorAt(1); }
  Tensor &rhs() const { return tensorAt(2); }
  template <std::same_as<Factorization> T = Factorization>
  T &factors() const { return objectAt<T>(3); }
  bool adjoint() const { return flagNamed("adjoint"); }
  bool backward() const { return flagNamed("backward"); }
  const ValueType &resultType() const { return typeAt(0); }
  Tensor &setResult(Ref<Tensor> value) const { return setAt(0, std::move(value)); }
};
void execute(const SubstituteCall &call);

/// `plan.substitute_augmented`: `substitute` for an augmented matrix, with each vector in two
/// parts.
struct SubstituteAugmentedCall : Call {
  Pattern &pattern() const { return objectAt<Pattern>(0); }
  Tensor &values() const { return tensorAt(1); }
  Tensor &upper() const { return tensorAt(2); }
  Tensor &lower() const { return tensorAt(3); }
  template <std::same_as<Factorization> T = Factorization>
  T &factors() const { return objectAt<T>(4); }
  bool backward() const { return flagNamed("backward"); }
  const ValueType &upperResultType() const { return typeAt(0); }
  bool wantsUpperResult() const { return isUsedAt(0); }
  Tensor &setUpperResult(Ref<Tensor> value) const { return setAt(0, std::move(value)); }
  const ValueType &lowerResultType() const { return typeAt(1); }
  bool wantsLowerResult() const { return isUsedAt(1); }
  Tensor &setLowerResult(Ref<Tensor> value) const { return setAt(1, std::move(value)); }
};
void execute(const SubstituteAugmentedCall &call);

} // namespace sparse_mlir::runtime
// clang-format on
