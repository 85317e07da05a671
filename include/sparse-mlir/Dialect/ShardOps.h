#pragma once

#include "sparse-mlir/Dialect/Dialect.h"

namespace sparse_mlir::compiler::family {
struct Shard;
} // namespace sparse_mlir::compiler::family

#define GET_OP_CLASSES
#include "sparse-mlir/Dialect/ShardOps.h.inc"
