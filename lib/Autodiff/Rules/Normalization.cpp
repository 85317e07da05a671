#include "Extremum.h"

namespace sparse_mlir::compiler {
namespace {

/// The rows of a `layer_norm`, in elementwise ops and sums. `x` is not of a half type.
class Rows {
public:
  Rows(Term x, double epsilon) : pullback_(*x.builder), sizes_(pullback_.sizesOf(x)) {
    width_ = x.with(pullback_.count(sizes_.back())).as(x);
    sizes_.back() = 1;
    Term centred = x - mean(x);
    factor = apply<RsqrtOp>(epsilon + mean(centred * centred));
    normalized = centred * factor;
  }

  Term mean(Term x) const { return x.with(pullback_.reduceTo(x, sizes_)) / width_; }
  /// The Jacobian of `normalized`, which is symmetric, times `v`.
  Term jacobianTimes(Term v) const {
    return factor * (v - mean(v) - normalized * mean(v * normalized));
  }

  Term factor = {}, normalized = {};

private:
  Pullback &pullback_;
  SizeList sizes_;
  Term width_ = {};
};

void rule(LayerNormOp op, Pullback &pullback) {
  Type vector = op.getScale().getType();
  Operation *gradients =
      pullback.build<LayerNormGradOp>({op.getInput().getType(), vector, vector},
                                      {op.getInput(), op.getScale(), incoming(pullback, op).value},
                                      NamedAttribute("epsilon", op.getEpsilonAttr()));
  for (unsigned index = 0; index < op->getNumOperands(); ++index)
    pullback.add(op->getOperand(index), [&] { return gradients->getResult(index); });
}

/// The op gives `jacobianTimes(dout * scale)`, and the sums of `dout * normalized` and of `dout`.
void rule(LayerNormGradOp op, Pullback &pullback) {
  Term input = operand(pullback, op, 0);
  auto wide = [&](Value value) { return input.with(value).as(countingType(input)); };
  Rows rows(wide(input), op.getEpsilon());
  Term normalized = rows.normalized;
  Term scale = wide(op.getScale());
  Term dout = wide(op.getDout());
  if (Value cotangent = pullback.cotangent(op.getDinput())) {
    Term g = wide(cotangent);
    Term moved = rows.jacobianTimes(g);
    pullback.add(op.getDout(), [&] { return (scale * moved).as(input); });
    pullback.add(op.getScale(), [&] {
      Value sums = pullback.reduceTo(dout * moved, pullback.sizesOf(op.getScale()));
      return input.with(sums).as(input);
    });
    pullback.add(input, [&] {
      Term scaled = dout * scale;
      Term dinput = rows.jacobianTimes(scaled);
      Term sum = normalized * rows.mean(g * dinput) + moved * rows.mean(scaled * normalized) +
                 dinput * rows.mean(g * normalized);
      return (-rows.factor * sum).as(input);
    });
  }
  if (Value cotangent = pullback.cotangent(op.getDscale())) {
    pullback.add(op.getDout(), [&] { return (wide(cotangent) * normalized).as(input); });
    pullback.add(input, [&] { return rows.jacobianTimes(wide(cotangent) * dout).as(input); });
  }
  if (Value cotangent = pullback.cotangent(op.getDbias()))
    pullback.add(op.getDout(),
                 [&] { return pullback.broadcast(cotangent, pullback.sizesOf(input)); });
}

} // namespace

SPARSE_GRADIENT_RULES(NormalizationOps)

} // namespace sparse_mlir::compiler
