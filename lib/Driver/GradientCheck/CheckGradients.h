#pragma once

#include "sparse-mlir/Execution/Executable.h"

namespace sparse_mlir::driver {

/// Compares the vector-Jacobian product at `arguments` with central differences. Fails with the
/// argument and the element that disagree; otherwise returns a line that says what was checked.
std::string checkGradients(Executable &executable, runtime::Context &context,
                           runtime::Context &host, const Executable::Values &arguments);

} // namespace sparse_mlir::driver
