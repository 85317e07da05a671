// Running a generated kernel on edges.
#pragma once

#include "sparse-mlir/Kernels/Core/Schedule.h"
#include "sparse-mlir/Kernels/Edges/Ports.h"
#include "sparse-mlir/Kernels/Reduction/Reduce.h"

#include <optional>

namespace sparse_mlir::kernels {

inline Reduction reductionOf(EdgeRole role) {
  if (role == EdgeRole::Max)
    return Reduction::Max;
  return role == EdgeRole::Min ? Reduction::Min : Reduction::Sum;
}

/// The edges are visited in some order, and a *position* counts in that order.
struct EdgePort {
  EdgeRole role;
  /// Where it lacks heads or features, an input is stretched and an output is summed.
  bool hasHeads = true;
  bool hasFeatures = true;
  /// If not, one row serves all edges.
  bool varies = true;
  /// An output whose rows are the segments of the schedule.
  bool isBySegment = false;
  /// An output that is combined is of `f32` or `f64`. It starts from `base`, which may be the same
  /// memory, or else from nothing. A segment with no edges then gives 0.
  Array array = {};
  const void *base = nullptr;
  /// The row for each position; null for 0, 1, 2, ...
  Array rows = {};
};

struct EdgeProblem {
  int64_t edges;
  int64_t heads;
  int64_t features;
  std::vector<EdgePort> ports;
  /// Over the positions, if an output is by segment.
  std::optional<ScheduleView> schedule = {};
};

struct EdgeKernels : KernelFamily {
  static constexpr const char *kName = "edges";

  /// Whether two index arrays hold the same numbers.
  virtual bool areEqual(Stream &stream, Array a, Array b, int64_t count) const = 0;
  /// The most edges, and the most rows of a table, that a kernel can count.
  virtual int64_t mostRows() const { return INT64_MAX; }
  /// For the schedule. It depends on sizes alone, so that the order of each sum does.
  virtual int64_t tileSize(const EdgeProblem &problem) const = 0;
  /// No size is 0.
  virtual void run(Stream &stream, const GeneratedKernel &kernel,
                   const EdgeProblem &problem) const = 0;
};

} // namespace sparse_mlir::kernels
