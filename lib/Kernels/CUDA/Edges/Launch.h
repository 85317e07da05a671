#pragma once

#include "sparse-mlir/Kernels/Edges/EdgeMap.h"

namespace sparse_mlir::kernels::cuda {

/// `EdgeKernels::tileSize` and `run`.
int64_t edgeTileSize(const EdgeProblem &problem);
void launchOnEdges(Stream &stream, const GeneratedKernel &kernel, const EdgeProblem &problem);

} // namespace sparse_mlir::kernels::cuda
