#include "Lanes.h"

#include "sparse-mlir/Dialect/Sparse/IR/Dialect.h"

#include "llvm/Analysis/VectorUtils.h"

namespace sparse_mlir::compiler {
namespace {

using llvm::ConstantInt;

llvm::Type *vectorOf(Target &target, llvm::Type *element) {
  return llvm::FixedVectorType::get(element, target.lanes);
}

llvm::Type *computeType(Target &target, DType dtype) {
  return vectorOf(target, dtype == DType::I1 ? target.getInt1Ty()
                                             : storageType(target, accumulatorOf(dtype)));
}

bool isSigned(DType dtype) { return dtype != DType::I1 && dtype != DType::UI8; }

std::pair<int64_t, int64_t> rangeOf(DType dtype) {
  if (!isSigned(dtype))
    return {0, dtype == DType::I1 ? 1 : 255};
  return {llvm::minIntN(8 * sizeOf(dtype)), llvm::maxIntN(8 * sizeOf(dtype))};
}

llvm::Value *integerToInteger(Target &target, Lanes from, DType to) {
  llvm::Value *wide = from.value;
  if (!isSigned(from.dtype))
    wide = target.CreateZExt(wide, vectorOf(target, target.getInt16Ty()));
  auto bound = [&](llvm::Intrinsic::ID id, int64_t limit) {
    wide = target.CreateBinaryIntrinsic(id, wide, ConstantInt::getSigned(wide->getType(), limit));
  };
  if (rangeOf(from.dtype).first < rangeOf(to).first)
    bound(llvm::Intrinsic::smax, rangeOf(to).first);
  if (rangeOf(from.dtype).second > rangeOf(to).second)
    bound(llvm::Intrinsic::smin, rangeOf(to).second);
  return target.CreateSExtOrTrunc(wide, computeType(target, to));
}

llvm::Value *realToInteger(Target &target, Real x, DType to) {
  auto [lowest, highest] = rangeOf(to);
  llvm::Type *type = computeType(target, to);
  // `highest + 1` is a power of two, and so exact in any floating-point type.
  Mask isHigh = x >= static_cast<double>(highest) + 1;
  Real floor = x.constant(static_cast<double>(lowest));
  Real safe =
      choose(target.CreateOr(isHigh, isNan(x)), x.constant(0), choose(x >= floor, x, floor));
  llvm::Value *whole =
      isSigned(to) ? target.CreateFPToSI(safe.value, type) : target.CreateFPToUI(safe.value, type);
  return target.CreateSelect(isHigh, ConstantInt::get(type, highest), whole);
}

/// To `f32`, rounding to odd, so that rounding once more to a half gives the nearest one.
llvm::Value *roundToOdd(Target &target, Real x) {
  llvm::Type *floats = computeType(target, DType::F32);
  llvm::Type *words = computeType(target, DType::I32);
  llvm::Value *nearest = target.CreateFPTrunc(x.value, floats);
  Real back = x.with(target.CreateFPExt(nearest, x.value->getType()));
  llvm::Value *towardZero = target.CreateSub(
      target.CreateBitCast(nearest, words),
      target.CreateZExt(target.CreateFCmpOGT(abs(back).value, abs(x).value), words));
  llvm::Value *isInexact = target.CreateZExt(target.CreateFCmpONE(back.value, x.value), words);
  return target.CreateBitCast(target.CreateOr(towardZero, isInexact), floats);
}

llvm::Value *toReal(Target &target, DType from, llvm::Value *value, DType to) {
  llvm::Type *type = computeType(target, to);
  if (isInteger(from))
    return isSigned(from) ? target.CreateSIToFP(value, type) : target.CreateUIToFP(value, type);
  if (isHalf(to) && Real{&target, value}.isDouble())
    return roundToOdd(target, {&target, value});
  return target.CreateFPCast(value, type);
}

} // namespace

llvm::Value *bitsOf(Real x) {
  return x.target->CreateBitCast(
      x.value, llvm::VectorType::getInteger(llvm::cast<llvm::VectorType>(x.value->getType())));
}

std::pair<Real, Real> exactSquare(Real x) {
  // The square of the upper half of the mantissa fits a whole one.
  int dropped = x.isDouble() ? 27 : 12;
  llvm::Value *bits = bitsOf(x);
  Real high = fromBits(
      x,
      x.target->CreateAnd(bits, ConstantInt::getSigned(bits->getType(), -(int64_t{1} << dropped))));
  return {high * high, (x - high) * (x + high)};
}

llvm::Type *storageType(Target &target, DType dtype) {
  DType part = realPartOf(dtype);
  if (part == DType::F32 || part == DType::F64)
    return part == DType::F32 ? target.getFloatTy() : target.getDoubleTy();
  return target.getIntNTy(8 * sizeOf(dtype));
}

llvm::FixedVectorType *storageVector(Target &target, DType dtype) {
  return llvm::FixedVectorType::get(storageType(target, dtype),
                                    target.lanes * (isComplex(dtype) ? 2 : 1));
}

Lanes fromStorage(Target &target, DType dtype, llvm::Value *stored) {
  llvm::Type *type = computeType(target, dtype);
  if (isComplex(dtype))
    return {dtype, target.CreateShuffleVector(stored, llvm::createStrideMask(0, 2, target.lanes)),
            target.CreateShuffleVector(stored, llvm::createStrideMask(1, 2, target.lanes))};
  if (dtype == DType::I1)
    return {dtype, target.CreateIsNotNull(stored)};
  if (dtype == DType::F16)
    return {dtype, target.CreateFPExt(
                       target.CreateBitCast(stored, vectorOf(target, target.getHalfTy())), type)};
  if (dtype == DType::BF16)
    return {dtype,
            target.CreateBitCast(
                target.CreateShl(target.CreateZExt(stored, computeType(target, DType::I32)), 16),
                type)};
  return {dtype, stored};
}

llvm::Value *toStorage(Target &target, Lanes lanes) {
  llvm::Type *type = storageVector(target, lanes.dtype);
  if (isComplex(lanes.dtype))
    return target.CreateShuffleVector(lanes.value, lanes.imaginary,
                                      llvm::createInterleaveMask(target.lanes, 2));
  if (lanes.dtype == DType::F16)
    return target.CreateBitCast(
        target.CreateFPTrunc(lanes.value, vectorOf(target, target.getHalfTy())), type);
  if (lanes.dtype != DType::BF16)
    return target.CreateZExtOrBitCast(lanes.value, type);
  return target.roundToBFloat16(lanes.value);
}

llvm::Value *Target::roundToBFloat16(llvm::Value *floats) {
  llvm::Type *words = computeType(*this, DType::I32);
  llvm::Value *word = CreateBitCast(floats, words);
  llvm::Value *bias =
      CreateAdd(CreateAnd(CreateLShr(word, 16), 1), ConstantInt::get(words, 0x7FFF));
  llvm::Value *nearestEven = CreateLShr(CreateAdd(word, bias), 16);
  return CreateTrunc(
      CreateSelect(isNan({this, floats}), ConstantInt::get(words, 0x7FC0), nearestEven),
      storageVector(*this, DType::BF16));
}

Lanes loadSplat(Target &target, DType dtype, llvm::Value *address) {
  llvm::Type *type = storageType(target, dtype);
  auto splat = [&](unsigned part) {
    return target.CreateVectorSplat(
        target.lanes, target.CreateLoad(type, target.CreateConstGEP1_32(type, address, part)));
  };
  return isComplex(dtype) ? Lanes{dtype, splat(0), splat(1)} : fromStorage(target, dtype, splat(0));
}

Lanes convert(Target &target, Lanes lanes, DType to) {
  Real real{&target, lanes.value};
  if (lanes.dtype == to)
    return lanes;
  if (to == DType::I1) {
    if (isInteger(lanes.dtype))
      return {to, target.CreateIsNotNull(lanes.value)};
    Mask zero = isZero(real);
    return {to, target.CreateNot(lanes.imaginary
                                     ? target.CreateAnd(zero, isZero(real.with(lanes.imaginary)))
                                     : zero)};
  }
  if (isInteger(to))
    return {to, isInteger(lanes.dtype) ? integerToInteger(target, lanes, to)
                                       : realToInteger(target, real, to)};
  Lanes result{to, toReal(target, lanes.dtype, lanes.value, to)};
  if (isComplex(to))
    result.imaginary = lanes.imaginary ? toReal(target, lanes.dtype, lanes.imaginary, to)
                                       : llvm::Constant::getNullValue(result.value->getType());
  return result;
}

Lanes choose(Target &target, Mask mask, Lanes a, Lanes b) {
  return {a.dtype, target.CreateSelect(mask, a.value, b.value),
          a.imaginary ? target.CreateSelect(mask, a.imaginary, b.imaginary) : nullptr};
}

} // namespace sparse_mlir::compiler
