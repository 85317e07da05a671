// What a job needs of METIS. The plugin `libsparse-metis.so` has it, as its C function
// `sparse_metis`, so that a process that partitions nothing runs without the library.
#pragma once

#include <cstdint>
#include <span>

namespace sparse_mlir::runtime {

/// An undirected graph in CSR, without loops. No sum of weights exceeds 31 bits.
struct MetisProblem {
  static constexpr int kConstraints = 2;

  std::span<const int32_t> offsets, neighbours, edgeWeights;
  /// `kConstraints` for each vertex. Each kind is balanced on its own.
  std::span<const int32_t> vertexWeights;
  /// At least 2.
  int32_t partCount;
  /// The result: the part of each vertex.
  std::span<int32_t> parts;
};

/// Returns false if METIS fails.
using MetisFunction = bool (*)(const MetisProblem *);

} // namespace sparse_mlir::runtime
