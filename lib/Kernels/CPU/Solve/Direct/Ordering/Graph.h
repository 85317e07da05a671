#pragma once

#include "sparse-mlir/Kernels/Solve/Direct.h"

#include <algorithm>
#include <span>

namespace sparse_mlir::kernels::cpu {

using Vertices = std::span<const int32_t>;

/// Undirected, without loops or repeated edges. Each edge is listed at both ends.
struct Graph {
  explicit Graph(HostMemory *memory) : offsets(memory), neighbours(memory), weights(memory) {}

  int32_t size() const { return static_cast<int32_t>(offsets.size() - 1); }
  int32_t degreeOf(int32_t vertex) const { return offsets[vertex + 1] - offsets[vertex]; }
  Vertices operator[](int32_t vertex) const {
    return {neighbours.data() + offsets[vertex], neighbours.data() + offsets[vertex + 1]};
  }
  HostMemory *memory() const { return offsets.get_allocator().resource(); }

  HostVector<int32_t> offsets, neighbours;
  /// How many unknowns each vertex stands for.
  HostVector<int32_t> weights;
};

/// The graph of `B + B^T`, where row `i` of `B` is row `rows[i]` of the pattern.
Graph graphOf(const HostPattern &pattern, Vertices rows);

/// The subgraph on `kept`. `numbers` has the place in `kept` of each of them, and a negative
/// number for their other neighbours.
Graph subgraphOf(const Graph &graph, Vertices kept, const int32_t *numbers, HostMemory *memory);

/// The place of each number in a permutation.
HostVector<int32_t> inverseOf(const HostVector<int32_t> &permutation);
HostVector<int32_t> identityOf(int32_t size, HostMemory *memory);

} // namespace sparse_mlir::kernels::cpu
