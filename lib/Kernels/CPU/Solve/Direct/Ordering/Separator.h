#pragma once

#include "Graph.h"

namespace sparse_mlir::kernels::cpu {

/// The side of a vertex that is on neither side 0 nor side 1.
constexpr uint8_t kInSeparator = 2;

/// The side of each vertex, such that no edge joins the sides, they weigh about the same, and
/// little is left between them. It depends on the graph alone.
HostVector<uint8_t> findSeparator(const Graph &graph, HostMemory *memory);

} // namespace sparse_mlir::kernels::cpu
