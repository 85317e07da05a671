// Hopper's copy engine, which moves tiles into shared memory without the threads.
#pragma once

#include <cuda.h>

#include <array>
#include <cstdint>

namespace sparse_mlir::kernels::cuda {

/// Describes `[batch, rows, columns]` elements of 16 bits, in rows of whole packs, for copies into
/// the slabs of a `SwizzledTile`. Beyond those sizes the engine reads zeros.
CUtensorMap describeForCopies(const void *data, std::array<int64_t, 3> shape, unsigned slabRows,
                              unsigned slabColumns);

} // namespace sparse_mlir::kernels::cuda
