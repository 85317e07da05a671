#pragma once

#include "sparse-mlir/Runtime/Core/Context.h"

namespace sparse_mlir::runtime {

/// Of the shape and some elements. It finds a candidate, and proves nothing. Waits for the device.
uint64_t fingerprintOf(Context &context, const Tensor &indices);

/// A key for the plan cache that stands for the contents of a tensor of `i32` or `i64`: a later
/// call gets the same object only if its tensor has the same shape and elements. Those are always
/// compared with a copy, so no change of the memory goes unseen. Waits for the device.
///
/// Null if the op `asker` keeps seeing new contents; see `Sightings`. The op must fail on an
/// element above `largest`, which lets the copy be narrower.
Ref<Structure> identifyContents(Context &context, const Tensor &indices, const void *asker,
                                int64_t largest = INT64_MAX);

} // namespace sparse_mlir::runtime
