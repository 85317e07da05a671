// Entries that a file lists more than once: at one place, or on both sides of the diagonal.
#pragma once

#include "IO/Formats/Format.h"

namespace sparse_mlir::io {

struct EntrySource {
  /// The entries in the file's order: all of them, or for a shard those of its part, as COO.
  FunctionRef<HostValue(Shard *)> read;
  /// The line of an entry, by its number in the whole file. Null if the format has no lines.
  std::function<int64_t(int64_t)> lineOf = {};
  Symmetry symmetry = Symmetry::General;
};

/// Reads entries that `runtime::upload` can add up without harm, with their mirror images if there
/// is a symmetry. An entry that is listed together with its image counts once. Fails if those two
/// differ, or if repeats add up to more than the element type holds.
HostValue readCheckedEntries(Context &host, const ValueType &type, Shard *shard, const EntrySource &source);

/// The same for all the entries of a file without lines. It may overwrite their values.
HostValue checkDuplicates(Context &host, const ValueType &type, const HostValue &value);

} // namespace sparse_mlir::io
