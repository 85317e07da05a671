#pragma once

#include <filesystem>

namespace sparse_mlir {

/// The shared library that this code is linked into.
std::filesystem::path ownFile();

/// The folder with our `lib` folder in it: a build folder, an installed tree or the Python package.
std::filesystem::path installedFolder();

} // namespace sparse_mlir
