#include "Products.h"

#include "sparse-mlir/Runtime/Ops/Shape/Rearrange.h"

namespace sparse_mlir::runtime {

Shape batchOf(const Pattern &pattern) { return pattern.shape().slice(0, pattern.rank() - 2); }

kernels::GatheredOperand gatheredOperand(Context &context, const Pattern &pattern,
                                         const Tensor &dense, const DenseRows &parts,
                                         const Shape &batch) {
  int copyRank = batch.rank() - batchOf(pattern).rank();
  Shape members = parts.batch.padded(batch.rank()).from(copyRank);
  bool isShared = members.elements() == 1;
  if (!isShared)
    members = batchOf(pattern);
  Ref<Tensor> stretched = broadcastTo(
      context, dense, batch.slice(0, copyRank) + members + dense.shape().from(parts.batch.rank()));
  context.keep(stretched);
  return {stretched->data(), members.elements() * parts.rows, pattern.shape()[pattern.rank() - 2],
          isShared ? 0 : parts.rows};
}

kernels::Epilogue epilogueOf(const Call &call, int biasIndex, const Shape &resultShape) {
  if (biasIndex >= call.operandCount())
    return {nullptr, call.flag("relu")};
  const Tensor &bias = call.tensor(biasIndex);
  if (bias.elements() != 1 && bias.elements() != resultShape.back())
    fail("the shapes ", resultShape, " and ", bias.shape(), " of the product and its bias do not ",
         "broadcast");
  Ref<Tensor> stretched = broadcastTo(call.context(), bias, {resultShape.back()});
  call.context().keep(stretched);
  return {stretched->data(), call.flag("relu")};
}

} // namespace sparse_mlir::runtime
