#include "Formulas.h"

namespace sparse_mlir::compiler {
namespace {

namespace id = llvm::Intrinsic;

/// A vector of integers. Those of `i1` add and compare as truth values.
struct Whole {
  Target &target;
  DType dtype;
  llvm::Value *value;

  bool isSigned() const { return dtype != DType::I1 && dtype != DType::UI8; }
  Whole with(llvm::Value *other) const { return {target, dtype, other}; }
  Whole constant(uint64_t number) const {
    return with(llvm::ConstantInt::get(value->getType(), number));
  }
};

Whole larger(Whole x, Whole y) {
  return x.with(x.dtype == DType::I1 ? x.target.CreateOr(x.value, y.value)
                                     : x.target.CreateBinaryIntrinsic(
                                           x.isSigned() ? id::smax : id::umax, x.value, y.value));
}

Whole smaller(Whole x, Whole y) {
  return x.with(x.dtype == DType::I1 ? x.target.CreateAnd(x.value, y.value)
                                     : x.target.CreateBinaryIntrinsic(
                                           x.isSigned() ? id::smin : id::umin, x.value, y.value));
}

/// By squaring. A negative power truncates to 0, but for bases of 1 and -1.
llvm::Value *integerPower(Target &target, llvm::Value *base, llvm::Value *exponent, bool isSigned) {
  llvm::Type *type = base->getType();
  llvm::Value *one = llvm::ConstantInt::get(type, 1);
  llvm::Value *zero = llvm::Constant::getNullValue(type);
  llvm::BasicBlock *before = target.GetInsertBlock();
  auto *loop = llvm::BasicBlock::Create(target.getContext(), "", before->getParent());
  auto *after = llvm::BasicBlock::Create(target.getContext(), "", before->getParent());
  target.CreateBr(loop);
  target.SetInsertPoint(loop);
  auto carry = [&](llvm::Value *first) {
    llvm::PHINode *phi = target.CreatePHI(type, 2);
    phi->addIncoming(first, before);
    return phi;
  };
  llvm::PHINode *product = carry(one);
  llvm::PHINode *square = carry(base);
  llvm::PHINode *bits = carry(exponent);
  llvm::Value *power = target.CreateSelect(target.CreateIsNotNull(target.CreateAnd(bits, 1)),
                                           target.CreateMul(product, square), product);
  llvm::Value *rest = target.CreateLShr(bits, 1);
  product->addIncoming(power, loop);
  square->addIncoming(target.CreateMul(square, square), loop);
  bits->addIncoming(rest, loop);
  target.CreateCondBr(target.CreateOrReduce(target.CreateIsNotNull(rest)), loop, after);
  target.SetInsertPoint(after);
  if (!isSigned)
    return power;
  llvm::Value *isUnit = target.CreateOr(target.CreateICmpEQ(base, one),
                                        target.CreateICmpEQ(base, target.CreateNeg(one)));
  return target.CreateSelect(target.CreateOr(isUnit, target.CreateIsNotNeg(exponent)), power, zero);
}

Whole formula(AddOp, Whole x, Whole y) {
  return x.with(emitSum(x.target, {x.dtype, x.value}, {y.dtype, y.value}).value);
}
Whole formula(SubtractOp, Whole x, Whole y) { return x.with(x.target.CreateSub(x.value, y.value)); }
Whole formula(MultiplyOp, Whole x, Whole y) { return x.with(x.target.CreateMul(x.value, y.value)); }
Whole formula(PowOp, Whole x, Whole y) {
  return x.with(integerPower(x.target, x.value, y.value, x.isSigned()));
}
Whole formula(MaximumOp, Whole x, Whole y) { return larger(x, y); }
Whole formula(MinimumOp, Whole x, Whole y) { return smaller(x, y); }
Whole formula(ClampOp, Whole x, Whole low, Whole high) { return smaller(larger(x, low), high); }
Whole formula(DivideOp, Whole, Whole) {
  fail("cannot hold a division of integers, as it could not report a divisor of 0");
}

Whole formula(NegateOp, Whole x) { return x.with(x.target.CreateNeg(x.value)); }
Whole formula(AbsOp, Whole x) { return x.isSigned() ? larger(x, formula(NegateOp(), x)) : x; }
Whole formula(SquareOp, Whole x) { return formula(MultiplyOp(), x, x); }
Whole formula(SignOp, Whole x) {
  Whole one = x.constant(1);
  return smaller(x.isSigned() ? larger(x, formula(NegateOp(), one)) : x, one);
}
Whole formula(ReluOp, Whole x) { return larger(x, x.constant(0)); }
Whole formula(Relu6Op, Whole x) {
  return x.dtype == DType::I1 ? x : smaller(larger(x, x.constant(0)), x.constant(6));
}
Whole formula(OneOf<FloorOp, CeilOp, RoundOp, ConjOp, RealOp> auto, Whole x) { return x; }
Whole formula(ImagOp, Whole x) { return x.constant(0); }

} // namespace

Lanes emitInteger(Target &target, Operation *op, ArrayRef<Lanes> operands) {
  using enum Domain;
  DType dtype = operands[0].dtype;
  return applyFormula<All, Numbers, Ordered>(
      op, operands, [&](Lanes lanes) { return Whole{target, dtype, lanes.value}; },
      [&](auto... arguments) { return Lanes{dtype, formula(arguments...).value}; });
}

} // namespace sparse_mlir::compiler
