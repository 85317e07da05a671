#include "Composer.h"

#include "sparse-mlir/Dialect/Sparse/Transforms/Transforms.h"
#include "sparse-mlir/Support/Error.h"

namespace sparse_mlir::compiler::sparse {

Composer::Composer(Operation *composite) : GraphBuilder(composite) {
  location = namedLocation(composite);
}

Value Composer::widen(Value value) {
  ValueType type = describe(value);
  type.dtype = accumulatorOf(type.dtype);
  return castTo(typeOf(context, type), value);
}

SmallVector<Value> Composer::expanded(Operation *op) {
  auto composite = dyn_cast<CompositeOp>(op);
  if (!composite)
    return op->getResults();
  Composer inner(op);
  // With a dense result, a function of one operand applies to the absent zeros too.
  if (op->hasTrait<Elementwise>() && op->getNumOperands() == 1 && isDense(op->getResultTypes()[0]))
    op->setOperand(0, inner.apply<ToDenseOp>(op->getOperand(0)));
  SmallVector<Value> results;
  try {
    results = composite.decompose(inner);
  } catch (const Error &error) {
    std::ignore = reportAt(inner.location, error.what());
    throw Reported();
  }
  for (auto [result, type] : llvm::zip_equal(results, op->getResultTypes()))
    result = inner.castTo(type, result);
  op->replaceAllUsesWith(results);
  op->erase();
  return results;
}

LogicalResult decompose(func::FuncOp function) {
  try {
    function.walk([](CompositeOp op) { Composer(op).expanded(op); });
    return success();
  } catch (const Composer::Reported &) {
    return failure();
  }
}

} // namespace sparse_mlir::compiler::sparse
