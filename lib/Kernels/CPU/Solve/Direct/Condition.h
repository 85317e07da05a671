// Whether a factored matrix is singular to working precision. No pivot can say: rounding leaves
// anything of a pivot that should be 0, and units can make a sound one tiny.
#pragma once

#include "Scaling.h"

namespace sparse_mlir::kernels::cpu {

enum class Finding {
  Regular,
  Singular,
  /// The factors are not those of the inverse. Unless they are stable, better ones may be.
  Inaccurate,
};

/// It mostly costs one solve. `scaling` changes the cost alone. Factors that `areLastResort` get
/// more steps of refinement to prove themselves.
Finding examine(const Factors &factors, const HostPattern &pattern, const HostValues &values,
                const Scaling &scaling, bool areLastResort);

} // namespace sparse_mlir::kernels::cpu
