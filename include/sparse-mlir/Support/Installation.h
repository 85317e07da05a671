#pragma once

#include <filesystem>

namespace sparse_mlir {

/// The shared library that this code is linked into.
std::filesystem::path ownFile();

/// The folder with our `lib` folder in it: a build folder, an installed tree or the Python package.
std::filesystem::path installedFolder();

/// Where `libsparse-NAME.so` is, if this build has it.
std::filesystem::path pluginPath(std::string_view name);

/// Loads a plugin for good, and gives its C function `symbol`. Messages call it by its `title`.
/// With `sharesSymbols`, libraries that are loaded later see what it links to.
void *pluginEntry(const std::filesystem::path &path, std::string_view title, const char *symbol,
                  bool sharesSymbols = false);

} // namespace sparse_mlir
