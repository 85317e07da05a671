#include "Extremum.h"
#include "sparse-mlir/Dialect/Sparse/IR/Axes.h"

namespace sparse_mlir::compiler {
namespace {

/// The slices that a softmax normalises: the rows of a pattern, or an axis of a tensor.
struct Slices {
  Slices(Pullback &pullback, Operation *op)
      : pullback(pullback),
        pattern(isa<RowSoftmaxOp, RowSoftmaxGradOp>(op) ? op->getOperand(0) : Value()),
        axis(axisOf(op, isa<CrossEntropyGradOp>(op) ? 1 : 0)),
        isLog(isa<LogSoftmaxOp>(op) || op->hasAttr("log")) {}

  Term gradient(Term out, Term dout) const {
    Type type = out.value.getType();
    NamedAttribute log = pullback.flag("log", isLog);
    if (pattern)
      return out.with(pullback.make<RowSoftmaxGradOp>(type, {pattern, out.value, dout.value}, log));
    return out.with(pullback.make<SoftmaxGradOp>(type, {out.value, dout.value},
                                                 {log, pullback.integer("axis", axis)}));
  }

  /// Each slice's sum, in a shape that broadcasts to its elements.
  Term sum(Term x) const {
    SizeList sizes = pullback.sizesOf(pattern ? pattern : x.value);
    (pattern ? sizes.back() : sizes[axis]) = 1;
    return x.with(pattern ? pullback.readAt(pattern, pullback.reduceAt(pattern, x, sizes))
                          : pullback.reduceTo(x, sizes));
  }

  Pullback &pullback;
  Value pattern;
  int64_t axis;
  bool isLog;
};

void rule(OneOf<SoftmaxOp, LogSoftmaxOp, RowSoftmaxOp> auto op, Pullback &pullback) {
  pullback.add(op->getOperands().back(), [&] {
    return Slices(pullback, op).gradient(resultOf(pullback, op), incoming(pullback, op));
  });
}

void rule(OneOf<SoftmaxGradOp, RowSoftmaxGradOp> auto op, Pullback &pullback) {
  Slices slices(pullback, op);
  Term g = incoming(pullback, op);
  Term out = g.with(op.getOut());
  Term dout = g.with(op.getDout());
  if (slices.isLog) {
    Term weighted = g * apply<ExpOp>(out);
    pullback.add(dout, [&] { return g - slices.sum(weighted); });
    pullback.add(out, [&] { return -weighted * slices.sum(dout); });
  } else {
    pullback.add(dout, [&] { return slices.gradient(out, g); });
    pullback.add(out,
                 [&] { return g * (dout - slices.sum(dout * out)) - dout * slices.sum(g * out); });
  }
}

Value crossEntropyGrad(Pullback &pullback, Operation *op, Value dout) {
  Value logits = op->getOperand(0);
  return pullback.make<CrossEntropyGradOp>(logits.getType(), {logits, op->getOperand(1), dout});
}

void rule(CrossEntropyOp op, Pullback &pullback) {
  pullback.add(op.getLogits(),
               [&] { return crossEntropyGrad(pullback, op, incoming(pullback, op)); });
}

void rule(CrossEntropyGradOp op, Pullback &pullback) {
  Term g = incoming(pullback, op);
  pullback.add(op.getLogits(), [&] {
    Term rows = g.with(pullback.count(pullback.sizesOf(op.getLogits())[0])).as(countingType(g));
    Term scale = (g.with(op.getDout()).as(rows) / rows).as(g);
    Value softmax =
        pullback.make<SoftmaxOp>(op.getType(), op.getLogits(), pullback.integer("axis", 1));
    return Slices(pullback, op).gradient(g.with(softmax), g * scale);
  });
  pullback.add(op.getDout(), [&] {
    return pullback.reduceTo(g * g.with(crossEntropyGrad(pullback, op, g.constant(1))), {});
  });
}

} // namespace

SPARSE_GRADIENT_RULES(SoftmaxOps)

} // namespace sparse_mlir::compiler
