#include "Inference.h"

namespace sparse_mlir::compiler::sparse {
namespace {

ValueType infer(SolveOp op) {
  ValueType a = describe(op.getA());
  ValueType b = describe(op.getB());
  requireSameElements(op->getOperands());
  requireDomain(a.dtype, Domain::Inexact);
  int rank = a.shape.rank();
  if (rank < 2 || a.denseDims > 0)
    fail("needs a sparse matrix or a batch of them, without dense dimensions, but has ", a);
  if (!mayEqual({a.shape[rank - 2]}, {a.shape[rank - 1]}))
    fail("needs a square matrix, but has the shape ", a.shape);
  if (b.shape.rank() != rank - 1 && b.shape.rank() != rank)
    fail("needs a right side of rank ", rank - 1, " or ", rank, " for ", a, ", but has ", b);
  requireShape(b.shape, a.shape.slice(0, rank - 1) + b.shape.from(rank - 1), "the right side");
  if (std::optional<double> tolerance = op.getTolerance();
      tolerance && !(*tolerance > 0 && *tolerance < 1))
    fail("needs a tolerance, which is a relative residual, above 0 and below 1");
  if (op.getMaxIterations().value_or(1) < 1)
    fail("needs max_iterations of 1 or more, but has ", *op.getMaxIterations());
  return b;
}

} // namespace

SPARSE_ADD_FAMILY(SparseDialect, SolveOps)

} // namespace sparse_mlir::compiler::sparse

#define GET_OP_CLASSES
#include "sparse-mlir/Dialect/Sparse/IR/Solve.cpp.inc"
