// What the generated definitions of the ops of `sparse` and of `plan` call.
#pragma once

#include "sparse-mlir/Dialect/Sparse/IR/Axes.h"
#include "sparse-mlir/Support/Error.h"

#include "mlir/IR/Builders.h"

namespace sparse_mlir::compiler {

/// See the fields of `GraphOp` in `Base.td`.
struct Syntax {
  unsigned typedOperands;
  bool takesNumbers;
};

ParseResult parseGraphOp(OpAsmParser &parser, OperationState &state, Syntax syntax);
void printGraphOp(OpAsmPrinter &printer, Operation *op, unsigned typedOperands);

/// Such an attribute is not ours to check or to read, and stays as it is.
bool isOfOtherDialect(StringRef attribute);

/// Reports it as an error of `op` if `check` `fail`s, with words that follow "'NAME' op ".
LogicalResult runCheck(Operation *op, function_ref<void()> check);

void requireDomain(DType dtype, Domain domain);
void requireSameElements(ValueRange values);
/// The element type that an elementwise op gives for operands of `dtype`.
DType yielded(DType dtype, Yields yields);

/// Registers the ops of a family, in the file that defines them.
#define SPARSE_ADD_FAMILY(Dialect, Ops)                                                            \
  template <>                                                                                      \
  void Dialect::addFamily(Ops ops) {                                                               \
    addAll(ops);                                                                                   \
  }

} // namespace sparse_mlir::compiler
