#pragma once

#include "Graph.h"

namespace sparse_mlir::kernels::cpu {

/// A vertex with more neighbours than this, such as a constraint on a mean, is eliminated last.
int32_t largestSparseDegree(const Graph &graph);

/// Nested dissection: a separator comes after the two parts that it separates, which are ordered in
/// the same way. Gives the vertex of each step.
HostVector<int32_t> orderByDissection(Stream &stream, const Graph &graph);

} // namespace sparse_mlir::kernels::cpu
