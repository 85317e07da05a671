#pragma once

#include "Graph.h"

namespace sparse_mlir::kernels::cpu {

/// What an order of elimination leads to. Its arrays are indexed by the step.
struct EliminationTree {
  /// Takes the vertex of each step. It rearranges them so that each subtree is together, which
  /// changes no fill.
  EliminationTree(const Graph &graph, const HostVector<int32_t> &given);

  HostVector<int32_t> order;
  /// The first later step that a step changes. A root has the number of steps.
  HostVector<int32_t> parents;
  /// The entries in each column of the lower factor, with the diagonal.
  HostVector<int32_t> counts;
  /// The sum of the counts' squares, which is about the operations of Cholesky's method.
  double work = 0;
};

/// The tree of a fill-reducing order: by minimum degree or by nested dissection.
EliminationTree chooseOrder(Stream &stream, const Graph &graph);

/// The place of each node when every subtree is kept together, with its root last. Parents must
/// come after their children.
HostVector<int32_t> postorder(const HostVector<int32_t> &parents);

} // namespace sparse_mlir::kernels::cpu
