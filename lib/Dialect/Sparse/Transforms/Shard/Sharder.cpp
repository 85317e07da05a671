// Functions, calls and control flow.
#include "Sharder.h"

#include "Samples.h"
#include "sparse-mlir/Dialect/Utils/Channels.h"

#include "mlir/IR/IRMapping.h"

namespace sparse_mlir::compiler::sparse {
namespace {

Axes axesOf(ArrayRef<Placed> values) {
  auto axes = llvm::map_range(values, [](const Placed &value) { return value.axis; });
  return {axes.begin(), axes.end()};
}

/// The local values, then the divisions of the split ones.
SmallVector<Value> withDivisions(ArrayRef<Placed> values) {
  auto flat = llvm::map_to_vector(values, [](const Placed &value) { return value.local; });
  for (const Placed &value : values)
    if (value.isSplit())
      flat.push_back(value.division);
  return flat;
}

/// The inverse of `withDivisions`.
Sharder::Results fromDivisions(ValueRange flat, const Axes &axes) {
  Sharder::Results values;
  size_t next = axes.size();
  for (auto [value, axis] : llvm::zip(flat, axes))
    values.push_back({value, axis, axis == Placed::kReplicated ? Value() : flat[next++]});
  return values;
}

} // namespace

Placed shardLocally(Sharder &sharder, Operation *op) {
  Placed input = sharder.placed(op->getOperand(0));
  SmallVector<Value> operands = {input.local};
  for (Value further : op->getOperands().drop_front())
    operands.push_back(sharder.vary(sharder.whole(further)));
  if (input.axis >=
      std::min(describe(input.local).sparseRank(), describe(op->getResult(0)).sparseRank()))
    refuse("its operand is split along a dense dimension");
  return sharder.apply(op, operands, input.axis, input.division);
}

void requireOtherAxis(int axis, const Placed &input) {
  if (axis == input.axis)
    refuse("it works along axis ", axis, ", which is split");
}

Value Sharder::whole(Value original) const {
  if (placed(original).isSplit())
    refuse("every rank would need all of an operand that is split");
  return placed(original).local;
}

Value Sharder::copy(Operation *op, Type type, ValueRange operands) {
  return create(OperationState(location, op->getName(), operands, type,
                               op->getAttrDictionary().getValue()))
      ->getResult(0);
}

Specialized Sharder::rewrite(func::FuncOp function, const Axes &arguments, bool isEntry) {
  location = namedLocation(function);
  if (!function.getBody().hasOneBlock() || function->hasAttr(kSplit))
    refuse("it must be a function of one block, before --sparse-split");
  inlineCalls(function, state_.symbols, findRecursiveFunctions(state_.symbols));
  if (failed(decompose(function)))
    refuse("one of its ops cannot be decomposed");
  clearInsertionPoint();
  auto copied =
      func::FuncOp::create(*this, function.getLoc(), function.getName(), getFunctionType({}, {}));
  copied.setPrivate();
  state_.symbols.insert(copied, std::next(function->getIterator()));
  Block *block = createBlock(&copied.getBody());
  for (auto [argument, axis] : llvm::zip(function.getArguments(), arguments))
    placed_[argument] = {block->addArgument(localType(argument.getType(), axis), location), axis};
  for (Value argument : function.getArguments()) {
    Placed &value = placed_[argument];
    if (value.isSplit())
      value.division =
          isEntry ? locate(dim(value.local, 0)) : Value(block->addArgument(sizesType(), location));
  }

  rewriteOps(function.front(), nullptr);
  Operation *end = function.front().getTerminator();
  location = namedLocation(end);
  auto results = llvm::map_to_vector(end->getOperands(), [&](Value x) { return placed(x); });
  SmallVector<Value> returned = withDivisions(results);
  if (isEntry) {
    if (llvm::any_of(results, [](const Placed &result) { return result.isSampled(); }))
      refuseSampled();
    if (llvm::any_of(results, [](const Placed &result) { return result.axis > 0; }))
      refuse("a result is split along another axis than the first; transpose it");
    returned.truncate(results.size());
  }
  func::ReturnOp::create(*this, end->getLoc(), returned);
  copied.setType(getFunctionType(block->getArgumentTypes(), ValueRange(returned).getTypes()));
  return {copied, axesOf(results)};
}

void Sharder::rewriteOps(Block &block, Flow *flow) {
  for (Operation &op : block.without_terminator()) {
    location = namedLocation(&op);
    Results results = rewriteOp(&op);
    for (auto [original, result] : llvm::zip(op.getResults(), results))
      placed_[original] = result;
  }
  if (flow)
    copyWithFlow(block.getTerminator(), *flow);
}

Sharder::Results Sharder::rewriteOp(Operation *op) {
  if (isControlFlow(op))
    return rewriteControlFlow(op);
  if (llvm::none_of(op->getOperands(), [&](Value operand) { return placed(operand).isSplit(); })) {
    IRMapping mapping;
    for (Value operand : op->getOperands())
      mapping.map(operand, placed(operand).local);
    return llvm::map_to_vector<2>(clone(*op, mapping)->getResults(),
                                  [](Value result) { return Placed{result}; });
  }
  if (isa<func::CallOp>(op) || (isDerivative(op) && !isa<JacobianOp>(op)))
    return rewriteCall(op);
  if (isa<SampleNeighborsOp>(op) ||
      llvm::any_of(op->getOperands(), [&](Value operand) { return placed(operand).isSampled(); }))
    return shardSampled(*this, op);
  if (isa<CheckpointSaveOp, CheckpointRestoreOp>(op))
    return rewriteCheckpoint(op);
  auto shardable = dyn_cast<ShardableOp>(op);
  if (!shardable)
    refuse("every rank would need all of an operand that is split");
  Results results;
  shardable.shard(*this, results);
  // Results that the rule leaves out come from the same op as the first, and are split alike.
  Placed result = results.front();
  for (unsigned index = results.size(); index < op->getNumResults(); ++index)
    results.push_back(
        {result.local.getDefiningOp()->getResult(index), result.axis, result.division});
  return results;
}

/// Takes everything to be replicated, and starts again whenever more turns out to be split.
Sharder::Results Sharder::rewriteControlFlow(Operation *op) {
  Flow flow;
  for (const Channel &channel : channelsOf(op))
    for (OpOperand *source : channel.sources)
      flow.sources[source] = Placed::kReplicated;
  for (;;) {
    flow.isSettled = true;
    Operation *copied = copyWithFlow(op, flow);
    for (auto [original, region] : llvm::zip(op->getRegions(), copied->getRegions())) {
      if (original.empty() || !flow.isSettled)
        continue;
      InsertionGuard guard(*this);
      Block *block = createBlock(&region);
      for (Value argument : original.getArguments()) {
        int axis = flow.targets.lookup_or(argument, Placed::kReplicated);
        Value local = block->addArgument(localType(argument.getType(), axis), location);
        placed_[argument] = {local, axis,
                             axis < 0 ? Value() : block->addArgument(sizesType(), location)};
      }
      rewriteOps(original.front(), &flow);
    }
    if (flow.isSettled)
      return unflatten(op->getResults(), copied->getResults(), flow);
    copied->erase();
    for (const Channel &channel : channelsOf(op)) {
      int axis = Placed::kReplicated;
      for (OpOperand *source : channel.sources)
        axis = std::max(axis, flow.sources[source]);
      for (OpOperand *source : channel.sources)
        flow.sources[source] = axis;
      for (Value target : channel.targets)
        flow.targets[target] = axis;
    }
  }
}

/// Without its regions' contents. Each split value is followed by its division.
Operation *Sharder::copyWithFlow(Operation *op, Flow &flow) {
  location = namedLocation(op);
  OperationState state(op->getLoc(), op->getName());
  for (OpOperand &operand : op->getOpOperands()) {
    Placed value = placed(operand.get());
    int axis = flow.sources.lookup_or(&operand, Placed::kReplicated);
    if (axis != Placed::kReplicated) {
      value = split(operand.get(), axis);
      state.addOperands({value.local, value.division});
      continue;
    }
    state.addOperands(value.local);
    if (value.isSplit()) {
      flow.sources[&operand] = value.axis;
      flow.isSettled = false;
    }
  }
  for (Value result : op->getResults()) {
    int axis = flow.targets.lookup_or(result, Placed::kReplicated);
    state.addTypes(localType(result.getType(), axis));
    if (axis != Placed::kReplicated)
      state.addTypes(sizesType());
  }
  state.addAttributes(op->getAttrDictionary().getValue());
  for (unsigned region = 0; region < op->getNumRegions(); ++region)
    state.addRegion();
  return create(state);
}

Sharder::Results Sharder::unflatten(ValueRange originals, ValueRange flat, const Flow &flow) {
  Results results;
  auto next = flat.begin();
  for (Value original : originals) {
    Placed &result = results.emplace_back(
        Placed{*next++, flow.targets.lookup_or(original, Placed::kReplicated)});
    if (result.isSplit())
      result.division = *next++;
  }
  return results;
}

Specialized Sharder::specialize(func::FuncOp callee, const Axes &arguments) {
  auto [known, isNew] = state_.specialized.try_emplace({callee, arguments});
  if (isNew) {
    InsertionGuard guard(*this);
    DenseMap<Value, Placed> outer;
    outer.swap(placed_);
    Location place = location;
    known->second = rewrite(callee, arguments, false);
    placed_ = std::move(outer);
    location = place;
  } else if (!known->second.function) {
    refuse("it is recursive; use a loop");
  }
  return known->second;
}

Sharder::Results Sharder::rewriteCall(Operation *op) {
  auto original =
      state_.symbols.lookup<func::FuncOp>(op->getAttrOfType<FlatSymbolRefAttr>("callee").getAttr());
  auto arguments = llvm::map_to_vector(op->getOperands().take_front(original.getNumArguments()),
                                       [&](Value argument) { return placed(argument); });
  if (original->hasAttr(kCustomVjp))
    refuse("its function has a custom gradient");
  if (isDerivative(op))
    requireUnsampledDerivatives(*this, op, original);
  auto [callee, axes] = specialize(original, axesOf(arguments));
  SmallVector<Value> operands = withDivisions(arguments);
  auto types = llvm::to_vector(callee.getResultTypes());

  SmallVector<Placed> cotangents(axes.size());
  auto next = op->operand_begin() + original.getNumArguments();
  for (auto [index, type] : llvm::enumerate(original.getResultTypes())) {
    if (!isa<VjpOp>(op) || !isInexact(type))
      continue;
    cotangents[index] = axes[index] < 0 ? Placed{whole(*next)} : split(*next, axes[index]);
    operands.push_back(cotangents[index].local);
    ++next;
  }
  // The derivatives that follow the results are each split like one argument, or like one result.
  SmallVector<int64_t> wrt, inexact;
  if (isa<JvpOp>(op)) {
    for (int64_t argument : differentiatedArguments(op)) {
      const Placed &primal = arguments[argument];
      operands.push_back(primal.isSplit() ? split(*next, primal.axis, primal.division).local
                                          : whole(*next));
      ++next;
    }
    inexact = llvm::filter_to_vector(llvm::seq<int64_t>(std::ssize(axes)),
                                     [&](int64_t index) { return isInexact(types[index]); });
  } else if (isDerivative(op)) {
    wrt = differentiatedArguments(op);
  }
  for (auto [argument, type] : llvm::zip(wrt, TypeRange(op->getResults()).take_back(wrt.size())))
    types.push_back(localType(type, arguments[argument].axis));
  for (int64_t index : inexact)
    types.push_back(callee.getResultTypes()[index]);

  NamedAttrList attributes(op->getAttrDictionary());
  attributes.set("callee", FlatSymbolRefAttr::get(callee));
  ValueRange flat = create(OperationState(op->getLoc(), op->getName(), operands, types, attributes))
                        ->getResults();
  Results results = fromDivisions(flat, axes);
  for (auto [result, cotangent] : llvm::zip(results, cotangents))
    if (cotangent.isSplit())
      requireSame(result.division, cotangent.division);
  for (auto [argument, gradient] : llvm::zip(wrt, flat.take_back(wrt.size())))
    results.push_back({gradient, arguments[argument].axis, arguments[argument].division});
  for (auto [index, tangent] : llvm::zip(inexact, flat.take_back(inexact.size())))
    results.push_back(Placed{tangent, results[index].axis, results[index].division});
  return results;
}

Sharder::Results Sharder::rewriteCheckpoint(Operation *op) {
  auto values = llvm::map_to_vector(op->getOperands(), [&](Value x) { return placed(x); });
  SmallVector<int64_t> splitOnes;
  for (auto [index, value] : llvm::enumerate(values)) {
    if (value.axis > 0)
      refuse("a checkpoint cannot hold a value that is split along another axis than the first");
    if (value.isSplit())
      splitOnes.push_back(static_cast<int64_t>(index));
  }
  SmallVector<Value> operands = withDivisions(values);
  operands.truncate(values.size());
  NamedAttrList attributes(op->getAttrDictionary());
  attributes.set("split", getI64ArrayAttr(splitOnes));
  Operation *copied = build(op->getName().getStringRef(),
                            TypeRange(ValueRange(operands)).take_front(op->getNumResults()),
                            operands, attributes.getAttrs());
  Results results;
  for (auto [result, value] : llvm::zip(copied->getResults(), values))
    results.push_back({result, value.axis, value.isSplit() ? locate(dim(result, 0)) : Value()});
  return results;
}

} // namespace sparse_mlir::compiler::sparse
