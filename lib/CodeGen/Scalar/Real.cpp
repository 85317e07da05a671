#include "Formulas.h"

#include "sparse-mlir/Dialect/ElementwiseOps.h"

#include "llvm/IR/PatternMatch.h"

namespace sparse_mlir::compiler {
namespace {

namespace id = llvm::Intrinsic;

Real relu(Real x) { return choose(x <= 0, x.constant(0), x); }

Real emitRealBinary(StringRef name, Real x, Real y) {
  if (name == "add")
    return x + y;
  if (name == "subtract")
    return x - y;
  if (name == "multiply")
    return x * y;
  if (name == "divide")
    return x / y;
  if (name != "pow")
    return intrinsic(name == "maximum" ? id::maximum : id::minimum, x, y);
  using llvm::PatternMatch::m_SpecificFP;
  using llvm::PatternMatch::match;
  if (match(y.value, m_SpecificFP(1)))
    return x;
  return match(y.value, m_SpecificFP(2)) ? x * x : math("pow", x, y);
}

Real emitRealUnary(Operation *op, StringRef name, Real x) {
  if (auto leaky = dyn_cast<LeakyReluOp>(op))
    return choose(x <= 0, leaky.getSlope() * x, x);
  if (auto elu = dyn_cast<EluOp>(op))
    return choose(x <= 0, elu.getAlpha() * math("expm1", x), x);
  static const llvm::StringMap<Real (*)(Real)> kFormulas = {
      {"abs", abs},
      {"sqrt", sqrt},
      {"relu", relu},
      {"negate", [](Real x) { return -x; }},
      {"square", [](Real x) { return x * x; }},
      {"rsqrt", [](Real x) { return 1 / sqrt(x); }},
      {"relu6", [](Real x) { return choose(x >= 6, x.constant(6), relu(x)); }},
      {"floor", [](Real x) { return intrinsic(id::floor, x); }},
      {"ceil", [](Real x) { return intrinsic(id::ceil, x); }},
      {"round", [](Real x) { return intrinsic(id::roundeven, x); }},
      {"conj", [](Real x) { return x; }},
      {"real", [](Real x) { return x; }},
      {"imag", [](Real x) { return x.constant(0); }},
      {"softplus", [](Real x) { return relu(x) + math("log1p", math("exp", -abs(x))); }},
      {"sigmoid",
       [](Real x) {
         Real small = math("exp", -abs(x));
         return choose(x >= 0, x.constant(1), small) / (1 + small);
       }},
  };
  auto *formula = kFormulas.lookup(name);
  return formula ? formula(x) : math(name, x);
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

llvm::Value *emitInteger(Target &target, StringRef name, ArrayRef<Lanes> operands) {
  DType dtype = operands[0].dtype;
  bool isSigned = dtype != DType::I1 && dtype != DType::UI8;
  llvm::Value *x = operands.front().value;
  llvm::Value *y = operands.back().value;
  llvm::Value *zero = llvm::Constant::getNullValue(x->getType());
  auto larger = [&](llvm::Value *a, llvm::Value *b) {
    return dtype == DType::I1 ? target.CreateOr(a, b)
                              : target.CreateBinaryIntrinsic(isSigned ? id::smax : id::umax, a, b);
  };
  auto smaller = [&](llvm::Value *a, llvm::Value *b) {
    return dtype == DType::I1 ? target.CreateAnd(a, b)
                              : target.CreateBinaryIntrinsic(isSigned ? id::smin : id::umin, a, b);
  };
  if (name == "add")
    return emitSum(target, operands[0], operands[1]).value;
  if (name == "subtract" || name == "negate")
    return target.CreateSub(name == "negate" ? zero : x, y);
  if (name == "multiply" || name == "square")
    return target.CreateMul(x, y);
  if (name == "pow")
    return integerPower(target, x, y, isSigned);
  if (name == "maximum" || name == "relu")
    return larger(x, name == "relu" ? zero : y);
  if (name == "minimum")
    return smaller(x, y);
  if (name == "relu6" && dtype != DType::I1)
    return smaller(larger(x, zero), llvm::ConstantInt::get(x->getType(), 6));
  if (name == "abs" && isSigned)
    return larger(x, target.CreateNeg(x));
  // Rounding, `conj` and `real` leave an integer as it is.
  return name == "imag" ? zero : x;
}

Mask emitCompare(Target &target, StringRef predicate, Lanes x, Lanes y) {
  using P = llvm::CmpInst::Predicate;
  static const llvm::StringMap<std::array<P, 3>> kPredicates = {
      {"eq", {P::FCMP_OEQ, P::ICMP_EQ, P::ICMP_EQ}},
      {"ne", {P::FCMP_UNE, P::ICMP_NE, P::ICMP_NE}},
      {"lt", {P::FCMP_OLT, P::ICMP_SLT, P::ICMP_ULT}},
      {"le", {P::FCMP_OLE, P::ICMP_SLE, P::ICMP_ULE}},
      {"gt", {P::FCMP_OGT, P::ICMP_SGT, P::ICMP_UGT}},
      {"ge", {P::FCMP_OGE, P::ICMP_SGE, P::ICMP_UGE}}};
  auto [real, whole, natural] = kPredicates.at(predicate);
  if (isInteger(x.dtype))
    return target.CreateCmp(x.dtype == DType::I1 || x.dtype == DType::UI8 ? natural : whole,
                            x.value, y.value);
  Mask mask = target.CreateCmp(real, x.value, y.value);
  if (!x.imaginary)
    return mask;
  Mask other = target.CreateCmp(real, x.imaginary, y.imaginary);
  return predicate == "eq" ? target.CreateAnd(mask, other) : target.CreateOr(mask, other);
}

} // namespace

Lanes emitSum(Target &target, Lanes a, Lanes b) {
  if (isInteger(a.dtype))
    return {a.dtype, a.dtype == DType::I1 ? target.CreateOr(a.value, b.value)
                                          : target.CreateAdd(a.value, b.value)};
  return {a.dtype, target.CreateFAdd(a.value, b.value),
          a.imaginary ? target.CreateFAdd(a.imaginary, b.imaginary) : nullptr};
}

Lanes emitElementwise(Target &target, Operation *op, ArrayRef<Lanes> operands) {
  StringRef name = op->getName().stripDialect();
  Lanes x = operands[0];
  if (isa<CastOp>(op))
    return convert(target, x, describe(op->getResult(0)).dtype);
  if (isa<SelectOp>(op))
    return choose(target, x.value, operands[1], operands[2]);
  if (auto compare = dyn_cast<CompareOp>(op))
    return {DType::I1, emitCompare(target, compare.getPredicate(), x, operands[1])};
  if (isa<IsNanOp>(op))
    return {DType::I1, emitCompare(target, "ne", x, x)};
  if (isInteger(x.dtype))
    return {x.dtype, emitInteger(target, name, operands)};
  if (isComplex(x.dtype))
    return emitComplex(target, name, operands);
  Real real{&target, x.value};
  return {x.dtype, operands.size() == 2
                       ? emitRealBinary(name, real, real.with(operands[1].value)).value
                       : emitRealUnary(op, name, real).value};
}

} // namespace sparse_mlir::compiler
