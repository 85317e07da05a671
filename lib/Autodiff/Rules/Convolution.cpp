// `convolve`, its reverse and `correlate` are the three derivatives of one trilinear form, so the
// gradients of each are the other two.
#include "Autodiff/Reverse/Pullback.h"

namespace sparse_mlir::compiler {
namespace {

template <class Op>
Value convolve(Pullback &pullback, Op op, Value values, Value weights, bool reverse) {
  return pullback.make<ConvolveOp>(
      values.getType(), {op.getPlan(), values, weights},
      {pullback.integer("groups", op.getGroups()), pullback.flag("reverse", reverse)});
}

void rule(ConvolveOp op, Pullback &pullback) {
  Value g = pullback.cotangent(op.getResult());
  Value weights = op.getWeights();
  pullback.add(weights, [&] {
    Value from = pullback.conjugate(op.getValues());
    Value to = g;
    if (op.getReverse())
      std::swap(from, to);
    return pullback.make<CorrelateOp>(weights.getType(),
                                      {op.getPlan(), from, to, pullback.shapeOf(weights)},
                                      pullback.integer("groups", op.getGroups()));
  });
  pullback.add(op.getValues(), [&] {
    return convolve(pullback, op, g, pullback.conjugate(weights), !op.getReverse());
  });
}

void rule(CorrelateOp op, Pullback &pullback) {
  Value g = pullback.cotangent(op.getResult());
  pullback.add(op.getFrom(),
               [&] { return convolve(pullback, op, pullback.conjugate(op.getTo()), g, true); });
  pullback.add(op.getTo(),
               [&] { return convolve(pullback, op, pullback.conjugate(op.getFrom()), g, false); });
}

void rule(OneOf<PoolMaxOp, PoolRouteOp> auto op, Pullback &pullback) {
  pullback.add(op.getValues(), [&] {
    return pullback.make<PoolRouteOp>(
        op.getValues().getType(),
        {op.getPlan(), op.getWinners(), pullback.cotangent(op.getResult())},
        pullback.flag("reverse", !op->hasAttr("reverse")));
  });
}

void rule(PoolMeanOp op, Pullback &pullback) {
  pullback.add(op.getValues(), [&] {
    return pullback.make<PoolMeanOp>(op.getValues().getType(),
                                     {op.getPlan(), pullback.cotangent(op.getResult())},
                                     pullback.flag("reverse", !op.getReverse()));
  });
}

} // namespace

SPARSE_GRADIENT_RULES(ConvolutionOps)

} // namespace sparse_mlir::compiler
