#pragma once

#include <cstdlib>
#include <string_view>

namespace sparse_mlir {

/// Empty if the variable is not set.
inline std::string_view environment(const char *name) {
  const char *value = std::getenv(name);
  return value ? value : "";
}

inline bool isEnabled(const char *name) { return environment(name) == "1"; }

/// Fails if one of the product's variables has a value that means nothing, or a misspelt name. All
/// are checked at once, also those that this run would not read.
void checkEnvironment();

} // namespace sparse_mlir
