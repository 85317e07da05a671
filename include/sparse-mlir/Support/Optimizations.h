#pragma once

#include <string_view>

namespace sparse_mlir {

/// Whether `SPARSE_DISABLE`, a list with commas, turns off the optimisation `name`. That must be
/// among `kOptimizations` in `Environment.cpp`.
bool isDisabled(std::string_view name);

} // namespace sparse_mlir
