#include "Inference.h"

namespace sparse_mlir::compiler::sparse {
namespace {

/// `gathered` is the op's result or its updates. Its rank says how an `[N, 1]` index counts.
Shape gatheredShape(Operation *op, const std::optional<ValueType> &gathered) {
  ValueType input = describe(op->getOperand(0));
  ValueType index = describe(op->getOperand(1));
  int axis = resolveAxis(axisOf(op, 0), input.shape.rank());
  if (gathered && dropsIndexColumn(input, index, *gathered))
    index.shape = {index.shape[0]};
  return input.shape.slice(0, axis) + index.shape + input.shape.from(axis + 1);
}

/// The dimensions of the index are of the kind of the one that they stand for in `table`.
int gatheredSparseRank(Operation *op, const ValueType &table, const Shape &gathered) {
  bool isSparseAxis = resolveAxis(axisOf(op, 0), table.shape.rank()) < table.sparseRank();
  return isSparseAxis ? gathered.rank() - table.denseDims : table.sparseRank();
}

ValueType infer(GatherOp op) {
  ValueType input = describe(op.getInput());
  Shape shape = gatheredShape(op, chosenResult(op));
  return {input.layout, input.dtype, shape, shape.rank() - gatheredSparseRank(op, input, shape)};
}

ValueType inferScatter(Operation *op) {
  ValueType input = describe(op->getOperand(0));
  ValueType updates = describe(op->getOperand(2));
  requireSameElements({op->getOperand(0), op->getOperand(2)});
  bool adds = isa<ScatterAddOp>(op);
  const char *what = adds ? "its updates" : "dout";
  Shape expected = gatheredShape(op, updates);
  requireShape(adds && !updates.isSparse() ? broadcastStatic(updates.shape, expected)
                                           : updates.shape,
               expected, what);
  // The gradient of a tensor may be declared to hold only what the index touches.
  bool isDeclaredSparse = chosenResult(op).value_or(input).isSparse();
  ValueType result = !adds && isDeclaredSparse ? storedAsChosen(op, input) : input;
  int axis = resolveAxis(axisOf(op, 0), input.shape.rank());
  if (result.isSparse() && !input.isSparse() && !updates.isSparse() &&
      (result.sparseRank() != 1 || axis != 0))
    fail("can give a sparse result for dense operands only on axis 0, and with dense_dims = ",
         input.shape.rank() - 1);
  if (result.isSparse())
    requireSparseRank(updates, gatheredSparseRank(op, result, updates.shape), what);
  else if (axis < updates.sparseRank() && input.shape.rank() - axis <= updates.denseDims)
    fail("needs the dimensions of its index to be all sparse or all dense in ", updates);
  return result;
}

} // namespace

SPARSE_ADD_FAMILY(SparseDialect, IndexingOps)

} // namespace sparse_mlir::compiler::sparse

#define GET_OP_CLASSES
#include "sparse-mlir/Dialect/Sparse/IR/Indexing.cpp.inc"
