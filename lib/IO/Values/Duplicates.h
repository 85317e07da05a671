// Duplicates: entries that a file lists at one position twice, or on both sides of the diagonal.
#pragma once

#include "Rearrange.h"
#include "sparse-mlir/IO/Shard.h"

#include <functional>

namespace sparse_mlir::io {

struct EntrySource {
  /// Reads the entries in the file's order, as COO: all of them, or those of a shard.
  FunctionRef<HostValue(Shard *)> read;
  /// The line of an entry, by its number in the whole file. Null if the format has no lines.
  std::function<int64_t(int64_t)> lineOf = {};
  Symmetry symmetry = Symmetry::General;
};

/// Reads entries whose duplicates `runtime::upload` can safely add up, with their mirror images if
/// there is a symmetry. An entry that is listed together with its image counts once. Fails if those
/// two differ, or if duplicates add up to more than the element type holds.
HostValue readCheckedEntries(Context &host, const ValueType &type, Shard *shard,
                             const EntrySource &source);

/// Makes that check on entries from a binary file or a literal. It may overwrite their values.
HostValue checkDuplicates(Context &host, const ValueType &type, const HostValue &value);

} // namespace sparse_mlir::io
