#pragma once

#include "sparse-mlir/IO/Shard.h"
#include "sparse-mlir/Runtime/Core/HostValue.h"

namespace sparse_mlir::io {

/// A product with it has every bit of a number mixed into its high bits.
constexpr uint64_t kGoldenRatio = 0x9E3779B97F4A7C15;

/// False only if the entries at each place of a sparse value, in all parts of a shard, add up
/// within the element type. This takes far less time than finding the repeats.
bool mayOverflow(const runtime::HostValue &value, const Shard *shard);

} // namespace sparse_mlir::io
