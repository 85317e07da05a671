#include "DenseParts.h"
#include "sparse-mlir/Runtime/Calls/Matmul.h"
#include "sparse-mlir/Runtime/Ops/Shape/Rearrange.h"

namespace sparse_mlir::runtime {

void execute(const SddmmCall &call) {
  Context &context = call.context();
  const Pattern &pattern = call.pattern();
  const Tensor &lhs = call.lhs(), &rhs = call.rhs();
  int headRank = call.resultType().shape.rank() - 1;
  DenseRows lhsParts(lhs.shape(), headRank);
  DenseRows rhsParts(rhs.shape(), headRank);
  Shape batch = checkSddmm(pattern.shape(), lhs.shape(), rhs.shape(), headRank);

  Shape resultShape = Shape{pattern.nnz()} + lhsParts.heads;
  if (pattern.nnz() == 0 || lhs.elements() == 0 || rhs.elements() == 0) {
    call.setResult(context.zeros(lhs.dtype(), resultShape));
    return;
  }
  Ref<Tensor> rows = broadcastTo(context, lhs, batch + lhs.shape().from(lhsParts.batch.rank()));
  int64_t copies = batch.elements() / batchOf(pattern.shape()).elements();
  kernels::SddmmProblem problem{{},
                                rows->data(),
                                gatheredOperand(context, pattern, rhs, rhsParts, batch),
                                {copies, lhsParts.heads.elements(), lhsParts.features},
                                {nullptr, lhs.dtype()}};
  call.setResult(sampleProduct(context, pattern, problem, resultShape, call.allowsTf32()));
}

} // namespace sparse_mlir::runtime
