#pragma once

#include "Lanczos.h"

namespace sparse_mlir::runtime {

/// What `eigsh` leaves for its derivatives.
class Spectrum final : public Plan {
public:
  /// It is never in the plan cache, so that need not count it.
  int64_t bytes() const override { return 0; }
  /// Fails if the last eigenvalue that was asked for repeats beyond it.
  void requireWholeClusters() const;
  /// Which of `pairs` a column of the results is.
  int64_t pairOf(int64_t column) const {
    return pencil->matrixUnit < 0 ? count() - 1 - column : column;
  }
  int64_t count() const { return std::ssize(values); }

  /// As they were delivered, in 64 bits. Those of a cluster are exactly equal.
  std::vector<double> values;
  /// The machine epsilon of the user's type.
  double precision = 0;
  /// Whether `k` cuts a cluster, and where that begins among `pairs`.
  bool isCut = false;
  int64_t lastCluster = 0;
  /// Absent for a `k` of 0.
  std::optional<Pencil> pencil;
  RitzPairs pairs;
};

} // namespace sparse_mlir::runtime
