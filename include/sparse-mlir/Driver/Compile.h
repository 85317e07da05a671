#pragma once

#include <string>
#include <vector>

namespace sparse_mlir::driver {

/// All of `sparse-compile`. Gives the exit status.
int compileMain(const std::vector<std::string> &arguments);

} // namespace sparse_mlir::driver
