#pragma once

#include "Graph.h"

namespace sparse_mlir::driver {

/// A graph of clusters of another's vertices.
struct Coarsening {
  Graph graph;
  /// The cluster of each of this rank's vertices in the other graph.
  RemoteElements parents;
};

/// Collective. Joins vertices that are well connected, into clusters so small that it takes at
/// least `fewest` for the whole load. With `joinsStrangers`, those left over are joined even if
/// they share no neighbour.
Coarsening coarsen(const Graph &graph, int64_t fewest, bool joinsStrangers);

} // namespace sparse_mlir::driver
