// Written by scripts/runtime-calls from dialects/Plan/Solve.td. Do not edit.
#pragma once

#include "sparse-mlir/Runtime/Core/Call.h"

// clang-format off
namespace sparse_mlir::runtime {

class EliminationPlan;
class Factorization;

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

/// `plan.iterate`: Solves by a Krylov method, preconditioned by the diagonal.
struct IterateCall : Call {
  Pattern &pattern() const { return objectAt<Pattern>(0); }
  Tensor &values() const { return tensorAt(1); }
  Tensor &rhs() const { return tensorAt(2); }
  enum class Method : uint8_t { Cg, Bicgstab };
  Method method() const { return static_cast<Method>(choiceNamed("method", {"cg", "bicgstab"})); }
  double precision() const { return required(numberNamed("precision")); }
  double tolerance() const { return required(numberNamed("tolerance")); }
  std::optional<int64_t> maxIterations() const { return integerNamed("max_iterations"); }
  bool adjoint() const { return flagNamed("adjoint"); }
  bool backward() const { return flagNamed("backward"); }
  const ValueType &resultType() const { return typeAt(0); }
  Tensor &setResult(Ref<Tensor> value) const { return setAt(0, std::move(value)); }
};
void execute(const IterateCall &call);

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

} // namespace sparse_mlir::runtime
// clang-format on
