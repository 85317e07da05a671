#include "Form.h"

namespace sparse_mlir::compiler::plan {
namespace {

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

Extents infer(AttendOp op, SizeSource &s, unsigned result) {
  AttendOperands in = AttendOperands::of(op);
  Extents extents = s.of(in.query);
  extents.back() = result == 0 ? s.of(in.value).back() : Extent{2};
  return extents;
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

SPARSE_ADD_FAMILY(PlanDialect, AttentionOps)

} // namespace sparse_mlir::compiler::plan

#define GET_OP_CLASSES
#include "sparse-mlir/Dialect/Plan/IR/Attention.cpp.inc"
