// Arithmetic on LLVM vectors, written as formulas.
#pragma once

#include "sparse-mlir/Support/DType.h"

#include "llvm/IR/IRBuilder.h"

namespace sparse_mlir::compiler {

/// Where code goes, and how this target computes the functions of `math.h`.
class Target : public llvm::IRBuilder<> {
public:
  Target(llvm::LLVMContext &context, unsigned lanes) : IRBuilder(context), lanes(lanes) {}
  virtual ~Target() = default;

  /// Beside those there is `normcdf`, the standard normal distribution function.
  virtual llvm::Value *callMath(llvm::StringRef name, llvm::ArrayRef<llvm::Value *> operands) = 0;
  /// Gives the bits. Most processors have no instruction for it, or one that flushes subnormals.
  virtual llvm::Value *roundToBFloat16(llvm::Value *floats);

  const unsigned lanes;
};

/// A vector of `f32` or `f64`.
struct Real {
  Target *target;
  llvm::Value *value;

  Real with(llvm::Value *other) const { return {target, other}; }
  Real constant(double number) const {
    return with(llvm::ConstantFP::get(value->getType(), number));
  }
  bool isDouble() const { return value->getType()->getScalarType()->isDoubleTy(); }
};

using Mask = llvm::Value *;

inline Real operator+(Real a, Real b) { return a.with(a.target->CreateFAdd(a.value, b.value)); }
inline Real operator-(Real a, Real b) { return a.with(a.target->CreateFSub(a.value, b.value)); }
inline Real operator*(Real a, Real b) { return a.with(a.target->CreateFMul(a.value, b.value)); }
inline Real operator/(Real a, Real b) { return a.with(a.target->CreateFDiv(a.value, b.value)); }
inline Real operator-(Real a) { return a.with(a.target->CreateFNeg(a.value)); }
inline Real operator+(double a, Real b) { return b.constant(a) + b; }
inline Real operator*(double a, Real b) { return b.constant(a) * b; }
inline Real operator/(double a, Real b) { return b.constant(a) / b; }
inline Mask operator>=(Real a, Real b) { return a.target->CreateFCmpOGE(a.value, b.value); }
inline Mask operator>=(Real a, double b) { return a >= a.constant(b); }
inline Mask operator<=(Real a, double b) { return a.constant(b) >= a; }
inline Mask operator<(Real a, Real b) { return a.target->CreateFCmpOLT(a.value, b.value); }
inline Mask operator<(Real a, double b) { return a < a.constant(b); }
inline Mask operator>(Real a, double b) { return a.constant(b) < a; }
inline Mask isZero(Real a) { return a.target->CreateFCmpOEQ(a.value, a.constant(0).value); }
inline Mask isNan(Real a) { return a.target->CreateFCmpUNO(a.value, a.value); }

inline Real choose(Mask mask, Real a, Real b) {
  return a.with(a.target->CreateSelect(mask, a.value, b.value));
}
inline Real intrinsic(llvm::Intrinsic::ID id, Real a) {
  return a.with(a.target->CreateUnaryIntrinsic(id, a.value));
}
inline Real intrinsic(llvm::Intrinsic::ID id, Real a, Real b) {
  return a.with(a.target->CreateBinaryIntrinsic(id, a.value, b.value));
}
inline Real abs(Real a) { return intrinsic(llvm::Intrinsic::fabs, a); }
inline Real sqrt(Real a) { return intrinsic(llvm::Intrinsic::sqrt, a); }
inline Real copySign(Real a, Real sign) { return intrinsic(llvm::Intrinsic::copysign, a, sign); }
inline Real math(llvm::StringRef name, Real a) { return a.with(a.target->callMath(name, a.value)); }
inline Real math(llvm::StringRef name, Real a, Real b) {
  return a.with(a.target->callMath(name, {a.value, b.value}));
}

/// The integers that have the same bits, and the way back.
llvm::Value *bitsOf(Real x);
inline Real fromBits(Real like, llvm::Value *bits) {
  return like.with(like.target->CreateBitCast(bits, like.value->getType()));
}
/// `x * x` as a sum: an exact part, and a far smaller one.
std::pair<Real, Real> exactSquare(Real x);

/// Elements of any type, in the form they are computed in: halves as `f32`, `i1` as a mask.
struct Lanes {
  DType dtype;
  llvm::Value *value;
  /// Only for a complex type.
  llvm::Value *imaginary = nullptr;
};

/// One number as it is stored; a complex element has two.
llvm::Type *storageType(Target &target, DType dtype);
/// `target.lanes` elements as they are stored.
llvm::FixedVectorType *storageVector(Target &target, DType dtype);
Lanes fromStorage(Target &target, DType dtype, llvm::Value *stored);
llvm::Value *toStorage(Target &target, Lanes lanes);
/// One element, read from memory into all lanes.
Lanes loadSplat(Target &target, DType dtype, llvm::Value *address);
/// As `sparse.cast`.
Lanes convert(Target &target, Lanes lanes, DType to);
Lanes choose(Target &target, Mask mask, Lanes a, Lanes b);

} // namespace sparse_mlir::compiler
