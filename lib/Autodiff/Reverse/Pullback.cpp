#include "Pullback.h"

#include "Segments.h"
#include "sparse-mlir/Autodiff/Autodiff.h"
#include "sparse-mlir/Dialect/Sparse/IR/Ops.h"
#include "sparse-mlir/Support/Error.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

namespace sparse_mlir::compiler {

void attachGradientRules(MLIRContext &context) {
  forEach(plan::Families(), [&](auto family) { attachGradientRules(family, context); });
  attachGradientRules(UpstreamOps(), context);
}

Pullback::Pullback(Operation *function, ValueRange inputs, ValueRange outputs, SymbolTable &symbols)
    : GraphBuilder(function->getRegion(0).front().getTerminator()), function_(function),
      symbols_(symbols), active_(findActiveValues(function, inputs, outputs)) {
  sizes_.analyze(function);
}

Pullback::~Pullback() {
  for (Operation *op : replaced_)
    op->destroy();
}

void Pullback::keepRowsOf(Value argument) {
  tables_.insert(argument);
  for (Operation *user : argument.getUsers())
    if (user->hasTrait<ChecksOperand>() && user->getOperand(0) == argument)
      keepRowsOf(user->getResult(0));
}

Type Pullback::cotangentType(Value value) {
  if (!isObject(value.getType()))
    return tensorType(0, value);
  if (isSparse(value.getType()))
    return tensorType(1 + describe(value).denseDims, value);
  Type type = eraseSizes(value.getType());
  if (!isTable(value))
    return type;
  return CooType::get(context, cast<ShapedType>(type).getShape(), elementOf(type),
                      rankOf(value) - 1);
}

Value Pullback::cotangentOrZeros(Value value) {
  if (Value known = cotangent(value))
    return known;
  Type type = value.getType();
  if (isa<TapeType>(type))
    return make<TapeZerosOp>(type, value);
  Value zero = constant(0.0, elementOf(type));
  if (isTable(value)) {
    SizeList noRows = sizesOf(value);
    noRows[0] = 0;
    Value noIndex = broadcast(constant(0.0, getI64Type()), Size(0));
    return make<sparse::GatherGradOp>(cotangentType(value),
                                      {value, noIndex, broadcast(zero, noRows)});
  }
  if (isSparse(type))
    value = storedValuesOf(value);
  return isObject(type) ? broadcast(zero, sizesOf(value)) : zero;
}

void Pullback::accumulate(Value value, Value more) {
  Value known = cotangent(value);
  if (isTable(value) && !isSparse(more.getType()))
    fail("uses an argument whose gradient is declared sparse, which allows only sparse.gather on "
         "axis 0; declare that gradient dense, or use sparse.stop_gradient here");
  // The gradient of a gather then goes straight into the known one, and needs no zeros of its own.
  if (auto sums = more.getDefiningOp<GroupSumOp>();
      known && sums && !sums.getBase() && more.use_empty())
    more = make<GroupSumOp>(more.getType(), {sums.getPlan(), sums.getValues(), known},
                            integer("axis", sums.getAxis()));
  else if (known)
    more = isTable(value) ? make<sparse::AddOp>(more.getType(), {known, more})
                          : map<AddOp>({known, more});
  cotangents_[value] = more;
}

Value Pullback::conjugate(Value tensor) {
  return isComplex(describe(tensor).dtype) ? map<ConjOp>(tensor) : tensor;
}

void Pullback::reverse(Block &block) {
  reverse(llvm::to_vector(llvm::make_pointer_range(block.without_terminator())));
}

void Pullback::reverse(ArrayRef<Operation *> ops) {
  for (Operation *op : llvm::reverse(ops)) {
    if (llvm::none_of(op->getResults(), [&](Value result) { return cotangent(result); }))
      continue;
    location = op->getLoc();
    if (op->hasAttr(kSegment))
      reverseSegment(op);
    else if (isLoop(op))
      reverseLoop(op);
    else if (isa<scf::IfOp>(op))
      reverseBranch(op);
    else if (auto differentiable = dyn_cast<DifferentiableOp>(op))
      differentiable.pullBack(*this);
    else if (auto call = dyn_cast<func::CallOp>(op))
      reverseCall(call);
    else
      fail("has no gradient rule; use sparse.stop_gradient if no gradient should flow through it");
  }
}

} // namespace sparse_mlir::compiler
