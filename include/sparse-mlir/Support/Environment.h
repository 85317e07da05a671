#pragma once

#include <cstdlib>
#include <string_view>

namespace sparse_mlir {

/// Empty if the variable is not set.
inline std::string_view environment(const char *name) {
  const char *value = std::getenv(name);
  return value ? value : "";
}

inline bool isEnabled(const char *name) {
  std::string_view value = environment(name);
  return !value.empty() && value != "0";
}

} // namespace sparse_mlir
