#pragma once

#include "sparse-mlir/Support/Environment.h"
#include "sparse-mlir/Support/Error.h"

namespace sparse_mlir {

/// Whether `SPARSE_DISABLE`, a list with commas, turns off the optimisation `name`.
inline bool isDisabled(std::string_view name) {
  return concat(",", environment("SPARSE_DISABLE"), ",").find(concat(",", name, ",")) !=
         std::string::npos;
}

} // namespace sparse_mlir
