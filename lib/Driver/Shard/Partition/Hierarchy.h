#pragma once

#include "Coarsening.h"
#include "Parts.h"

#include <deque>

namespace sparse_mlir::driver {

/// A graph and ever coarser ones, each divided over the ranks. All functions are collective.
class Hierarchy {
public:
  explicit Hierarchy(const Graph &finest) : finest_(finest) {}

  /// Coarsens until the graph is small enough for one rank, partitions that, and refines the parts
  /// on each level on the way back.
  Parts partition();
  /// A position for each of this rank's vertices, such that every cluster's are consecutive. In
  /// that order a product finds most of the rows that it reads in the caches, whatever their sizes.
  IndexList order();

private:
  const Graph &level(size_t depth) const {
    return depth == 0 ? finest_ : coarser_[depth - 1].graph;
  }
  const Graph &coarsest() const { return level(coarser_.size()); }
  void coarsenTo(int64_t vertices, double largestShare);

  const Graph &finest_;
  std::deque<Coarsening> coarser_;
};

} // namespace sparse_mlir::driver
