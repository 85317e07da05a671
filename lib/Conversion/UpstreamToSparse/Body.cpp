#include "Body.h"

#include "Formulas.h"
#include "sparse-mlir/Dialect/Plan/IR/GraphBuilder.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/IR/IRMapping.h"

namespace sparse_mlir::compiler::upstream {
namespace {

/// Whether `op` gives 0 where all its sparse operands are absent. MLIR's folders know.
bool keepsZeros(Operation *op, ArrayRef<Field> operands) {
  if (!llvm::all_of(operands, [](const Field &x) { return x.isSparse() || x.constant; }))
    return false;
  // These have no folders.
  if (op->getName().getDialectNamespace() == "complex")
    return llvm::all_of(operands, [](const Field &x) { return x.isSparse(); }) &&
           llvm::is_contained<StringRef>({"abs", "conj", "create", "expm1", "im", "log1p", "neg",
                                          "neq", "re", "sign", "sin", "sqrt", "tan", "tanh"},
                                         op->getName().stripDialect());
  Block scratch;
  OpBuilder builder(op->getContext());
  builder.setInsertionPointToEnd(&scratch);
  OperationState state(op->getLoc(), op->getName());
  for (auto [operand, type] : llvm::zip(operands, op->getOperandTypes())) {
    auto number = dyn_cast_or_null<TypedAttr>(
        operand.isSparse() ? builder.getZeroAttr(elementOf(type)) : operand.constant);
    if (!number)
      return false;
    state.addOperands(arith::ConstantOp::create(builder, op->getLoc(), number).getResult());
  }
  state.addTypes(elementOf(op->getResultTypes()[0]));
  state.addAttributes(op->getAttrDictionary().getValue());
  SmallVector<OpFoldResult> folded;
  if (failed(builder.create(state)->fold(folded)) || folded.empty())
    return false;
  auto operand = dyn_cast<Value>(folded[0]);
  return isZero(operand ? constantOf(operand) : cast<Attribute>(folded[0]));
}

Support unionOfSparse(LoopNest &nest, ArrayRef<Field> fields) {
  Support support;
  for (const Field &field : fields)
    if (field.isSparse())
      support = support.isSparse() ? nest.unionOf(support, field) : field;
  return support;
}

Support supportOf(LoopNest &nest, Operation *op, ArrayRef<Field> operands) {
  if (llvm::none_of(operands, [](const Field &x) { return x.isSparse(); }))
    return {};
  if (isa<arith::AndIOp>(op) || counterpartOf(op) == "multiply")
    return nest.intersection(operands[0], operands[1]);
  if (counterpartOf(op) == "divide" ||
      isa<arith::DivUIOp, arith::FloorDivSIOp, arith::CeilDivSIOp, arith::RemSIOp, arith::RemUIOp,
          arith::ShLIOp, arith::ShRSIOp, arith::ShRUIOp>(op))
    return operands[0];
  auto mayBeAbsent = [](const Field &x) { return x.isSparse() || isZero(x.constant); };
  if (isa<arith::SelectOp>(op) && mayBeAbsent(operands[2])) {
    if (mayBeAbsent(operands[1]))
      return unionOfSparse(nest, operands.drop_front());
    return operands[0].isSparse() ? unionOfSparse(nest, {operands[0], operands[2]}) : Support();
  }
  return keepsZeros(op, operands) ? unionOfSparse(nest, operands) : Support();
}

Value yieldOf(Region &region) { return region.front().getTerminator()->getOperand(0); }

} // namespace

Field elementwise(LoopNest &nest, Operation *op, ArrayRef<Field> operands) {
  if (op->getNumResults() != 1 || operands.empty() || op->getNumRegions() != 0)
    fail("cannot be imported as an elementwise op");
  StringRef name = counterpartOf(op);
  bool hasZero = llvm::any_of(operands, [](const Field &x) { return isZero(x.constant); });
  if (name == "multiply" || ((name == "add" || name == "subtract") && !hasZero))
    return nest.arithmetic(name, operands[0], operands[1]);
  return nest.map(supportOf(nest, op, operands), operands,
                  [&](ValueRange values) { return formula(nest.emit, op, values); });
}

SmallVector<Value> capturedBy(Region &region) {
  SetVector<Value> captured;
  for (Operation &op : region.front())
    for (Value operand : op.getOperands())
      if (operand.getParentRegion() != &region)
        captured.insert(operand);
  return llvm::to_vector(captured);
}

Body::Body(LoopNest &nest, Block &block) : nest(nest), block_(block) {
  for (Operation &op : block.without_terminator())
    if (!isMemoryEffectFree(&op))
      fail("cannot be imported with '", spelled(op.getName()), "', which has an effect");
}

SmallVector<Operation *> Body::slice(Value scalar, function_ref<bool(Value)> isWanted) const {
  SetVector<Operation *> ops;
  for (SmallVector<Value> next = {scalar}; !next.empty();) {
    Value value = next.pop_back_val();
    Operation *op = value.getDefiningOp();
    if (op && op->getBlock() == &block_ && !isShaped(value.getType()) && isWanted(value) &&
        ops.insert(op))
      llvm::append_range(next, op->getOperands());
  }
  auto ordered = llvm::to_vector(ops);
  llvm::sort(ordered, [](Operation *a, Operation *b) { return a->isBeforeInBlock(b); });
  return ordered;
}

Field Body::fieldOf(Value scalar) {
  if (isShaped(scalar.getType()))
    fail("cannot be imported with a whole tensor in the body of a loop nest");
  Location outer = nest.emit.location;
  for (Operation *op :
       slice(scalar, [&](Value x) { return !fields_.contains(x) && !constantOf(x); })) {
    // After a failure it stays, and so the error is at this op.
    nest.emit.location = namedLocation(op);
    Field field = evaluate(op);
    define(op->getResult(0), field);
  }
  nest.emit.location = outer;
  if (!fields_.contains(scalar)) {
    Attribute number = constantOf(scalar);
    define(scalar, number ? nest.constant(number, scalar.getType()) : Field{nest.emit.box(scalar)});
  }
  return fields_[scalar];
}

Field Body::evaluate(Operation *op) {
  if (isNamed(op, "linalg.index"))
    return nest.indexOf(op->getAttrOfType<IntegerAttr>("dim").getInt());
  if (isNamed(op, "sparse_tensor.unary"))
    return unary(op);
  if (isNamed(op, "sparse_tensor.binary"))
    return binary(op);
  if (isNamed(op, "sparse_tensor.select")) {
    Field input = fieldOf(op->getOperand(0));
    return nest.map(nest.where(inRegion(op->getRegion(0), input, input)), input,
                    [](ValueRange kept) { return kept[0]; });
  }
  if (isNamed(op, "sparse_tensor.reduce"))
    fail("can be imported only if it joins a term with the output, and is yielded");
  if (isa<tensor::ExtractOp>(op))
    return extract(op);
  if (auto dim = dyn_cast<tensor::DimOp>(op); dim && knownCount(dim.getIndex()))
    return {nest.emit.apply("dim", imported(dim.getSource()),
                            nest.emit.axis(*knownCount(dim.getIndex())))};
  auto operands = llvm::map_to_vector(op->getOperands(), [&](Value x) { return fieldOf(x); });
  if (op->getNumResults() == 1 && op->getNumRegions() == 0)
    if (Support support = supportOf(nest, op, operands); support.isSparse()) {
      auto needed =
          llvm::map_to_vector(op->getOperands(), [&](Value x) { return fieldAt(x, support); });
      if (!llvm::equal(needed, operands,
                       [](const Field &a, const Field &b) { return a.value == b.value; }))
        return nest.map(support, needed, [&](ValueRange x) { return formula(nest.emit, op, x); });
    }
  return elementwise(nest, op, operands);
}

Field Body::fieldAt(Value scalar, const Support &support) {
  auto isWasteful = [&](Value value) {
    Field field = fieldOf(value);
    auto shared = llvm::count_if(field.loops,
                                 [&](unsigned x) { return llvm::is_contained(support.loops, x); });
    return !field.isSparse() && shared >= std::min<int64_t>(2, std::ssize(support.loops)) &&
           value.getDefiningOp()->hasTrait<OpTrait::Elementwise>();
  };
  DenseMap<Value, Field> restricted;
  auto best = [&](Value x) { return restricted.contains(x) ? restricted[x] : fieldOf(x); };
  Location outer = nest.emit.location;
  for (Operation *op : slice(scalar, isWasteful)) {
    nest.emit.location = namedLocation(op);
    Field field = nest.map(support, llvm::map_to_vector(op->getOperands(), best),
                           [&](ValueRange x) { return formula(nest.emit, op, x); });
    restricted[op->getResult(0)] = field;
  }
  nest.emit.location = outer;
  return best(scalar);
}

Field Body::extract(Operation *op) {
  Emitter &emit = nest.emit;
  Value table = imported(op->getOperand(0));
  if (table.getParentBlock() == &block_ || !isDense(table.getType()))
    fail("can be imported in a loop nest only for a dense tensor from outside it");
  auto indices =
      llvm::map_to_vector(op->getOperands().drop_front(), [&](Value x) { return fieldOf(x); });
  Extents extents = emit.extentsOf(table);
  return nest.map({}, indices, [&](ValueRange position) {
    Value flat = emit.count(0);
    for (auto [index, extent] : llvm::zip(position, extents)) {
      // Fails on an index that is out of its own dimension's range.
      Value checked = emit.apply("gather", {emit.iota(extent), index});
      flat = emit.apply("add", {emit.apply("multiply", {flat, extent}), checked});
    }
    return emit.apply("gather", {emit.reshape(table, emit.product(extents)), flat});
  });
}

Value Body::inRegion(Region &region, ValueRange arguments, ValueRange captured) {
  IRMapping tensors;
  tensors.map(region.getArguments(), arguments);
  tensors.map(capturedBy(region), captured);
  Location outer = nest.emit.location;
  for (Operation &op : region.front().without_terminator()) {
    nest.emit.location = namedLocation(&op);
    if (op.getNumResults() != 1 || op.getNumRegions() != 0)
      fail("cannot be imported as an elementwise op");
    Value result = op.getResult(0);
    auto operands =
        llvm::map_to_vector(op.getOperands(), [&](Value x) { return tensors.lookup(x); });
    Attribute number = constantOf(result);
    tensors.map(result, number ? nest.emit.constant(number, result.getType())
                               : formula(nest.emit, &op, operands));
  }
  nest.emit.location = outer;
  return tensors.lookup(yieldOf(region));
}

Field Body::inRegion(Region &region, const Support &support, ArrayRef<Field> arguments) {
  SmallVector<Field> operands(arguments);
  for (Value scalar : capturedBy(region))
    operands.push_back(support.isSparse() ? fieldAt(scalar, support) : fieldOf(scalar));
  auto yielded = [&](ValueRange values) {
    return inRegion(region, values.take_front(arguments.size()),
                    values.drop_front(arguments.size()));
  };
  return nest.map(support, operands, yielded, /*usesAll=*/false);
}

Field Body::unary(Operation *op) {
  Field input = fieldOf(op->getOperand(0));
  Region &present = op->getRegion(0);
  Region &absent = op->getRegion(1);
  Field result =
      present.empty() ? nest.nowhere(op->getResultTypes()[0]) : inRegion(present, input, input);
  if (absent.empty() || !input.isSparse())
    return result;
  return nest.arithmetic("add", result, inRegion(absent, nest.difference({}, input), {}));
}

Field Body::binary(Operation *op) {
  std::array<Field, 2> sides = {fieldOf(op->getOperand(0)), fieldOf(op->getOperand(1))};
  SmallVector<Field> parts;
  if (Region &overlap = op->getRegion(0); !overlap.empty())
    parts.push_back(inRegion(overlap, nest.intersection(sides[0], sides[1]), sides));
  for (int side : {0, 1}) {
    Region &alone = op->getRegion(1 + side);
    bool isIdentity = op->hasAttr(side == 0 ? "left_identity" : "right_identity");
    if (!sides[1 - side].isSparse() || (alone.empty() && !isIdentity))
      continue;
    Support support = nest.difference(sides[side], sides[1 - side]);
    parts.push_back(isIdentity ? nest.map(support, sides[side], [](ValueRange x) { return x[0]; })
                               : inRegion(alone, support, sides[side]));
  }
  // No two parts share an iteration.
  Field result = parts.empty() ? nest.nowhere(op->getResultTypes()[0]) : parts.pop_back_val();
  for (const Field &part : parts)
    result = nest.arithmetic("add", result, part);
  return result;
}

} // namespace sparse_mlir::compiler::upstream
