// The numeric factorization, for all methods.
#pragma once

#include "Fronts.h"
#include "Scaling.h"

#include <cmath>

namespace sparse_mlir::kernels::cpu {

struct Pivoting {
  /// Then only the lower triangle is read, and pivots stay on the diagonal.
  bool isHermitian = false;
  /// Then they are taken as they come, and must be positive.
  bool mustBeDefinite = false;
  /// Otherwise none may be more than this many times smaller than another entry of its column,
  /// under `scaling`.
  double slack = HUGE_VAL;
  const Scaling *scaling = nullptr;
  /// Whether to go on when so many pivots are delayed that another order would be far quicker.
  bool isLastResort = false;
};

struct Factored {
  /// Null if there were not enough usable pivots.
  std::unique_ptr<Factors> factors;
  /// Whether the matrix is Hermitian and all pivots are positive, which makes them stable.
  bool isDefinite = false;
};

Factored factorFronts(Stream &stream, const std::shared_ptr<const Fronts> &plan,
                      const HostPattern &pattern, Array values, const Pivoting &pivoting);

/// Whether a device saves far more time than it takes to bring the factors back.
bool isWorthAccelerating(const Fronts &plan);

/// The same on a device, which neither exchanges nor delays pivots. The factors are on the host.
Factored factorOnDevice(Stream &stream, const std::shared_ptr<const Fronts> &plan,
                        const HostPattern &pattern, Array values, const Pivoting &pivoting,
                        Accelerator accelerator);

} // namespace sparse_mlir::kernels::cpu
