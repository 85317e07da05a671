// Hopper's copy engine, which moves tiles into shared memory without the threads.
#pragma once

#include <cuda.h>

#include <cstdint>

namespace sparse_mlir::kernels::cuda {

/// The side of the squares that the engine copies. One fills a slab of a `SwizzledTile`.
constexpr int kCopiedSide = 64;

/// Describes `[batch, rows, columns]` elements of 16 bits, in rows of whole packs. Beyond them the
/// engine reads zeros.
CUtensorMap describeForCopies(const void *data, int64_t batch, int64_t rows, int64_t columns);

} // namespace sparse_mlir::kernels::cuda
