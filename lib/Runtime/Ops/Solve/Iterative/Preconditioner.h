#pragma once

#include "SystemMatrix.h"

#include <functional>

namespace sparse_mlir::runtime {

/// A preconditioner that is more than a diagonal.
class ApproximateInverse {
public:
  /// Takes vectors to others, which are apart from them. It may give back scratch memory.
  using Application = std::function<void(const void *rhs, void *result)>;

  virtual ~ApproximateInverse() = default;
  /// For vectors of so many columns, with the work space that they need. The `adjoint` has only
  /// transposes to make.
  virtual Application prepare(Context &context, int64_t columns, bool adjoint) const = 0;
};

/// `matrix` is `stacked`. If it `isDefinite` it is Hermitian too, and so is the result. Collective
/// if it has a halo. Its members have `period` rows.
std::unique_ptr<ApproximateInverse> buildMultigrid(Context &context, const SystemMatrix &matrix,
                                                   bool isDefinite, int64_t period);
std::unique_ptr<ApproximateInverse> factorIncompletely(Context &context, const SystemMatrix &matrix,
                                                       bool isDefinite);

/// All that depends on a system's matrix alone, which solves and their backward passes share.
class Preconditioner final : public Plan {
public:
  /// In the order of the ops' attribute.
  enum class Kind : uint8_t { Jacobi, Amg, Ilu, None };

  /// It is never in the plan cache, so that need not count it.
  int64_t bytes() const override { return 0; }

  SystemMatrix matrix;
  /// On all ranks, of one member.
  int64_t unknowns = 0;
  bool isDefinite = false;
  Kind choice = Kind::Jacobi;
  /// Every kind has it, as residuals are judged in its units. Null if there are no unknowns.
  Ref<Tensor> inverseDiagonal;
  /// Null for `Jacobi` and `None`.
  std::unique_ptr<ApproximateInverse> inverse;
};

} // namespace sparse_mlir::runtime
