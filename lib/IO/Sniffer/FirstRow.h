// A first row of numbers that may not be data.
#pragma once

#include "Sniffer.h"

namespace sparse_mlir::io {

/// Fails if it may be pandas' header `0,1,2`, or a line of sizes above an edge list. A file that we
/// could have written ourselves always passes.
void checkFirstRow(const SniffedTable &table, const RowReader &rows, const RowForm &form);

} // namespace sparse_mlir::io
