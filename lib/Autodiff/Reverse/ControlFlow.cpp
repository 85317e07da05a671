// The backward code of a region is first built as if it could see the region's values. Those that
// it does use then go on a tape.
#include "Pullback.h"
#include "Residuals.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

namespace sparse_mlir::compiler {
namespace {

/// A `while` has been rotated, so that its first region only passes its arguments on.
Block &bodyOf(Operation *loop) { return loop->getRegions().back().front(); }

void appendOperand(Operation *op, Value value) { op->insertOperands(op->getNumOperands(), value); }

} // namespace

SmallVector<Value> Pullback::capturedBy(Operation *op) const {
  SetVector<Value> captured;
  forEachOp(op, [&](Operation *inner) {
    for (Value operand : inner->getOperands())
      if (wants(operand) && !isDefinedIn(operand, op))
        captured.insert(operand);
  });
  return {captured.begin(), captured.end()};
}

Operation *Pullback::widen(Operation *op, TypeRange types) {
  Operation *wider = withResultTypes(op, types);
  for (auto [old, result] : llvm::zip(op->getResults(), wider->getResults())) {
    sizes_.inherit(result, old);
    old.replaceAllUsesWith(result);
  }
  op->dropAllReferences();
  op->remove();
  replaced_.push_back(op);
  return wider;
}

Value Pullback::appendResult(Operation *&op, Type type) {
  auto types = llvm::to_vector(op->getResultTypes());
  types.push_back(type);
  op = widen(op, types);
  return op->getResults().back();
}

Value Pullback::carry(Operation *&loop, Value initial, function_ref<Value(Value)> next) {
  InsertionGuard guard(*this);
  appendOperand(loop, initial);
  for (Region &region : loop->getRegions()) {
    Block &block = region.front();
    Value carried = block.addArgument(initial.getType(), location);
    setInsertionPoint(block.getTerminator());
    appendOperand(block.getTerminator(), &block == &bodyOf(loop) ? next(carried) : carried);
  }
  return appendResult(loop, initial.getType());
}

void Pullback::reverseLoop(Operation *loop) {
  Block &body = bodyOf(loop);
  size_t count = loop->getNumResults();
  auto initials = llvm::to_vector(ValueRange(loop->getOperands()).take_back(count));
  auto arguments = llvm::to_vector(ValueRange(body.getArguments()).take_back(count));
  auto carried =
      llvm::filter_to_vector(llvm::seq(count), [&](size_t i) { return wants(arguments[i]); });
  SmallVector<Value> captured = capturedBy(loop);
  SmallVector<Value> starts;
  for (size_t index : carried)
    starts.push_back(cotangentOrZeros(loop->getResult(index)));
  for (Value value : captured)
    starts.push_back(cotangentOrZeros(value));

  // The backward loop has as many iterations; its own counter is of no use.
  GraphBuilder before(loop);
  SmallVector<Value> bounds;
  if (isa<scf::ForOp>(loop)) {
    bounds = llvm::to_vector(ValueRange(loop->getOperands()).take_front(3));
  } else {
    Value zero = arith::ConstantIndexOp::create(before, location, 0);
    Value one = arith::ConstantIndexOp::create(before, location, 1);
    Value trips =
        carry(loop, zero, [&](Value n) { return arith::AddIOp::create(*this, location, n, one); });
    bounds = {zero, trips, one};
  }
  auto reversed = scf::ForOp::create(*this, location, bounds[0], bounds[1], bounds[2], starts,
                                     [](OpBuilder &, Location, Value, ValueRange) {});
  reversed.setUnsignedCmp(loop->hasAttr("unsignedCmp"));
  Block &backward = *reversed.getBody();
  ValueRange incoming = reversed.getRegionIterArgs();

  Cotangents outer = std::exchange(cotangents_, Cotangents());
  setInsertionPointToStart(&backward);
  for (auto [value, sum] : llvm::zip(captured, incoming.drop_front(carried.size())))
    cotangents_[value] = sum;
  for (size_t slot = 0; slot < carried.size(); ++slot)
    add(body.getTerminator()->getOperand(carried[slot]), [&] { return incoming[slot]; });
  reverse(body);
  location = reversed.getLoc();
  SmallVector<Value> outgoing;
  for (size_t index : carried)
    outgoing.push_back(cotangentOrZeros(arguments[index]));
  for (Value value : captured)
    outgoing.push_back(cotangent(value));
  scf::YieldOp::create(*this, location, outgoing);
  cotangents_ = std::move(outer);

  Type tapeType = TapeType::get(context);
  Value popped = backward.addArgument(tapeType, location);
  Value rest;
  Value tape = carry(loop, GraphBuilder(loop).make<TapeNewOp>(tapeType, {}), [&](Value pushed) {
    rest = recordResiduals(*this, body, pushed, backward, popped);
    return pushed;
  });
  appendOperand(backward.getTerminator(), rest);
  Operation *result = reversed;
  appendOperand(result, tape);
  appendResult(result, tapeType);

  setInsertionPointAfter(result);
  for (auto [value, sum] : llvm::zip(captured, result->getResults().drop_front(carried.size())))
    cotangents_[value] = sum;
  for (size_t slot = 0; slot < carried.size(); ++slot)
    add(initials[carried[slot]], [&] { return result->getResult(slot); });
}

void Pullback::reverseBranch(Operation *branch) {
  SmallVector<Value> captured = capturedBy(branch);
  auto types = llvm::map_to_vector(captured, [&](Value value) { return cotangentType(value); });
  auto reversed = scf::IfOp::create(*this, location, types, branch->getOperand(0), true, true);
  Cotangents outer = cotangents_;
  for (auto [forward, backward] : llvm::zip(branch->getRegions(), reversed->getRegions())) {
    setInsertionPointToStart(&backward.front());
    for (OpResult result : branch->getResults())
      if (Value incoming = outer.lookup(result))
        add(forward.front().back().getOperand(result.getResultNumber()), [&] { return incoming; });
    reverse(forward.front());
    location = reversed.getLoc();
    scf::YieldOp::create(*this, location, llvm::map_to_vector(captured, [&](Value value) {
      return cotangentOrZeros(value);
    }));
    cotangents_ = outer;
  }

  Type tapeType = TapeType::get(context);
  Value empty = GraphBuilder(branch).make<TapeNewOp>(tapeType, {});
  Value tape = appendResult(branch, tapeType);
  for (auto [forward, backward] : llvm::zip(branch->getRegions(), reversed->getRegions())) {
    Value pushed = empty;
    recordResiduals(*this, forward.front(), pushed, backward.front(), tape);
    appendOperand(forward.front().getTerminator(), pushed);
  }
  setInsertionPointAfter(reversed);
  for (auto [value, sum] : llvm::zip(captured, reversed.getResults()))
    cotangents_[value] = sum;
}

} // namespace sparse_mlir::compiler
