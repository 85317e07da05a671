#include "Cuda.h"

#include "sparse-mlir/CodeGen/Names.h"

#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/IR/IntrinsicsNVPTX.h"
#include "llvm/IR/Module.h"

namespace sparse_mlir::compiler {
namespace {

constexpr unsigned kGlobalMemory = 1;
constexpr uint32_t kWholeWarp = UINT32_MAX;
constexpr uint32_t kLastLane = 31;

} // namespace

CudaTarget::CudaTarget(llvm::Module &module, size_t parameterCount)
    : Target(module.getContext(), kLanes) {
  llvm::SmallVector<llvm::Type *> parameters(parameterCount, getInt64Ty());
  function_ = llvm::Function::Create(llvm::FunctionType::get(getVoidTy(), parameters, false),
                                     llvm::Function::ExternalLinkage, kKernelName, module);
  function_->setCallingConv(llvm::CallingConv::PTX_Kernel);
  SetInsertPoint(newBlock());
}

llvm::Value *CudaTarget::callMath(llvm::StringRef name, llvm::ArrayRef<llvm::Value *> operands) {
  llvm::Type *scalar = operands[0]->getType()->getScalarType();
  llvm::FunctionCallee callee = function_->getParent()->getOrInsertFunction(
      ("__nv_" + name + (scalar->isDoubleTy() ? "" : "f")).str(),
      llvm::FunctionType::get(scalar, llvm::SmallVector<llvm::Type *>(operands.size(), scalar),
                              false));
  llvm::Value *result = operands[0];
  for (unsigned lane = 0; lane < kLanes; ++lane) {
    auto arguments = llvm::map_to_vector(
        operands, [&](llvm::Value *operand) { return CreateExtractElement(operand, lane); });
    llvm::CallInst *call = CreateCall(callee, arguments);
    // That takes longer to compile, but lets the lanes overlap, and loads move past them.
    if (scalar->isFloatTy())
      call->addFnAttr(llvm::Attribute::AlwaysInline);
    result = CreateInsertElement(result, call, lane);
  }
  return result;
}

llvm::Value *CudaTarget::roundToBFloat16(llvm::Value *floats) {
  return CreateBitCast(CreateFPTrunc(floats, llvm::FixedVectorType::get(getBFloatTy(), kLanes)),
                       storageVector(*this, DType::BF16));
}

llvm::Align CudaTarget::alignment(DType dtype) {
  return llvm::Align(std::min<int64_t>(16, kLanes * sizeOf(dtype)));
}

llvm::BasicBlock *CudaTarget::newBlock() {
  return llvm::BasicBlock::Create(Context, "", function_);
}

llvm::Value *CudaTarget::toPointer(llvm::Value *word) {
  return CreateIntToPtr(word, getPtrTy(kGlobalMemory));
}

llvm::Value *CudaTarget::threadIndex() {
  auto special = [&](llvm::Intrinsic::ID id) {
    return CreateZExt(CreateIntrinsic(id, {}), getInt64Ty());
  };
  return CreateAdd(CreateMul(special(llvm::Intrinsic::nvvm_read_ptx_sreg_ctaid_x),
                             special(llvm::Intrinsic::nvvm_read_ptx_sreg_ntid_x)),
                   special(llvm::Intrinsic::nvvm_read_ptx_sreg_tid_x));
}

llvm::Value *CudaTarget::ifThenElse(Mask condition, llvm::function_ref<llvm::Value *()> yes,
                                    llvm::function_ref<llvm::Value *()> no) {
  std::array blocks = {newBlock(), newBlock()};
  llvm::BasicBlock *after = newBlock();
  CreateCondBr(condition, blocks[0], blocks[1]);
  std::array<llvm::Value *, 2> values{};
  for (auto [block, value, branch] : llvm::zip(blocks, values, std::array{yes, no})) {
    SetInsertPoint(block);
    value = branch();
    block = GetInsertBlock();
    CreateBr(after);
  }
  SetInsertPoint(after);
  if (!values[0] || !values[1])
    return nullptr;
  llvm::PHINode *phi = CreatePHI(values[0]->getType(), 2);
  for (auto [block, value] : llvm::zip(blocks, values))
    phi->addIncoming(value, block);
  return phi;
}

void CudaTarget::ifThen(Mask condition, llvm::function_ref<void()> body) {
  auto yes = [&] {
    body();
    return nullptr;
  };
  ifThenElse(condition, yes, [] { return nullptr; });
}

Mask CudaTarget::anyOfWarp(Mask condition) {
  return CreateIntrinsic(llvm::Intrinsic::nvvm_vote_any_sync, {getInt32(kWholeWarp), condition});
}

llvm::Value *CudaTarget::shuffleXor(llvm::Value *number, unsigned distance) {
  unsigned count = number->getType()->isDoubleTy() ? 2 : 1;
  llvm::Value *words = CreateBitCast(number, llvm::FixedVectorType::get(getInt32Ty(), count));
  for (unsigned word = 0; word < count; ++word) {
    llvm::Value *other = CreateIntrinsic(llvm::Intrinsic::nvvm_shfl_sync_bfly_i32,
                                         {getInt32(kWholeWarp), CreateExtractElement(words, word),
                                          getInt32(distance), getInt32(kLastLane)});
    words = CreateInsertElement(words, other, word);
  }
  return CreateBitCast(words, number->getType());
}

} // namespace sparse_mlir::compiler
