#include "Kernel.h"

#include "CodeGen/Scalar/Formulas.h"
#include "sparse-mlir/Runtime/Ops/Elementwise/FusedOperands.h"
#include "sparse-mlir/Support/Error.h"

namespace sparse_mlir::compiler {
namespace {

unsigned sizesOperand(Operation *op) {
  auto argument = dyn_cast<BlockArgument>(op->getOperands().back());
  if (op->getNumOperands() != 2 || !argument)
    fail("needs the sizes of ", op->getName().getStringRef().str(), " to be an operand");
  return argument.getArgNumber();
}

} // namespace

KernelBody::KernelBody(FusedOp op) : block_(op.getBody().front()) {
  if (op.getNumOperands() > runtime::kMostFusedOperands || op.getNumResults() == 0 ||
      !llvm::equal(op.getOperandTypes(), block_.getArgumentTypes()) ||
      !llvm::equal(op.getResultTypes(), block_.back().getOperandTypes()))
    fail("needs a body that takes its operands, at most ", runtime::kMostFusedOperands,
         ", and yields its results");
  DenseMap<Value, int64_t> depends;
  for (BlockArgument argument : block_.getArguments())
    depends[argument] = runtime::asData(argument.getArgNumber());
  for (Operation &inner : block_.without_terminator()) {
    int64_t mask = 0;
    auto join = [&](int64_t other) {
      if (mask != 0 && other != 0)
        joins.push_back({&inner, mask, other});
      mask |= other;
    };
    if (isa<BroadcastOp>(inner)) {
      join(depends[inner.getOperand(0)]);
      join(runtime::asSizes(sizesOperand(&inner)));
    } else if (inner.hasTrait<Elementwise>()) {
      for (Value operand : inner.getOperands())
        join(depends[operand]);
    } else if (!isa<ReduceToOp>(inner) &&
               !(isa<ConstantOp>(inner) && rankOf(inner.getResult(0)) == 0)) {
      fail("cannot hold ", inner.getName().getStringRef().str());
    }
    depends[inner.getResult(0)] = mask;
    rank = std::max(rank, rankOf(inner.getResult(0)));
  }

  int64_t all = 0;
  for (Value result : block_.back().getOperands()) {
    DType dtype = describe(result).dtype;
    if (auto sum = result.getDefiningOp<ReduceToOp>())
      outputs.push_back(
          {sum.getInput(), accumulatorOf(dtype), depends[sum.getInput()], sizesOperand(sum)});
    else
      outputs.push_back({result, dtype, depends[result], -1});
    all |= outputs.back().depends;
  }
  for (BlockArgument argument : block_.getArguments())
    if ((all & runtime::asData(argument.getArgNumber())) != 0)
      inputs.push_back({argument, describe(argument).dtype, rankOf(argument) == 0});
}

SmallVector<Lanes, 4> KernelBody::emit(Target &target, ArrayRef<Lanes> values) const {
  DenseMap<Value, Lanes> computed;
  for (auto [input, lanes] : llvm::zip(inputs, values))
    computed[input.argument] = lanes;
  for (Operation &op : block_.without_terminator()) {
    auto operands =
        llvm::map_to_vector(op.getOperands(), [&](Value x) { return computed.lookup(x); });
    computed[op.getResult(0)] =
        isa<BroadcastOp, ReduceToOp>(op) ? operands[0] : emitScalarOp(target, &op, operands);
  }
  return llvm::map_to_vector<4>(outputs, [&](const Output &output) {
    return convert(target, computed[output.value], output.dtype);
  });
}

} // namespace sparse_mlir::compiler
