#include "Products.h"

#include "sparse-mlir/Runtime/Ops/Shape/Rearrange.h"

namespace sparse_mlir::runtime {

kernels::GatheredOperand gatheredOperand(Context &context, const Pattern &pattern,
                                         const Tensor &dense, const DenseRows &parts,
                                         const Shape &batch) {
  int copyRank = batch.rank() - batchOf(pattern.shape()).rank();
  Shape members = parts.batch.padded(batch.rank()).from(copyRank);
  bool isShared = members.elements() == 1;
  if (!isShared)
    members = batchOf(pattern.shape());
  Ref<Tensor> stretched = broadcastTo(
      context, dense, batch.slice(0, copyRank) + members + dense.shape().from(parts.batch.rank()));
  return {context.keep(stretched).data(), members.elements() * parts.rows,
          pattern.shape()[pattern.rank() - 2], isShared ? 0 : parts.rows};
}

kernels::Epilogue epilogueOf(Context &context, const Tensor *bias, bool relu,
                             const Shape &resultShape) {
  if (!bias)
    return {nullptr, relu};
  if (bias->elements() != 1 && bias->elements() != resultShape.back())
    fail("the shapes ", resultShape, " and ", bias->shape(), " of the product and its bias do not ",
         "broadcast");
  return {context.keep(broadcastTo(context, *bias, {resultShape.back()})).data(), relu};
}

} // namespace sparse_mlir::runtime
