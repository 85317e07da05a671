#include "Kernel.h"

#include "CodeGen/Targets/Host.h"
#include "sparse-mlir/CodeGen/Names.h"
#include "sparse-mlir/Kernels/Elementwise/Map.h"

#include "llvm/Analysis/VectorUtils.h"
#include "llvm/IR/Module.h"

namespace sparse_mlir::compiler {
namespace {

/// Each step takes as many groups of `kBlockLanes` elements as the target has lanes for.
void emitLoop(llvm::Module &module, HostTarget &target, const KernelBody &body) {
  llvm::LLVMContext &context = module.getContext();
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
  llvm::Value *last = target.CreateSub(function->getArg(3), target.getInt64(kernels::kBlockLanes));
  target.CreateBr(loop);

  target.SetInsertPoint(loop);
  llvm::PHINode *position = target.CreatePHI(i64, 2);
  auto address = [&](llvm::Value *array, DType dtype, llvm::Value *index) {
    return target.CreateGEP(llvm::ArrayType::get(target.getInt8Ty(), sizeOf(dtype)), array, index);
  };
  // A group beyond the end repeats the last one.
  SmallVector<llvm::Value *> groups = {position};
  for (int64_t offset = kernels::kBlockLanes; offset < target.lanes; offset += kernels::kBlockLanes)
    groups.push_back(target.CreateBinaryIntrinsic(
        llvm::Intrinsic::smin, target.CreateAdd(position, target.getInt64(offset)), last));
  auto groupType = [&](DType dtype) {
    llvm::FixedVectorType *whole = storageVector(target, dtype);
    return llvm::FixedVectorType::get(whole->getElementType(),
                                      whole->getNumElements() / groups.size());
  };
  for (auto [input, array, mask, value] : llvm::zip(body.inputs, inputs, masks, values)) {
    if (input.isUniform)
      continue;
    SmallVector<llvm::Value *> parts;
    for (llvm::Value *first : groups)
      parts.push_back(target.CreateAlignedLoad(
          groupType(input.dtype), address(array, input.dtype, target.CreateAnd(first, mask)),
          llvm::Align(1)));
    value = fromStorage(target, input.dtype,
                        parts.size() == 1 ? parts[0] : llvm::concatenateVectors(target, parts));
  }
  for (auto [array, lanes] : llvm::zip(outputs, body.emit(target, values))) {
    llvm::Value *stored = toStorage(target, lanes);
    unsigned length = groupType(lanes.dtype)->getNumElements();
    for (auto [index, first] : llvm::enumerate(groups))
      target.CreateAlignedStore(
          groups.size() == 1 ? stored
                             : target.CreateShuffleVector(
                                   stored, llvm::createSequentialMask(index * length, length, 0)),
          address(array, lanes.dtype, first), llvm::Align(1));
  }
  llvm::Value *next = target.CreateAdd(position, target.getInt64(target.lanes));
  position->addIncoming(target.getInt64(0), entry);
  position->addIncoming(next, target.GetInsertBlock());
  auto *exit = llvm::BasicBlock::Create(context, "", function);
  target.CreateCondBr(target.CreateICmpSLT(next, function->getArg(3)), loop, exit);
  target.SetInsertPoint(exit);
  target.CreateRetVoid();
}

} // namespace

std::string emitHostKernel(const KernelBody &body) {
  // A polynomial is a long chain of steps that wait for each other. If the kernel has little else
  // to do meanwhile, it works on two groups at once.
  constexpr unsigned kShortKernel = 150;
  llvm::LLVMContext context;
  for (unsigned groups = 1;; ++groups) {
    llvm::Module module("", context);
    HostTarget target(module, groups);
    emitLoop(module, target, body);
    if (groups == 1 && target.hasPolynomials && module.getInstructionCount() <= kShortKernel)
      continue;
    std::string text;
    llvm::raw_string_ostream(text) << module;
    return text;
  }
}

} // namespace sparse_mlir::compiler
