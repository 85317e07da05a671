// Which rank gets which vertices. All functions are collective.
#pragma once

#include "Graph.h"

namespace sparse_mlir::driver {

/// The part of each of this rank's vertices. There are as many parts as ranks.
using Parts = HostList<int32_t>;

/// Whether rank 0 has the plugin.
bool hasMetis();
/// Coarsens until the graph is small enough for one rank, partitions that, and refines the parts on
/// each level on the way back.
Parts partitionByLevels(const Graph &graph);
/// Gathers a graph of few vertices on rank 0, for METIS. Of very many edges it takes a sample.
Parts partitionByMetis(const Graph &graph);
/// Moves vertices to the parts that they are tied to most, as far as those have room.
void refine(const Graph &graph, Parts &parts);
/// A position in its part for each of this rank's vertices, such that neighbours are close.
IndexList orderWithinParts(const Graph &graph, const Parts &parts);

} // namespace sparse_mlir::driver
