#include "Host.h"

#include "CodeGen/Scalar/Polynomials.h"
#include "sparse-mlir/CodeGen/Names.h"
#include "sparse-mlir/Kernels/Elementwise/Map.h"

#include "llvm/IR/Module.h"

#include <limits>
#include <numbers>

namespace sparse_mlir::compiler {

using llvm::ArrayRef;
using llvm::SmallVector;
using llvm::StringRef;

HostTarget::HostTarget(llvm::Module &module, unsigned groups)
    : Target(module.getContext(), groups * kernels::kBlockLanes), module_(module) {}

/// SLEEF overflows early in a few functions, so the largest arguments go by an identity.
llvm::Value *HostTarget::callMath(StringRef name, ArrayRef<llvm::Value *> operands) {
  Real x{this, operands[0]};
  if (std::optional<Real> inlined = byPolynomial(name, x)) {
    hasPolynomials = true;
    return inlined->value;
  }
  auto call = [&](Real argument) { return argument.with(callLibrary(name, argument.value)); };
  if (name == "sinh" || name == "cosh") {
    Mask isLarge = abs(x) >= (x.isDouble() ? 700 : 80);
    Real y = call(choose(isLarge, 0.5 * x, x));
    return choose(isLarge, 2 * y * abs(y), y).value;
  }
  if (name == "exp") {
    Mask isLarge = x >= 709;
    Real y = call(choose(isLarge, 0.5 * x, x));
    return choose(isLarge, y * y, y).value;
  }
  if (name == "asinh" || name == "acosh") {
    Mask isLarge = (name == "asinh" ? abs(x) : x) >= 0x1p60;
    Real y = call(choose(isLarge, copySign(0.5 * sqrt(abs(x)), x), x));
    return choose(isLarge, 2 * y + copySign(x.constant(std::numbers::ln2), x), y).value;
  }
  if (name == "log1p") {
    Mask isLarge = x >= 0x1p120;
    Real y = call(choose(isLarge, sqrt(x), x));
    return choose(isLarge, 2 * y, y).value;
  }
  if (name == "normcdf") {
    // In the lower tail, the rounding of `z` would grow by `x^2`. The squares give what was lost.
    Real z = -std::numbers::sqrt2 / 2 * x;
    auto [zLarge, zSmall] = exactSquare(z);
    auto [xLarge, xSmall] = exactSquare(x);
    Real lost = (zLarge - 0.5 * xLarge) + (zSmall - 0.5 * xSmall);
    Real y = 0.5 * z.with(callLibrary("erfc", z.value));
    return choose(CreateAnd(x<-1, x> - 40), y + y * lost, y).value;
  }
  if (name == "pow" && x.isDouble())
    return power(x, x.with(operands[1]));
  return callLibrary(name, operands);
}

/// No test of the operands is cheap, so a power that overflows is tried again as a square.
llvm::Value *HostTarget::power(Real x, Real y) {
  Real direct = x.with(callLibrary("pow", {x.value, y.value}));
  Mask overflows = abs(direct) >= std::numeric_limits<double>::infinity();
  llvm::BasicBlock *before = GetInsertBlock();
  auto *again = llvm::BasicBlock::Create(getContext(), "", before->getParent());
  auto *after = llvm::BasicBlock::Create(getContext(), "", before->getParent());
  CreateCondBr(CreateOrReduce(overflows), again, after);
  SetInsertPoint(again);
  Real root = x.with(callLibrary("pow", {abs(x).value, (0.5 * y).value}));
  Real square = choose(isZero(-1 + y), x, copySign(root * root, direct));
  Real mended = choose(CreateAnd(overflows, root >= 2), square, direct);
  CreateBr(after);
  SetInsertPoint(after);
  llvm::PHINode *result = CreatePHI(direct.value->getType(), 2);
  result->addIncoming(direct.value, before);
  result->addIncoming(mended.value, again);
  return result;
}

llvm::Value *HostTarget::callLibrary(StringRef name, ArrayRef<llvm::Value *> operands) {
  llvm::Type *type = operands[0]->getType();
  SmallVector<llvm::Type *> parameters(operands.size(), type);
  std::string symbol =
      (kVectorMathPrefix + name + (Real{this, operands[0]}.isDouble() ? ".f64" : ".f32")).str();
  return CreateCall(
      module_.getOrInsertFunction(symbol, llvm::FunctionType::get(type, parameters, false)),
      operands);
}

} // namespace sparse_mlir::compiler
