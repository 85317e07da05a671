// Ops that move or add values come in adjoint pairs, each the other's gradient.
#include "Term.h"

namespace sparse_mlir::compiler {
namespace {

void rule(ValuesOp op, Pullback &pullback) { passOn(pullback, op, op.getInput()); }
void rule(WithValuesOp op, Pullback &pullback) { passOn(pullback, op, op.getValues()); }

void rule(RealignOp op, Pullback &pullback) {
  passThroughPlan<RealignOp>(pullback, op, op.getValues(),
                             pullback.flag("reverse", !op.getReverse()));
}

void rule(MergeAddOp op, Pullback &pullback) {
  Term g = incoming(pullback, op);
  Operation *split = pullback.build<MergeSplitOp>({op.getType(), op.getType()},
                                                  {op.getLhsPlan(), op.getRhsPlan(), g.value});
  pullback.add(op.getLhs(), [&] { return split->getResult(0); });
  Term rhs = g.with(split->getResult(1));
  pullback.add(op.getRhs(), [&] { return op.getSubtract() ? -rhs : rhs; });
}

void rule(MergeSplitOp op, Pullback &pullback) {
  pullback.add(op.getValues(), [&] {
    return pullback.make<MergeAddOp>(op.getValues().getType(),
                                     {op.getLhsPlan(), op.getRhsPlan(),
                                      pullback.cotangentOrZeros(op.getLhs()),
                                      pullback.cotangentOrZeros(op.getRhs())});
  });
}

void rule(ReadAtOp op, Pullback &pullback) {
  pullback.add(op.getDense(), [&] {
    SizeList sizes = pullback.sizesOf(op.getDense());
    return pullback.reduceAt(op.getPattern(), incoming(pullback, op),
                             ArrayRef(sizes).take_front(rankOf(op.getPattern())));
  });
}

template <OneOf<DensifyOp, AddAtOp> Op>
void rule(Op op, Pullback &pullback) {
  pullback.add(op.getValues(),
               [&] { return pullback.readAt(op.getPattern(), incoming(pullback, op)); });
  if constexpr (std::same_as<Op, AddAtOp>)
    passOn(pullback, op, op.getBase());
}

} // namespace

SPARSE_GRADIENT_RULES(StructureOps)

} // namespace sparse_mlir::compiler
