// Sparse values as rows of indices and values.
#pragma once

#include "Format.h"
#include "IO/Sniffer/Sniffer.h"

namespace sparse_mlir::io {

/// Reads indices that count from `base`, unless the options say otherwise. Sizes come from the
/// table, else from the type, else from the highest indices.
HostValue readEntries(const Reading &reading, SniffedTable table, const RowForm &form,
                      int64_t base);

/// Writes a row for each entry, after a size comment if the indices do not show the size.
void writeEntries(const Writing &writing, const HostValue &value, int64_t base, char delimiter);

} // namespace sparse_mlir::io
