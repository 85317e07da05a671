#pragma once

#include "sparse-mlir/Kernels/Core/Indices.h"

namespace sparse_mlir::kernels::cpu {

/// `SortKernels::findMirrors`.
bool findMirrorsByCounting(Stream &stream, const PatternView &pattern, Array mirrors);

} // namespace sparse_mlir::kernels::cpu
