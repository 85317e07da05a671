#include "Inference.h"

#include <cmath>

namespace sparse_mlir::compiler::sparse {
namespace {

/// All dimensions but the last `count`.
Shape batchOf(const Shape &shape, int count) {
  return shape.slice(0, std::max(shape.rank() - count, 0));
}

Shape lastOf(const Shape &shape, int count) { return shape.from(shape.rank() - count); }

/// `bias` must broadcast to `[..., sizes]`. Gives its batch.
Shape checkBias(const Shape &bias, const Shape &sizes, const char *what) {
  Shape own = lastOf(bias.padded(std::max(bias.rank(), sizes.rank())), sizes.rank());
  for (int axis = 0; axis < sizes.rank(); ++axis)
    if (own[axis] != 1 && !mayEqual({own[axis]}, {sizes[axis]}))
      fail("needs the shape of its ", what, " to end in ", sizes, ", but it is ", bias);
  return batchOf(bias, sizes.rank());
}

/// The batch of the biases together.
Shape checkBiases(AttentionOp op, const Shape &mask) {
  int announced = op.getKeyBias() + op.getBias();
  if (std::ssize(op.getBiases()) != announced)
    fail("has ", op.getBiases().size(), " operands after its mask, but the flags key_bias and ",
         "bias announce ", announced);
  Shape batch;
  if (op.getKeyBias()) {
    ValueType bias = describe(op.getBiases().front());
    if (bias.isSparse())
      fail("needs a dense key_bias, but has ", bias);
    batch = checkBias(bias.shape, {mask.back()}, "key_bias");
  }
  if (op.getBias()) {
    ValueType bias = describe(op.getBiases().back());
    if (bias.isSparse() && (bias.denseDims > 0 || bias.shape.rank() < mask.rank()))
      fail("needs a sparse bias to have every dimension of the mask ", mask,
           " and no dense ones, but has ", bias);
    batch = broadcastStatic(batch, checkBias(bias.shape, lastOf(mask, 2), "bias"));
  }
  return batch;
}

ValueType infer(AttentionOp op) {
  SmallVector<Value> tensors = {op.getQ(), op.getK(), op.getV()};
  llvm::append_range(tensors, op.getBiases());
  requireSameElements(tensors);
  DType dtype = describe(op.getQ()).dtype;
  requireDomain(dtype, Domain::Floats);
  if (op.getScale() && !std::isfinite(*op.getScale()))
    fail("needs a finite scale");
  Shape q = describe(op.getQ()).shape;
  Shape k = describe(op.getK()).shape;
  Shape v = describe(op.getV()).shape;
  Shape mask = describe(op.getMask()).shape.slice(0, describe(op.getMask()).sparseRank());
  if (std::min({q.rank(), k.rank(), v.rank(), mask.rank()}) < 2)
    fail("needs queries, keys, values and a mask of rank 2 or more, but has ", q, ", ", k, ", ", v,
         " and ", mask);
  int64_t queries = lastOf(q, 2)[0];
  int64_t keys = lastOf(k, 2)[0];
  requireShape(k, batchOf(k, 1) + Shape{q.back()}, "its keys");
  requireShape(v, batchOf(v, 2) + Shape{keys, v.back()}, "its values");
  requireShape(mask, batchOf(mask, 2) + Shape{queries, keys}, "its mask");

  Shape batch = checkBiases(op, mask);
  for (const Shape &shape : {q, k, v, mask})
    batch = broadcastStatic(batch, batchOf(shape, 2));
  if (!mayEqual(batchOf(mask, 2), lastOf(batch, mask.rank() - 2)))
    fail("would stretch the mask ", mask, " to the batch ", batch, ", but a sparse dimension is ",
         "never stretched implicitly; leave the batch out of the mask's type to share it");
  return tensorOf(dtype, batch + Shape{queries, v.back()});
}

} // namespace

SPARSE_ADD_FAMILY(SparseDialect, AttentionOps)

} // namespace sparse_mlir::compiler::sparse

#define GET_OP_CLASSES
#include "sparse-mlir/Dialect/Sparse/IR/Attention.cpp.inc"
