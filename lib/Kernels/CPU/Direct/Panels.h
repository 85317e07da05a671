// Elimination with pivots on the diagonal, for which all structure is known beforehand.
#pragma once

#include "sparse-mlir/Kernels/Direct.h"

namespace sparse_mlir::kernels::cpu {

/// Consecutive rows of the upper factor that store the same columns, as a dense row-major block.
/// The transposed lower factor has the same panels.
struct Panel {
  int32_t firstRow;
  int32_t rows;
  /// Its first columns are its own rows.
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
  std::vector<int32_t> order;
  std::vector<Panel> list;
  std::vector<int32_t> panelOfRow;
  std::vector<int32_t> columns;
  /// Where each entry goes among the values of the upper factor, followed by those of the lower.
  std::vector<int64_t> slots;
  /// Of one factor.
  int64_t valueCount = 0;
};

/// Null if such pivots cannot give full accuracy, or if the matrix `mustBeDefinite` and is not.
std::unique_ptr<Factors> factorInPanels(const Panels &panels, const HostPattern &pattern,
                                        const HostValues &values, bool mustBeDefinite,
                                        HostAllocate allocate);

} // namespace sparse_mlir::kernels::cpu
