// The structure of one step of coarsening. It is found on the host, as a greedy pass in the order
// of the unknowns gives more regular aggregates than a parallel one, and the same on every device.
#pragma once

#include "SystemMatrix.h"
#include "sparse-mlir/Kernels/Solve/Multigrid.h"

namespace sparse_mlir::runtime {

class Aggregation final : public Plan {
public:
  int64_t bytes() const override;
  int64_t count() const { return roots->elements(); }
  kernels::Links links() const;

  /// All that it depends on besides the pattern: the `kernels::Link` of each entry if it
  /// `followsValues`, or else the field of each row.
  Ref<Tensor> source;
  bool followsValues = false;
  /// For each row: its aggregate, and the row that it joined; both may be -1.
  Ref<Tensor> aggregates, parents;
  /// The first row of each aggregate.
  Ref<Tensor> roots;
  /// See `kernels::Prolongation`.
  Ref<Tensor> isSmoothed;
  /// `[rows, count]`.
  Ref<Pattern> prolongation;
};

/// The aggregation for `source`. The latest of each kind is cached for the pattern, and serves if
/// its source is equal, so the result never depends on what came before.
Ref<Aggregation> aggregate(Context &context, const SystemMatrix &matrix, Ref<Tensor> source,
                           bool followsValues);

} // namespace sparse_mlir::runtime
