#include "sparse-mlir/Dialect/AttentionOps.h"

#include "Dialect/Utils/Definitions.h"

#include <cmath>

namespace sparse_mlir::compiler {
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

void check(AttentionOp op) {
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
  requireResult(op, dtype, batch + Shape{queries, v.back()});
}

bool is(Value value, DType dtype, int rank) {
  return describe(value).dtype == dtype && rankOf(value) == rank;
}

/// Of the operands that both ops share, which `further` more follow.
template <class Op>
bool hasOperandsOfAttend(Op op, int further) {
  if (std::ssize(op.getTensors()) !=
      3 + op.getKeyBias() + op.getBias() + 2 * op.getDropout() + further)
    return false;
  AttendOperands in = AttendOperands::of(op);
  DType dtype = describe(in.query).dtype;
  int rank = rankOf(in.query);
  int sparseRank = rankOf(in.pattern);
  return isFloat(dtype) && sparseRank >= 2 && op.getHeadDims() >= 0 &&
         op.getHeadDims() <= rank - sparseRank && is(in.key, dtype, rank) &&
         is(in.value, dtype, rank) && (!in.keyBias || is(in.keyBias, dtype, rank - 1)) &&
         (!in.bias || is(in.bias, dtype, rank - sparseRank + 1)) &&
         (!in.seed || ((isCount(in.seed.getType()) || isSizes(in.seed.getType())) &&
                       is(in.isDropping, DType::I1, 0))) &&
         op.getRate() >= 0 && op.getRate() <= 1;
}

bool areResultsOfAttend(Value query, Value result, Value normalizers) {
  DType dtype = describe(query).dtype;
  return is(result, dtype, rankOf(query)) && is(normalizers, accumulatorOf(dtype), rankOf(query));
}

bool isWellFormed(AttendOp op) {
  return hasOperandsOfAttend(op, 0) &&
         areResultsOfAttend(op.getTensors()[0], op.getResult(), op.getNormalizers());
}

bool isWellFormed(AttendGradOp op) {
  if (!hasOperandsOfAttend(op, 3))
    return false;
  ValueRange saved = op.getTensors().take_back(3);
  return areResultsOfAttend(op.getTensors()[0], saved[0], saved[1]) &&
         areResultsOfAttend(op.getTensors()[0], saved[2], saved[1]) &&
         llvm::equal(op.getGradients(), AttendOperands::of(op).inputs(),
                     [](Value a, Value b) { return is(a, describe(b).dtype, rankOf(b)); });
}

SmallVector<Value> present(ArrayRef<Value> values) {
  return llvm::filter_to_vector(values, [](Value value) { return value != nullptr; });
}

} // namespace

AttendOperands AttendOperands::of(Operation *op) {
  unsigned next = 0;
  auto take = [&](bool isThere = true) { return isThere ? op->getOperand(next++) : Value(); };
  return {take(),
          take(),
          take(),
          take(),
          take(op->hasAttr("key_bias")),
          take(op->hasAttr("bias")),
          take(op->hasAttr("dropout")),
          take(op->hasAttr("dropout"))};
}

SmallVector<Value> AttendOperands::inputs() const {
  return present({query, key, value, keyBias, bias});
}

SmallVector<Value> AttendOperands::all() const {
  return present({pattern, query, key, value, keyBias, bias, seed, isDropping});
}

SmallVector<Type> AttendOperands::resultTypes() const {
  auto type = cast<RankedTensorType>(query.getType());
  return {type, type.clone(elementType(type.getContext(), accumulatorOf(describe(type).dtype)))};
}

template <>
void SparseDialect::addFamily<family::Attention>() {
  addOperations<
#define GET_OP_LIST
#include "sparse-mlir/Dialect/AttentionOps.cpp.inc"
      >();
}

} // namespace sparse_mlir::compiler

#define GET_OP_CLASSES
#include "sparse-mlir/Dialect/AttentionOps.cpp.inc"
