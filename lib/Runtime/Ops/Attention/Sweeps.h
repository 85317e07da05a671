#pragma once

#include "Runtime/Plans/Tiling.h"

namespace sparse_mlir::runtime {

/// Runs the sweeps of one attention, all on dense tiles or all by rows. It lasts for one op.
class Sweeps {
public:
  /// As in `kernels::AttentionSweep`.
  struct Gradients {
    void *factor, *bias, *value;
  };

  /// The mask has entries.
  Sweeps(Context &context, Pattern &mask, const kernels::AttentionProblem &problem,
         bool allowsTf32);

  /// Builds the largest plan that the sweep by keys will need.
  void prepareTranspose() const;
  void run(kernels::SweepKind kind, Gradients gradients = {}) const;

  kernels::AttentionProblem problem;

private:
  /// False if a capture lacks the tiles.
  bool runOnTiles(kernels::SweepKind kind, Gradients gradients) const;
  void runByRows(kernels::SweepKind kind, Gradients gradients) const;
  /// The mask, or for the sweep by keys its transpose and the mask's number of each entry.
  std::pair<const Pattern &, kernels::Array> oriented(kernels::SweepKind kind) const;

  Context &context_;
  Pattern &mask_;
  bool allowsTf32_;
  kernels::TileRules rules_;
  /// Of the mask itself, or null.
  const Tiling *tiling_ = nullptr;
  /// Whether those tiles come from ranges, so that the mask is never listed.
  bool isUnlisted_ = false;
};

} // namespace sparse_mlir::runtime
