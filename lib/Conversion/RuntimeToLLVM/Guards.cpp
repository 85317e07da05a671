#include "RuntimeCalls.h"
#include "sparse-mlir/Dialect/Plan/IR/GraphBuilder.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

namespace sparse_mlir::compiler {
namespace {

using Predicate = arith::CmpIPredicate;

Value constantLike(RuntimeCalls &calls, Value like, int64_t value) {
  return arith::ConstantOp::create(calls, calls.getIntegerAttr(like.getType(), value));
}

Value compare(RuntimeCalls &calls, Predicate predicate, Value x, Value y) {
  return arith::CmpIOp::create(calls, predicate, x, y);
}

/// Becomes a `while`, which can end early.
void guard(scf::ForOp loop, RuntimeCalls &calls) {
  Value step = loop.getStep();
  Value end = loop.getUpperBound();
  bool isUnsigned = loop.getUnsignedCmp();
  calls.require(compare(calls, isUnsigned ? Predicate::ugt : Predicate::sgt, step,
                        constantLike(calls, step, 0)),
                "the step must be positive");
  SmallVector<Value> initial = {loop.getLowerBound()};
  llvm::append_range(initial, loop.getInitArgs());
  auto types = llvm::to_vector(ValueRange(initial).getTypes());
  auto guarded = scf::WhileOp::create(calls, types, initial);

  Block *test = calls.createBlock(&guarded.getBefore(), {}, types,
                                  SmallVector<Location>(types.size(), loop.getLoc()));
  Value isInside =
      compare(calls, isUnsigned ? Predicate::ult : Predicate::slt, test->getArgument(0), end);
  scf::ConditionOp::create(calls, arith::AndIOp::create(calls, isInside, calls.proceed()),
                           test->getArguments());

  // Stepping no further than the end keeps the counter from overflowing.
  Value counter = loop.getInductionVar();
  Operation *yield = loop.getBody()->getTerminator();
  calls.setInsertionPoint(yield);
  Value advance = arith::MinUIOp::create(calls, step, arith::SubIOp::create(calls, end, counter));
  yield->insertOperands(0, arith::AddIOp::create(calls, counter, advance).getResult());
  guarded.getAfter().takeBody(loop.getRegion());
  loop.replaceAllUsesWith(guarded.getResults().drop_front());
  loop.erase();
}

void guard(scf::WhileOp loop, RuntimeCalls &calls) {
  scf::ConditionOp test = loop.getConditionOp();
  calls.setInsertionPoint(test);
  test.getConditionMutable().set(
      arith::AndIOp::create(calls, test.getCondition(), calls.proceed()));
}

void guard(func::CallOp call, RuntimeCalls &calls) {
  auto branch = scf::IfOp::create(calls, call.getResultTypes(), calls.enter(), true, true);
  call.replaceAllUsesWith(branch.getResults());
  call->moveBefore(branch.thenBlock(), branch.thenBlock()->end());
  calls.setInsertionPointAfter(call);
  calls.leave();
  scf::YieldOp::create(calls, call.getResults());

  calls.setInsertionPointToEnd(branch.elseBlock());
  for (Value argument : call.getOperands().drop_front())
    if (argument.getType() == calls.pointerType())
      calls.release(argument);
  scf::YieldOp::create(calls, llvm::map_to_vector(call.getResultTypes(), [&](Type type) -> Value {
                         if (type == calls.pointerType())
                           return LLVM::ZeroOp::create(calls, type);
                         return arith::ConstantOp::create(calls, calls.getZeroAttr(type));
                       }));
}

/// The processor traps on a divisor of 0, and on the lowest number over -1.
void guardDivision(Operation *op, RuntimeCalls &calls) {
  Value divisor = op->getOperand(1);
  Value isSafe = compare(calls, Predicate::ne, divisor, constantLike(calls, divisor, 0));
  calls.require(isSafe, "integer division by zero");
  Value one = constantLike(calls, divisor, 1);
  if (isa<arith::DivSIOp, arith::RemSIOp, arith::CeilDivSIOp, arith::FloorDivSIOp>(op)) {
    Value dividend = op->getOperand(0);
    Value negates = compare(calls, Predicate::eq, divisor, constantLike(calls, divisor, -1));
    Value negated = arith::SubIOp::create(calls, constantLike(calls, divisor, 0), dividend);
    op->setOperand(0, arith::SelectOp::create(calls, negates, negated, dividend));
    divisor = arith::SelectOp::create(calls, negates, one, divisor);
  }
  op->setOperand(1, arith::SelectOp::create(calls, isSafe, divisor, one));
}

} // namespace

void guardControlFlow(func::FuncOp function, RuntimeCalls &calls) {
  SmallVector<Operation *> ops;
  function.walk([&](Operation *op) { ops.push_back(op); });
  for (Operation *op : ArrayRef(ops).drop_back()) {
    calls.setInsertionPoint(op);
    calls.setLoc(op->getLoc());
    if (auto loop = dyn_cast<scf::ForOp>(op))
      guard(loop, calls);
    else if (auto loop = dyn_cast<scf::WhileOp>(op))
      guard(loop, calls);
    else if (auto call = dyn_cast<func::CallOp>(op))
      guard(call, calls);
    else if (isScalarDivision(op))
      guardDivision(op, calls);
  }
}

} // namespace sparse_mlir::compiler
