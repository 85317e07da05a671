// Whether a factored matrix is singular to working precision. No pivot can say: rounding leaves
// anything of a pivot that should be 0, and units can make a sound one tiny.
#pragma once

#include "Scaling.h"

namespace sparse_mlir::kernels::cpu {

enum class Finding {
  Regular,
  Singular,
  /// The factors do not invert the matrix. If their pivots were unstable, others may do better.
  Inaccurate,
};

/// Mostly this costs one solve; `scaling` affects only the cost. Factors that `areLastResort` are
/// allowed more steps of refinement.
Finding examine(Stream &stream, const Factors &factors, const HostPattern &pattern,
                const HostValues &values, const Scaling &scaling, bool areLastResort);

} // namespace sparse_mlir::kernels::cpu
