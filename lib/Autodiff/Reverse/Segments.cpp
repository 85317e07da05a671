#include "Segments.h"

#include "Pullback.h"
#include "sparse-mlir/Dialect/Sparse/IR/Ops.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/IR/IRMapping.h"

namespace sparse_mlir::compiler {
namespace {

using arith::CmpIPredicate;

/// Counts are unsigned, as a loop may span more than half the range of its counter's type.
class Counter : public ImplicitLocOpBuilder {
public:
  explicit Counter(scf::ForOp loop)
      : ImplicitLocOpBuilder(loop.getLoc(), loop), type_(loop.getStep().getType()) {}

  template <class Op, class... Operands>
  Value apply(Operands... operands) {
    return Op::create(*this, operands...);
  }
  Value number(int64_t value) {
    return arith::ConstantOp::create(*this, getIntegerAttr(type_, value));
  }

  Value stepsOf(scf::ForOp loop) {
    Value start = loop.getLowerBound();
    Value end = loop.getUpperBound();
    Value runs = apply<arith::CmpIOp>(
        loop.getUnsignedCmp() ? CmpIPredicate::ult : CmpIPredicate::slt, start, end);
    Value steps =
        apply<arith::CeilDivUIOp>(apply<arith::SubIOp>(end, start), Value(loop.getStep()));
    return apply<arith::SelectOp>(runs, steps, number(0));
  }

  /// The first power of two that is not below the square root.
  Value rootOf(Value count) {
    auto search = scf::WhileOp::create(*this, type_, number(1));
    InsertionGuard guard(*this);
    Value root = createBlock(&search.getBefore(), {}, type_, getLoc())->getArgument(0);
    Value isLow =
        apply<arith::CmpIOp>(CmpIPredicate::ult, root, apply<arith::DivUIOp>(count, root));
    scf::ConditionOp::create(*this, isLow, root);
    root = createBlock(&search.getAfter(), {}, type_, getLoc())->getArgument(0);
    scf::YieldOp::create(*this, apply<arith::AddIOp>(root, root));
    return search.getResult(0);
  }

private:
  Type type_;
};

} // namespace

void cutIntoSegments(scf::ForOp loop) {
  if (!loop->removeAttr(sparse::kRecompute))
    return;
  Counter counter(loop);
  Value start = loop.getLowerBound();
  Value stride = loop.getStep();
  Value steps = counter.stepsOf(loop);
  Value length = counter.rootOf(steps);
  Value one = counter.number(1);
  auto segments = scf::ForOp::create(counter, counter.number(0), steps, length, loop.getInitArgs(),
                                     [](OpBuilder &, Location, Value, ValueRange) {});
  segments.setUnsignedCmp(true);
  loop->replaceAllUsesWith(segments);

  counter.setInsertionPointToStart(segments.getBody());
  Value first = segments.getInductionVar();
  Value left = counter.apply<arith::SubIOp>(steps, first);
  loop.setLowerBound(first);
  loop.setUpperBound(
      counter.apply<arith::AddIOp>(first, counter.apply<arith::MinUIOp>(length, left)));
  loop.setStep(one);
  loop.setUnsignedCmp(true);
  loop.getInitArgsMutable().assign(segments.getRegionIterArgs());
  loop->setAttr(kSegment, counter.getUnitAttr());
  loop->moveBefore(scf::YieldOp::create(counter, loop.getResults()));

  counter.setInsertionPointToStart(loop.getBody());
  Value step = loop.getInductionVar();
  Value offset = counter.apply<arith::MulIOp>(step, stride);
  step.replaceAllUsesExcept(counter.apply<arith::AddIOp>(start, offset), offset.getDefiningOp());
}

void Pullback::reverseSegment(Operation *loop) {
  IRMapping mapping;
  Operation *again = clone(*loop, mapping);
  again->removeAttr(kSegment);
  // Its prints and checks have had their turn.
  forEachOp(again, [](Operation *op) {
    if (isa<PlanDialect>(op->getDialect()) && op->getNumResults() == 0)
      op->erase();
  });
  sizes_.analyze(again);
  for (auto [original, copy] : mapping.getValueMap())
    if (wants(original))
      active_.insert(copy);
  for (auto [original, copy] : llvm::zip(loop->getResults(), again->getResults()))
    if (Value known = cotangent(original))
      cotangents_[copy] = known;
  reverseLoop(again);
}

} // namespace sparse_mlir::compiler
