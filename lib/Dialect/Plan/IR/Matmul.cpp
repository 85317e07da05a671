#include "Form.h"

namespace sparse_mlir::compiler::plan {
namespace {

/// A factor of `gemm` as it is multiplied.
Extents asMultiplied(Extents matrices, bool isTransposed) {
  if (isTransposed)
    std::swap(matrices[matrices.size() - 2], matrices.back());
  return matrices;
}

SizeCondition conditionOf(GemmOp op, SizeSource &s) {
  return {"gemm",
          {asMultiplied(s.of(op.getLhs()), op.getTransposeLhs()),
           asMultiplied(s.of(op.getRhs()), op.getTransposeRhs())}};
}

Extents infer(GemmOp op, SizeSource &s) {
  SizeCondition factors = conditionOf(op, s);
  const Extents &lhs = factors.shapes[0];
  const Extents &rhs = factors.shapes[1];
  return join(slice(lhs, 0, lhs.size() - 2), slice(rhs, 0, rhs.size() - 2)) + lhs[lhs.size() - 2] +
         rhs.back();
}

Extents infer(GemmWithOp op, SizeSource &s) {
  return join(Extents{s.of(op.getLhs())[0], s.of(op.getRhs())[op.getTransposeRhs() ? 0 : 1]},
              s.of(op.getOther()));
}

SizeCondition conditionOf(SpmmOp op, SizeSource &s) {
  return {"spmm",
          {s.filled(op.getPattern(), op.getValues()), s.of(op.getDense())},
          rankOf(op.getValues()) - 1};
}

Extents infer(SpmmOp op, SizeSource &s) {
  Extents pattern = s.of(op.getPattern());
  Extents dense = s.of(op.getDense());
  size_t denseBatch = dense.size() - rankOf(op.getValues()) - 1;
  return join(slice(pattern, 0, pattern.size() - 2), slice(dense, 0, denseBatch)) +
         pattern[pattern.size() - 2] + slice(dense, denseBatch + 1);
}

SizeCondition conditionOf(SddmmOp op, SizeSource &s) {
  return {"sddmm",
          {s.of(op.getPattern()), s.of(op.getLhs()), s.of(op.getRhs())},
          rankOf(op.getResult()) - 1};
}

Extents infer(SddmmOp op, SizeSource &s) {
  Extents lhs = s.of(op.getLhs());
  return Extents{s.entriesOf(op.getPattern())} +
         slice(lhs, lhs.size() - rankOf(op.getResult()), lhs.size() - 1);
}

} // namespace

SPARSE_ADD_FAMILY(PlanDialect, MatmulOps)

} // namespace sparse_mlir::compiler::plan

#define GET_OP_CLASSES
#include "sparse-mlir/Dialect/Plan/IR/Matmul.cpp.inc"
