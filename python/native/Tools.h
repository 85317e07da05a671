#pragma once

#include <string_view>
#include <vector>

namespace sparse_mlir::python {

struct Tool {
  std::string_view name;
  int (*main)(int count, char **arguments);
};

/// In a wheel the tools are part of the module, so that it has one copy of LLVM.
inline std::vector<Tool> &linkedTools() {
  static std::vector<Tool> tools;
  return tools;
}

} // namespace sparse_mlir::python
