// Orderings that always eliminate the vertex with the fewest neighbours next.
#pragma once

#include "Graph.h"

namespace sparse_mlir::kernels::cpu {

/// Approximate minimum degree (AMD). Gives the vertex of each step.
HostVector<int32_t> orderByDegree(const Graph &graph);

constexpr int32_t kMostLeafVertices = 256;

/// Reorders a leaf of a dissection. Its neighbours outside count, as they are eliminated later.
void orderLeaf(const Graph &graph, std::span<int32_t> leaf);

} // namespace sparse_mlir::kernels::cpu
