#pragma once

#include "Relations.h"

namespace sparse_mlir::driver {

/// Collective. Partitions the rows of the split values that have one of these `sizes`, which the
/// `relations` tie together, and sets their numberings. Unless `isForced`, only where that pays.
void partitionNodes(runtime::Context &host, const std::set<int64_t> &sizes,
                    std::span<const Relation> relations, bool isForced);

} // namespace sparse_mlir::driver
