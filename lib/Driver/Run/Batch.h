#pragma once

#include "Driver/Options.h"

#include <functional>

namespace sparse_mlir::driver {

/// Calls `run` for each line of the standard input, which is a JSON list of arguments.
void forEachRunOfBatch(const std::function<void(const Options &)> &run);

} // namespace sparse_mlir::driver
