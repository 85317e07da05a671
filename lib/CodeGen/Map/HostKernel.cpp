#include "Kernel.h"

#include "CodeGen/Scalar/Lanes.h"
#include "sparse-mlir/CodeGen/Names.h"
#include "sparse-mlir/Kernels/Elementwise/Map.h"

#include "llvm/IR/Module.h"

#include <limits>
#include <numbers>

namespace sparse_mlir::compiler {
namespace {

class HostTarget final : public Target {
public:
  explicit HostTarget(llvm::Module &module)
      : Target(module.getContext(), kernels::kBlockLanes), module_(module) {}

  /// SLEEF overflows early in a few functions, so the largest arguments go by an identity.
  llvm::Value *callMath(StringRef name, ArrayRef<llvm::Value *> operands) override {
    Real x{this, operands[0]};
    auto call = [&](Real argument) { return argument.with(callLibrary(name, argument.value)); };
    if (name == "sinh" || name == "cosh") {
      Mask isLarge = abs(x) >= (x.isDouble() ? 700 : 80);
      Real y = call(choose(isLarge, 0.5 * x, x));
      return choose(isLarge, 2 * y * abs(y), y).value;
    }
    if (name == "exp" && x.isDouble()) {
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
    if (name == "pow" && x.isDouble())
      return power(x, x.with(operands[1]));
    return callLibrary(name, operands);
  }

private:
  /// No test of the operands is cheap, so a power that overflows is tried again as a square.
  llvm::Value *power(Real x, Real y) {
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

  llvm::Value *callLibrary(StringRef name, ArrayRef<llvm::Value *> operands) {
    llvm::Type *type = operands[0]->getType();
    SmallVector<llvm::Type *> parameters(operands.size(), type);
    std::string symbol =
        (kVectorMathPrefix + name + (Real{this, operands[0]}.isDouble() ? ".f64" : ".f32")).str();
    return CreateCall(
        module_.getOrInsertFunction(symbol, llvm::FunctionType::get(type, parameters, false)),
        operands);
  }

  llvm::Module &module_;
};

} // namespace

std::string emitHostKernel(const KernelBody &body) {
  llvm::LLVMContext context;
  llvm::Module module("", context);
  HostTarget target(module);
  llvm::Type *pointer = target.getPtrTy();
  llvm::Type *i64 = target.getInt64Ty();
  auto *function = llvm::Function::Create(
      llvm::FunctionType::get(target.getVoidTy(), {pointer, pointer, pointer, i64}, false),
      llvm::Function::ExternalLinkage, kKernelName, module);
  auto *entry = llvm::BasicBlock::Create(context, "", function);
  auto *loop = llvm::BasicBlock::Create(context, "", function);
  target.SetInsertPoint(entry);
  auto listed = [&](unsigned list, llvm::Type *type, size_t index) {
    return target.CreateLoad(type, target.CreateConstGEP1_64(type, function->getArg(list), index));
  };
  SmallVector<llvm::Value *> inputs, masks, outputs;
  SmallVector<Lanes> values(body.inputs.size());
  for (auto [index, input] : llvm::enumerate(body.inputs)) {
    inputs.push_back(listed(0, pointer, index));
    masks.push_back(listed(1, i64, index));
    if (input.isUniform)
      values[index] = loadSplat(target, input.dtype, inputs.back());
  }
  for (size_t index = 0; index < body.outputs.size(); ++index)
    outputs.push_back(listed(2, pointer, index));
  target.CreateBr(loop);

  target.SetInsertPoint(loop);
  llvm::PHINode *position = target.CreatePHI(i64, 2);
  auto address = [&](llvm::Value *array, DType dtype, llvm::Value *index) {
    return target.CreateGEP(llvm::ArrayType::get(target.getInt8Ty(), sizeOf(dtype)), array, index);
  };
  for (auto [input, array, mask, value] : llvm::zip(body.inputs, inputs, masks, values))
    if (!input.isUniform)
      value = fromStorage(
          target, input.dtype,
          target.CreateAlignedLoad(storageVector(target, input.dtype),
                                   address(array, input.dtype, target.CreateAnd(position, mask)),
                                   llvm::Align(1)));
  for (auto [array, lanes] : llvm::zip(outputs, body.emit(target, values)))
    target.CreateAlignedStore(toStorage(target, lanes), address(array, lanes.dtype, position),
                              llvm::Align(1));
  llvm::Value *next = target.CreateAdd(position, target.getInt64(target.lanes));
  position->addIncoming(target.getInt64(0), entry);
  position->addIncoming(next, target.GetInsertBlock());
  auto *exit = llvm::BasicBlock::Create(context, "", function);
  target.CreateCondBr(target.CreateICmpSLT(next, function->getArg(3)), loop, exit);
  target.SetInsertPoint(exit);
  target.CreateRetVoid();

  std::string text;
  llvm::raw_string_ostream(text) << module;
  return text;
}

} // namespace sparse_mlir::compiler
