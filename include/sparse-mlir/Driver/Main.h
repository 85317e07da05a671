// The tools' main functions. Each takes the arguments after the program's name, and returns the
// exit status.
#pragma once

#include <string>
#include <vector>

namespace sparse_mlir::driver {

int runMain(const std::vector<std::string> &arguments);
int compileMain(const std::vector<std::string> &arguments);

} // namespace sparse_mlir::driver
