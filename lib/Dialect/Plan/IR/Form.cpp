#include "Form.h"

namespace sparse_mlir::compiler::plan {
namespace {

/// Knows only what types and constant shapes say.
class DeclaredSizes final : public SizeSource {
public:
  Extents of(Value shaped) override { return constants(describe(shaped).shape); }
  Extent entriesOf(Value) override { return {kAnySize}; }
  Extents ofPlan(Value) override { return {}; }

  Extents contents(Value sizes, int length) override {
    auto made = sizes.getDefiningOp<MakeShapeOp>();
    bool isConstant = made && made.getPicks().empty() && std::ssize(made.getSizes()) == length;
    return isConstant ? constants(toIntegers(made.getSizes())) : unknown(length);
  }
};

void requireInferredSizes(SizedOp op, OpResult result) {
  DeclaredSizes sizes;
  Shape inferred;
  for (const Extent &extent : op.inferSizes(sizes, result.getResultNumber()))
    inferred.append(std::max(extent.constant, kAnySize));
  Shape declared = describe(result).shape;
  if (!std::ranges::equal(inferred, declared,
                          [](int64_t a, int64_t b) { return a == b || std::min(a, b) < 0; }))
    fail("gives the shape ", inferred, ", but its result has ", declared);
}

} // namespace

LogicalResult verifyPlanOp(SizedOp op, function_ref<bool(Form)> isWellFormed) {
  return runCheck(op, [&] {
    if (!isWellFormed({op}))
      fail("has operands or results of the wrong rank or element type");
    for (OpResult result : op->getResults())
      if (isShaped(result.getType()))
        requireInferredSizes(op, result);
  });
}

bool Form::share(std::initializer_list<unsigned> operands, Value reference) const {
  DType dtype = describe(reference ? reference : op->getResult(0)).dtype;
  return llvm::all_of(operands, [&](unsigned operand) {
    return operand >= op->getNumOperands() || describe(op->getOperand(operand)).dtype == dtype;
  });
}

bool Form::alike(std::initializer_list<unsigned> operands) const {
  return out() >= 1 && areAlike(op->getResults(), op->getResult(0)) &&
         llvm::all_of(operands, [&](unsigned operand) {
           return areAlike(op->getOperand(operand), op->getResult(0));
         });
}

bool Form::passesOn() const {
  return areAlike(op->getOperand(0), op->getResult(0)) &&
         op->getOperand(0).getType().getTypeID() == op->getResult(0).getType().getTypeID();
}

bool Form::permutes(ArrayAttr permutation) const {
  return std::ranges::is_permutation(toIntegers(permutation),
                                     llvm::to_vector(llvm::seq<int64_t>(in(0))));
}

bool areAlike(ValueRange values, Value like) {
  return !values.empty() && llvm::all_of(values, [&](Value value) {
    return rankOf(value) == rankOf(like) && Form::has(value, describe(like).dtype);
  });
}

bool isSolvable(Value pattern, Value values) {
  DType dtype = describe(values).dtype;
  return rankOf(pattern) >= 2 && rankOf(values) == 1 && !isInteger(dtype) && !isHalf(dtype);
}

} // namespace sparse_mlir::compiler::plan
