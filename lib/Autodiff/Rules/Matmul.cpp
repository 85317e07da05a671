// Products, reductions, softmax, and the kernels that are gradients themselves.
#include "Extremum.h"

#include "sparse-mlir/Dialect/Sparse/IR/Axes.h"
#include "sparse-mlir/Support/Error.h"

namespace sparse_mlir::compiler {
namespace {

void reduceToRule(ReduceToOp op, Pullback &pullback) {
  Term g = incoming(pullback, op);
  pullback.add(op.getInput(), [&]() -> Value {
    if (op.getReduce() == "sum")
      return pullback.broadcast(g, pullback.sizesOf(op.getInput()));
    return extremumGradient(
        g, g.with(op.getInput()), resultOf(pullback, op), [](Term reduced) { return reduced; },
        [&](Term full) {
          return g.with(pullback.reduceTo(full, pullback.sizesOf(op.getResult())));
        });
  });
}

void reduceAtRule(ReduceAtOp op, Pullback &pullback) {
  Term g = incoming(pullback, op);
  Value pattern = op.getPattern();
  auto spread = [&](Term reduced) { return g.with(pullback.readAt(pattern, reduced)); };
  auto sum = [&](Term values) {
    return g.with(pullback.reduceAt(pattern, values,
                                    GraphBuilder::elementsOf(op.getShape(), rankOf(pattern))));
  };
  pullback.add(op.getValues(), [&] {
    return op.getReduce() == "sum"
               ? spread(g)
               : extremumGradient(g, g.with(op.getValues()), resultOf(pullback, op), spread, sum);
  });
}

void requireNoEpilogue(Value bias, bool relu) {
  if (bias || relu)
    fail("has its bias or relu folded in, and so cannot be differentiated; fuse afterwards");
}

/// The gradient of a factor from a product's batch, which may be larger or smaller than its own.
Value fitBatch(Pullback &pullback, Value gradient, Value factor) {
  if (rankOf(gradient) <= 2 && rankOf(factor) <= 2)
    return gradient;
  SizeList sizes = pullback.sizesOf(factor);
  return pullback.reduceTo(
      pullback.broadcast(gradient, pullback.join(pullback.sizesOf(gradient), sizes)), sizes);
}

void gemmRule(GemmOp op, Pullback &pullback) {
  requireNoEpilogue(op.getBias(), op.getRelu());
  Value g = incoming(pullback, op);
  bool lhsIsTransposed = op.getTransposeLhs();
  bool rhsIsTransposed = op.getTransposeRhs();
  pullback.add(op.getLhs(), [&] {
    Value rhs = pullback.conjugate(op.getRhs());
    return fitBatch(pullback,
                    lhsIsTransposed ? pullback.gemm(rhs, g, rhsIsTransposed, true)
                                    : pullback.gemm(g, rhs, false, !rhsIsTransposed),
                    op.getLhs());
  });
  pullback.add(op.getRhs(), [&] {
    Value lhs = pullback.conjugate(op.getLhs());
    return fitBatch(pullback,
                    rhsIsTransposed ? pullback.gemm(g, lhs, true, lhsIsTransposed)
                                    : pullback.gemm(lhs, g, !lhsIsTransposed, false),
                    op.getRhs());
  });
}

/// Each element of the result is one product, whose factors the plans point to.
void pullBackWinners(SpmmOp op, Pullback &pullback) {
  Type grouping = GroupingType::get(op.getContext());
  Operation *plans = pullback.build<PlanWinnersOp>({grouping, grouping},
                                                   {op.getPattern(), op.getValues(), op.getDense()},
                                                   pullback.text("reduce", op.getReduce()));
  std::array<Value, 2> factors = {op.getValues(), op.getDense()};
  Term g = incoming(pullback, op);
  for (unsigned own : {0U, 1U})
    pullback.add(factors[own], [&] {
      Value flat = pullback.reshape(factors[1 - own], Size(-1));
      Term other =
          g.with(pullback.make<GroupSpreadOp>(op.getType(), {plans->getResult(1 - own), flat}));
      Value sums =
          pullback.make<GroupSumOp>(flat.getType(), {plans->getResult(own), (g * other).value});
      return pullback.reshape(sums, pullback.sizesOf(factors[own]));
    });
}

void spmmRule(SpmmOp op, Pullback &pullback) {
  requireNoEpilogue(op.getBias(), op.getRelu());
  if (op.getReduce() == "max" || op.getReduce() == "min")
    return pullBackWinners(op, pullback);
  Value pattern = op.getPattern();
  int heads = rankOf(op.getValues()) - 1;
  Term g = incoming(pullback, op);
  if (op.getReduce() == "mean") {
    Term one = g.with(pullback.constant(1.0, pullback.getI64Type()));
    SizeList rows = pullback.sizesOf(pattern);
    rows.back() = 1;
    Value counts =
        pullback.reduceAt(pattern, pullback.broadcast(one, pullback.entriesOf(pattern)), rows);
    Term count = apply<MaximumOp>(g.with(pullback.pad(counts, 0, heads)), one).as(countingType(g));
    g = (g.as(count) / count).as(g);
  }
  pullback.add(op.getValues(), [&] {
    return pullback.sddmm(pattern, g, pullback.conjugate(op.getDense()), heads);
  });
  pullback.add(op.getDense(), [&] {
    return fitBatch(pullback,
                    pullback.spmmTransposed(pattern, pullback.conjugate(op.getValues()), g),
                    op.getDense());
  });
}

void sddmmRule(SddmmOp op, Pullback &pullback) {
  Value g = incoming(pullback, op);
  pullback.add(op.getLhs(), [&] {
    return fitBatch(pullback, pullback.spmm(op.getPattern(), g, pullback.conjugate(op.getRhs())),
                    op.getLhs());
  });
  pullback.add(op.getRhs(), [&] {
    return fitBatch(pullback,
                    pullback.spmmTransposed(op.getPattern(), g, pullback.conjugate(op.getLhs())),
                    op.getRhs());
  });
}

/// The slices that a softmax normalises: the rows of a pattern, or an axis of a tensor.
struct Slices {
  Slices(Pullback &pullback, Operation *op)
      : pullback(pullback),
        pattern(isa<RowSoftmaxOp, RowSoftmaxGradOp>(op) ? op->getOperand(0) : Value()),
        axis(axisOf(op, 1)), isLog(isa<LogSoftmaxOp>(op) || op->hasAttr("log")) {}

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

void softmaxRule(Operation *op, Pullback &pullback) {
  pullback.add(op->getOperands().back(), [&] {
    return Slices(pullback, op).gradient(resultOf(pullback, op), incoming(pullback, op));
  });
}

template <class Op>
void softmaxGradRule(Op op, Pullback &pullback) {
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

void crossEntropyRule(CrossEntropyOp op, Pullback &pullback) {
  pullback.add(op.getLogits(),
               [&] { return crossEntropyGrad(pullback, op, incoming(pullback, op)); });
}

void crossEntropyGradRule(CrossEntropyGradOp op, Pullback &pullback) {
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

void divideGradRule(DivideGradOp op, Pullback &pullback) {
  Term y = operand(pullback, op, 1);
  Term out = y.with(op.getOut());
  Term dout = y.with(op.getDout());
  // Both results are antiholomorphic in `y` and `out`.
  if (Value cotangent = pullback.cotangent(op.getDx())) {
    Term g = y.with(cotangent);
    pullback.add(dout, [&] { return pullback.broadcast(g / y, pullback.sizesOf(dout)); });
    pullback.addBroadcast(y, out, [&] { return -conj(g / y) * (dout / conj(y)); });
  }
  if (Value cotangent = pullback.cotangent(op.getDy())) {
    Term g = y.with(cotangent);
    pullback.add(dout, [&] { return -g * (out / y); });
    pullback.add(out, [&] { return -conj(g) * (dout / conj(y)); });
    pullback.addBroadcast(y, out, [&] { return conj(g * (out / y)) * (dout / conj(y)); });
  }
}

} // namespace

void attachNonlinearRules(MLIRContext &context) {
  attachRule<reduceToRule, ReduceToOp>(context);
  attachRule<reduceAtRule, ReduceAtOp>(context);
  attachRule<gemmRule, GemmOp>(context);
  attachRule<spmmRule, SpmmOp>(context);
  attachRule<sddmmRule, SddmmOp>(context);
  attachRule<softmaxRule, SoftmaxOp, LogSoftmaxOp, RowSoftmaxOp>(context);
  attachRule<softmaxGradRule<SoftmaxGradOp>, SoftmaxGradOp>(context);
  attachRule<softmaxGradRule<RowSoftmaxGradOp>, RowSoftmaxGradOp>(context);
  attachRule<crossEntropyRule, CrossEntropyOp>(context);
  attachRule<crossEntropyGradRule, CrossEntropyGradOp>(context);
  attachRule<divideGradRule, DivideGradOp>(context);
}

} // namespace sparse_mlir::compiler
