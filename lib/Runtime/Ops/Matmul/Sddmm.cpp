#include "sparse-mlir/Kernels/Matmul/Sddmm.h"

#include "Products.h"
#include "sparse-mlir/Runtime/Ops/Shape/Rearrange.h"
#include "sparse-mlir/Runtime/Plans/Pieces.h"
#include "sparse-mlir/Runtime/Plans/Schedule.h"

namespace sparse_mlir::runtime {

SPARSE_RUNTIME_OP(sddmm) {
  Context &context = call.context();
  const Pattern &pattern = call.pattern(0);
  const Tensor &lhs = call.tensor(1);
  const Tensor &rhs = call.tensor(2);
  int headRank = call.resultType(0).shape.rank() - 1;
  DenseRows lhsParts(lhs.shape(), headRank);
  DenseRows rhsParts(rhs.shape(), headRank);
  Shape batch = checkSddmm(pattern.shape(), lhs.shape(), rhs.shape(), headRank);

  Shape resultShape = Shape{pattern.nnz()} + lhsParts.heads;
  if (pattern.nnz() == 0 || lhs.elements() == 0 || rhs.elements() == 0) {
    call.setResult(0, context.zeros(lhs.dtype(), resultShape));
    return;
  }
  Ref<Tensor> result = context.allocate(lhs.dtype(), resultShape);
  Ref<Tensor> rows = broadcastTo(context, lhs, batch + lhs.shape().from(lhsParts.batch.rank()));
  int64_t copies = batch.elements() / batchOf(pattern).elements();
  kernels::SddmmProblem problem{{pattern.rowCount(),
                                 pattern.columnCount(),
                                 pattern.nnz(),
                                 {},
                                 {},
                                 pattern.columns()->array()},
                                rows->data(),
                                gatheredOperand(context, pattern, rhs, rhsParts, batch),
                                {copies, lhsParts.heads.elements(), lhsParts.features},
                                result->array()};
  const auto &family = call.kernels<kernels::SddmmKernels>();
  if (family.needsPieces(problem)) {
    auto schedule = scheduleOf(context, pattern, kernels::tileSizeForPieces(pattern.nnz()));
    problem.pieces = piecesOf(context, pattern, schedule);
    problem.cuts = schedule.cuts;
  } else {
    problem.pattern = pattern.withRows(context);
  }
  family.multiply(call.stream(), problem);
  call.setResult(0, result);
}

} // namespace sparse_mlir::runtime
