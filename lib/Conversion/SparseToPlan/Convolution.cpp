#include "Splitter.h"

namespace sparse_mlir::compiler {
namespace {

/// The attributes are spelt in one way, so that equal windows give equal ops, which are shared.
GraphBuilder::Planned slide(Splitter &splitter, Value pattern, const Window &window,
                            ArrayRef<Size> sizes, bool isSubmanifold) {
  SmallVector<int64_t> strides, padding, dilations;
  for (const WindowAxis &axis : window.axes()) {
    strides.push_back(axis.stride);
    padding.append({isSubmanifold ? 0 : axis.before, isSubmanifold ? 0 : axis.after});
    dilations.push_back(axis.dilation);
  }
  SmallVector<NamedAttribute> sliding = {
      splitter.integers("strides", strides), splitter.integers("padding", padding),
      splitter.integers("dilations", dilations), splitter.flag("submanifold", isSubmanifold)};
  Value shape = splitter.shape(sizes);
  Value places = isSubmanifold
                     ? pattern
                     : splitter.make<WindowsOp>(pattern.getType(), {pattern, shape}, sliding);
  Type plan = PlanType::get(splitter.getContext(), "neighbours");
  return {splitter.make<NeighboursOp>(plan, {pattern, places, shape}, sliding), places};
}

Parts split(Splitter &splitter, sparse::ConvOp op) {
  Parts input = splitter.parts(op.getInput());
  Value weights = splitter.dense(op.getWeights());
  auto [plan, pattern] =
      slide(splitter, input.pattern, windowOf(op), ArrayRef(splitter.sizesOf(weights)).drop_back(2),
            op.getSubmanifold());
  return {pattern, splitter.make<ConvolveOp>(input.values.getType(), {plan, input.values, weights},
                                             splitter.integer("groups", op.getGroups()))};
}

Parts split(Splitter &splitter, sparse::MaxPoolOp op) {
  Parts input = splitter.parts(op.getInput());
  Window window = windowOf(op);
  Shape sizes = window.sizes();
  auto [plan, pattern] =
      slide(splitter, input.pattern, window, SizeList(sizes.begin(), sizes.end()), false);
  Operation *pool = splitter.build<PoolMaxOp>(
      {input.values.getType(), splitter.tensorType(2, splitter.getI32Type())},
      {plan, input.values});
  return {pattern, pool->getResult(0)};
}

/// The mean and the variance of each channel.
std::pair<Value, Value> momentsOf(Splitter &splitter, Value x) {
  SizeList sizes = splitter.sizesOf(x);
  Size channels = sizes.pop_back_val();
  Value one = splitter.constant(1.0, splitter.getI64Type());
  Value sites = splitter.make<CountElementsOp>(one.getType(), splitter.shape(sizes));
  Value count = splitter.convert(splitter.map<MaximumOp>({sites, one}), elementOf(x.getType()));
  auto average = [&](Value terms) {
    return splitter.map<DivideOp>({splitter.reduceTo(terms, channels), count});
  };
  Value mean = average(x);
  // As `x - mean` it would be shared with the normalisation, and so be stored.
  return {mean, average(splitter.map<SquareOp>(splitter.map<SubtractOp>({mean, x})))};
}

/// Made of elementwise ops and sums, it fuses with the ops around it.
Splitter::Results split(Splitter &splitter, sparse::BatchNormOp op) {
  Parts input = splitter.parts(op.getInput());
  Type wide = elementType(op.getContext(), accumulatorOf(describe(input.values).dtype));
  Size channels = splitter.sizesOf(input.values).back();
  auto byChannel = [&](Value operand, StringRef what) {
    return splitter.convert(splitter.checkShape(splitter.dense(operand), channels, what), wide);
  };
  Value x = splitter.convert(input.values, wide);
  bool measures = op.getGiven().empty();
  auto [mean, variance] = measures ? momentsOf(splitter, x)
                                   : std::pair{byChannel(op.getGiven()[0], "the mean"),
                                               byChannel(op.getGiven()[1], "the variance")};
  Value safe = splitter.map<AddOp>({variance, splitter.constant(op.getEpsilon(), wide)});
  Value factor = splitter.map<MultiplyOp>(
      {byChannel(op.getScale(), "the scale"), splitter.map<RsqrtOp>(safe)});
  Value scaled = splitter.map<MultiplyOp>({splitter.map<SubtractOp>({x, mean}), factor});
  Value y = splitter.map<AddOp>({scaled, byChannel(op.getBias(), "the bias")});

  Splitter::Results results = {Parts(input.pattern, splitter.convert(y, input.element()))};
  if (measures)
    for (Value moment : {mean, variance})
      results.emplace_back(splitter.convert(moment, input.element()));
  return results;
}

} // namespace

SPARSE_SPLIT_RULES(sparse::ConvolutionOps)

} // namespace sparse_mlir::compiler
