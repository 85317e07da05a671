#pragma once

#include "Pencil.h"
#include "sparse-mlir/Runtime/Core/Run.h"

namespace sparse_mlir::runtime {

/// The smallest eigenpairs of a pencil, ascending, with vectors of unit mass norm.
struct RitzPairs {
  std::vector<double> values;
  Block vectors;
};

/// The first `count` pairs have the relative residual `tolerance`. Unless that is all there are,
/// one more is accurate enough to tell it from them. Further rough ones may follow. It may move the
/// pencil's shift.
RitzPairs findSmallest(const Run &run, Context &context, Pencil &pencil, int64_t count,
                       double tolerance);

} // namespace sparse_mlir::runtime
