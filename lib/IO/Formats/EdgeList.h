// Sparse values as rows of indices and values.
#pragma once

#include "Format.h"
#include "IO/Sniffer/Sniffer.h"

namespace sparse_mlir::io {

/// Reads indices from `base`, unless the options say otherwise. Sizes come from the sheet, else
/// from the type, else from the highest indices.
HostValue readEntries(const Reading &reading, SniffedTable table, const RowForm &form, int64_t base);

/// Writes a sparse value as such rows, after its size if they do not show that.
void writeEntries(const Writing &writing, const HostValue &value, int64_t base, char delimiter);

} // namespace sparse_mlir::io
