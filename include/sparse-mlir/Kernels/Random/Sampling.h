// Neighbour sampling: a random subset of some rows' entries, with the columns numbered anew.
#pragma once

#include "sparse-mlir/Kernels/Core/Indices.h"
#include "sparse-mlir/Kernels/Random/Random.h"
#include "sparse-mlir/Support/FunctionRef.h"

namespace sparse_mlir::kernels {

/// The most slots that a row gets in advance; see `SamplingProblem::isPadded`.
constexpr int64_t kMostPaddedSlots = 32;

struct SamplingProblem {
  /// Square. It has offsets, or else rows.
  PatternView graph;
  /// Unless `isPadded`, they are known to be distinct and in range.
  Array nodes;
  int64_t nodeCount;
  int64_t k;
  RandomSource random;
  /// Whether each row works in `k` slots, whatever its length. Otherwise the rows are packed, which
  /// takes two sorts and one more wait for the device.
  bool isPadded;
  /// It holds the graph's sizes, and twice the number of nodes and slots.
  DType indexType;
};

struct SampleSizes {
  int64_t entries;
  /// The columns reached that are not among the nodes.
  int64_t others;
  /// Less than `nodeCount` if a node repeats or is out of range.
  int64_t distinctNodes;
};

/// The arrays are of the problem's index type.
struct SampledBlock {
  Array offsets;
  Array columns;
  /// For each entry, the entry of the graph that it is.
  Array picks;
  int64_t *sources;
};

struct SamplingKernels : KernelFamily {
  static constexpr const char *kName = "sampling";

  /// Waits for the device to learn the sizes, and fills the block that `allocate` gives for them.
  /// That must fail if the nodes are bad.
  virtual void sample(Stream &stream, const SamplingProblem &problem,
                      FunctionRef<SampledBlock(const SampleSizes &)> allocate) const = 0;
};

} // namespace sparse_mlir::kernels
