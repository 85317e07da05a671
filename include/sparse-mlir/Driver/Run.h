#pragma once

#include <string>
#include <vector>

namespace sparse_mlir::driver {

/// All of `sparse-run`. Takes the arguments after the program's name and returns the exit status.
int runMain(const std::vector<std::string> &arguments);

} // namespace sparse_mlir::driver
