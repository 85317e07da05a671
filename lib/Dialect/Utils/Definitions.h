// What the generated definitions of an op family need.
#pragma once

#include "Dialect/Sparse/IR/Inference.h"
#include "sparse-mlir/Dialect/Sparse/IR/Dialect.h"

#include "mlir/IR/Builders.h"

namespace sparse_mlir::compiler {

/// Name the specialisations of `SparseDialect::addFamily`.
namespace family {
struct Elementwise;
struct Structure;
struct Math;
struct Control;
struct Plan;
struct Kernel;
struct Internal;
struct Attention;
struct Spgemm;
struct Solve;
struct Convolution;
struct Selection;
struct Shard;
} // namespace family

/// See the fields of `Sparse_Op` in `Base.td`.
struct Syntax {
  unsigned typedOperands;
  bool takesNumbers;
};

ParseResult parseSparseOp(OpAsmParser &parser, OperationState &state, Syntax syntax);
void printSparseOp(OpAsmPrinter &printer, Operation *op, unsigned typedOperands);

} // namespace sparse_mlir::compiler
