#include "MachineCode.h"

#include "sparse-mlir/CodeGen/Names.h"
#include "sparse-mlir/Support/Error.h"

#include "llvm/Analysis/VectorUtils.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"
#include "llvm/MC/MCSubtargetInfo.h"
#include "llvm/Target/TargetMachine.h"

namespace sparse_mlir::compiler {
namespace {

struct InstructionSet {
  const char *suffix;
  unsigned bits;
};

InstructionSet widestOf(const llvm::TargetMachine &machine) {
  if (!machine.getTargetTriple().isX86())
    return {"", 128};
  if (machine.getMCSubtargetInfo()->checkFeatures("+avx512f"))
    return {"avx512f", 512};
  if (machine.getMCSubtargetInfo()->checkFeatures("+avx2,+fma"))
    return {"avx2", 256};
  return {"sse2", 128};
}

/// The faster variants, within 3.5 ulp, where no formula builds on the result; else within 1 ulp.
const char *accuracyOf(StringRef name) {
  if (name == "hypot")
    return "u05";
  if (name == "erfc")
    return "u15";
  return llvm::is_contained<StringRef>({"tanh", "asin", "acos", "atan"}, name) ? "u35" : "u10";
}

/// Replaces `call` by one call of SLEEF for each register's worth of lanes.
void expand(llvm::CallInst *call, StringRef name, InstructionSet set) {
  llvm::IRBuilder<> builder(call);
  auto *type = cast<llvm::FixedVectorType>(call->getType());
  unsigned lanes = set.bits / type->getScalarSizeInBits();
  llvm::Type *part = llvm::FixedVectorType::get(type->getElementType(), lanes);
  llvm::FunctionCallee callee = call->getModule()->getOrInsertFunction(
      concat("Sleef_", name.str(), type->getElementType()->isDoubleTy() ? "d" : "f", lanes, "_",
             accuracyOf(name), set.suffix),
      llvm::FunctionType::get(part, SmallVector<llvm::Type *>(call->arg_size(), part), false));
  SmallVector<llvm::Value *> parts;
  for (unsigned first = 0; first < type->getNumElements(); first += lanes)
    parts.push_back(builder.CreateCall(
        callee, llvm::map_to_vector(call->args(), [&](llvm::Value *whole) {
          return builder.CreateShuffleVector(whole, llvm::createSequentialMask(first, lanes, 0));
        })));
  call->replaceAllUsesWith(parts.size() == 1 ? parts[0] : llvm::concatenateVectors(builder, parts));
  call->eraseFromParent();
}

} // namespace

void defineVectorMath(llvm::Module &module, const llvm::TargetMachine &machine) {
  for (llvm::Function &function : llvm::make_early_inc_range(module)) {
    StringRef name = function.getName();
    if (!name.consume_front(kVectorMathPrefix))
      continue;
    for (llvm::User *user : llvm::make_early_inc_range(function.users()))
      expand(cast<llvm::CallInst>(user), name.split('.').first, widestOf(machine));
    function.eraseFromParent();
  }
}

} // namespace sparse_mlir::compiler
