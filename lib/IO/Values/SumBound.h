#pragma once

#include "sparse-mlir/IO/Shard.h"
#include "sparse-mlir/Runtime/Core/HostValue.h"

namespace sparse_mlir::io {

/// The multiplier of Fibonacci hashing, which mixes every bit of a number into the high bits.
constexpr uint64_t kGoldenRatio = 0x9E3779B97F4A7C15;

/// False only if the duplicates at each position of a sparse value, over all ranks' shards, add up
/// within the element type. This bound takes far less time than finding the duplicates.
bool mayOverflow(const runtime::HostValue &value, const Shard *shard);

} // namespace sparse_mlir::io
