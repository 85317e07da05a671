// Elimination with pivots on the diagonal, for which all structure is known beforehand.
#pragma once

#include "sparse-mlir/Kernels/Solve/Direct.h"

namespace sparse_mlir::kernels::cpu {

/// A supernode: consecutive rows of the upper factor with the same columns, stored as a dense
/// row-major block. The transposed lower factor has the same panels.
struct Panel {
  int32_t firstRow;
  int32_t rows;
  /// Its number of columns, of which the first `rows` are its diagonal block.
  int32_t length;
  /// Where it starts in `Panels::columns`, and among a factor's values.
  int64_t firstColumn;
  int64_t firstValue;
};

/// Rows and columns are numbered in the order of elimination.
struct Panels {
  static constexpr int32_t kMostRows = 96;

  /// Fails if the values of one real factor would take more than `mostBytes`.
  Panels(const HostPattern &pattern, int64_t mostBytes);

  const int32_t *columnsOf(const Panel &panel) const { return &columns[panel.firstColumn]; }
  int64_t bytes() const;

  /// The unknown that each pivot eliminates.
  HostVector<int32_t> order;
  HostVector<Panel> list;
  HostVector<int32_t> panelOfRow;
  HostVector<int32_t> columns;
  /// Where each entry goes among the values of the upper factor, followed by those of the lower.
  HostVector<int64_t> slots;
  /// The number of values in one factor.
  int64_t valueCount = 0;
};

struct DiagonalFactors {
  /// Null if a pivot is 0, or if the matrix must be positive definite and one is not positive.
  std::unique_ptr<Factors> factors;
  /// Whether the matrix is Hermitian and all pivots are positive, which makes them stable.
  bool areDefinite = false;
};

DiagonalFactors factorInPanels(const Panels &panels, const HostPattern &pattern,
                               const HostValues &values, bool mustBeDefinite);

} // namespace sparse_mlir::kernels::cpu
