#pragma once

#include "sparse-mlir/Dialect/Sparse/IR/Dialect.h"

#define GET_OP_CLASSES
#include "sparse-mlir/Dialect/ControlOps.h.inc"
