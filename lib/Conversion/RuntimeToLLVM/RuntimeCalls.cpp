#include "RuntimeCalls.h"

#include "mlir/Dialect/Arith/IR/Arith.h"

namespace sparse_mlir::compiler {

RuntimeCalls::RuntimeCalls(func::FuncOp function, ProgramBuilder &program)
    : ImplicitLocOpBuilder(function.getLoc(), function.getContext()), function_(function),
      program_(program) {
  setInsertionPointToStart(&function.front());
  scratchWords_ = LLVM::ConstantOp::create(*this, getI64Type(), 1);
  scratch_ = LLVM::AllocaOp::create(*this, pointerType(), getI64Type(), scratchWords_, 8);
}

Value RuntimeCalls::scratch(int64_t words) {
  if (words > cast<IntegerAttr>(scratchWords_.getValue()).getInt())
    scratchWords_.setValueAttr(getI64IntegerAttr(words));
  return scratch_;
}

Value RuntimeCalls::integer(int32_t value) {
  return LLVM::ConstantOp::create(*this, getI32Type(), value);
}

Value RuntimeCalls::isSet(Value flag) {
  return LLVM::ICmpOp::create(*this, LLVM::ICmpPredicate::ne, flag, integer(0));
}

Value RuntimeCalls::slot(Value base, unsigned index) {
  if (index == 0)
    return base;
  return LLVM::GEPOp::create(*this, pointerType(), getI64Type(), base,
                             ArrayRef<LLVM::GEPArg>{static_cast<int32_t>(index)});
}

Value RuntimeCalls::call(StringRef name, Type result, ValueRange operands) {
  auto module = function_->getParentOfType<ModuleOp>();
  std::string symbol = ("sparse_rt_" + name).str();
  auto callee = module.lookupSymbol<LLVM::LLVMFuncOp>(symbol);
  if (!callee) {
    InsertionGuard guard(*this);
    setInsertionPointToStart(module.getBody());
    callee = LLVM::LLVMFuncOp::create(
        *this, symbol,
        LLVM::LLVMFunctionType::get(result ? result : LLVM::LLVMVoidType::get(context),
                                    llvm::to_vector(operands.getTypes())));
  }
  return LLVM::CallOp::create(*this, callee, operands).getResult();
}

SmallVector<Value> RuntimeCalls::invoke(StringRef name, int32_t site, ValueRange operands,
                                        unsigned results) {
  Value slots = scratch(std::ssize(operands) + results);
  unsigned next = 0;
  for (Value operand : operands)
    LLVM::StoreOp::create(*this, operand, slot(slots, next++));
  call(name, {}, {run(), integer(site), slots});
  SmallVector<Value> loaded;
  while (loaded.size() < results)
    loaded.push_back(LLVM::LoadOp::create(*this, pointerType(), slot(slots, next++)));
  return loaded;
}

Value RuntimeCalls::box(ValueRange elements, RankedTensorType type) {
  Value bytes = scratch(std::ssize(elements));
  for (size_t index = 0; index < elements.size(); ++index) {
    Value element = elements[index];
    if (element.getType().isIndex())
      element = arith::IndexCastOp::create(*this, getI64Type(), element);
    if (element.getType().isInteger(1))
      element = arith::ExtUIOp::create(*this, getI8Type(), element);
    Value address = LLVM::GEPOp::create(*this, pointerType(), element.getType(), bytes,
                                        ArrayRef<LLVM::GEPArg>{static_cast<int32_t>(index)});
    LLVM::StoreOp::create(*this, element, address);
  }
  return call("box", pointerType(),
              {run(), integer(program_.addSite(getLoc(), "box", type)), bytes});
}

Value RuntimeCalls::unbox(Value tensor, ValueRange position, Type element) {
  Value result = scratch(1 + std::ssize(position));
  LLVM::StoreOp::create(*this, LLVM::ConstantOp::create(*this, getI64Type(), 0), result);
  for (auto [axis, index] : llvm::enumerate(position))
    LLVM::StoreOp::create(*this, arith::IndexCastOp::create(*this, getI64Type(), index),
                          slot(result, 1 + axis));
  call("unbox", {},
       {run(), integer(program_.addSite(getLoc(), "unbox")), tensor, slot(result, 1), result});
  if (element.isIndex())
    return arith::IndexCastOp::create(*this, element,
                                      LLVM::LoadOp::create(*this, getI64Type(), result));
  return LLVM::LoadOp::create(*this, element, result);
}

void RuntimeCalls::require(Value condition, StringRef message) {
  int32_t site = program_.addSite(getLoc(), "require", {}, {{"message", getStringAttr(message)}});
  call("require", {},
       {run(), integer(site), arith::ExtUIOp::create(*this, getI32Type(), condition)});
}

Value RuntimeCalls::enter() {
  return isSet(call("enter", getI32Type(), {run(), integer(program_.addSite(getLoc(), "enter"))}));
}

} // namespace sparse_mlir::compiler
