#include "Splitter.h"

namespace sparse_mlir::compiler {
namespace {

/// The map from `pattern` to `places`, which by default are all that the window reaches. The
/// attributes are spelt in one way, so that equal windows give equal ops, which are shared.
GraphBuilder::Planned slide(Splitter &splitter, Value pattern, const Window &window,
                            ArrayRef<Size> sizes, Value places = {}, bool isSubmanifold = false) {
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
  if (!places)
    places = splitter.make<WindowsOp>(pattern.getType(), {pattern, shape}, sliding);
  Type plan = PlanType::get(splitter.getContext(), "neighbours");
  return {splitter.make<NeighboursOp>(plan, {pattern, places, shape}, sliding), places};
}

/// Whether the types prove the layer to be a product of matrices, which needs no map.
bool isProduct(sparse::ConvOp op) {
  Shape weights = describe(op.getWeights()).shape;
  return windowOf(op).isPointwise() && op.getGroups() == 1 &&
         weights[weights.rank() - 2] != kAnySize &&
         describe(op.getInput()).shape.back() != kAnySize;
}

Parts split(Splitter &splitter, sparse::ConvOp op) {
  Parts input = splitter.parts(op.getInput());
  Value weights = splitter.dense(op.getWeights());
  SizeList sizes = splitter.sizesOf(weights);
  if (isProduct(op))
    return {input.pattern,
            splitter.gemm(input.values, splitter.reshape(weights, ArrayRef(sizes).take_back(2)))};
  auto [plan, pattern] = slide(splitter, input.pattern, windowOf(op), ArrayRef(sizes).drop_back(2),
                               op.getSubmanifold() ? input.pattern : Value(), op.getSubmanifold());
  return {pattern, splitter.make<ConvolveOp>(input.values.getType(), {plan, input.values, weights},
                                             splitter.integer("groups", op.getGroups()))};
}

/// Its map is that of the convolution from `like` to the input, read backwards.
Parts split(Splitter &splitter, sparse::ConvTransposeOp op) {
  Parts input = splitter.parts(op.getInput());
  Value fine = splitter.parts(op.getLike()).pattern;
  Value weights = splitter.dense(op.getWeights());
  Value plan = slide(splitter, fine, windowOf(op), ArrayRef(splitter.sizesOf(weights)).drop_back(2),
                     input.pattern)
                   .plan;
  Value swapped = splitter.transpose(weights, swappingLast(rankOf(weights)));
  return {fine, splitter.make<ConvolveOp>(
                    input.values.getType(), {plan, input.values, swapped},
                    {splitter.integer("groups", op.getGroups()), splitter.flag("reverse")})};
}

Parts split(Splitter &splitter, OneOf<sparse::MaxPoolOp, sparse::AvgPoolOp> auto op) {
  Parts input = splitter.parts(op.getInput());
  Window window = windowOf(op);
  Shape sizes = window.sizes();
  auto [plan, pattern] =
      slide(splitter, input.pattern, window, SizeList(sizes.begin(), sizes.end()));
  Type type = input.values.getType();
  if (isa<sparse::AvgPoolOp>(*op))
    return {pattern, splitter.make<PoolMeanOp>(type, {plan, input.values})};
  Operation *pool = splitter.build<PoolMaxOp>({type, splitter.tensorType(2, splitter.getI32Type())},
                                              {plan, input.values});
  return {pattern, pool->getResult(0)};
}

/// The sites are measured from a mean that is held constant. Its derivatives come in through the
/// `drift`, which is 0, and so by channel: each use among the sites would cost a pass over them.
struct Anchor {
  Anchor(Splitter &splitter, Value mean)
      : constant(splitter.make<StopGradientOp>(mean.getType(), mean)),
        drift(splitter.map<SubtractOp>({mean, constant})) {}

  Value constant, drift;
};

/// `value`, with the derivatives of `value - zero`.
Value corrected(Splitter &splitter, Value value, Value zero) {
  return splitter.make<SurrogateOp>(value.getType(),
                                    {value, splitter.map<SubtractOp>({value, zero})});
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
  Anchor anchor(splitter, mean);
  // As `x - mean` it would be shared with the normalisation, and so be stored.
  Value spread = average(splitter.map<SquareOp>(splitter.map<SubtractOp>({anchor.constant, x})));
  return {mean, corrected(splitter, spread, splitter.map<SquareOp>(anchor.drift))};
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
  Anchor anchor(splitter, mean);
  Value scaled = splitter.map<MultiplyOp>({splitter.map<SubtractOp>({x, anchor.constant}), factor});
  Value shift = corrected(splitter, byChannel(op.getBias(), "the bias"),
                          splitter.map<MultiplyOp>({anchor.drift, factor}));
  Value y = splitter.map<AddOp>({scaled, shift});

  Splitter::Results results = {Parts(input.pattern, splitter.convert(y, input.element()))};
  if (measures)
    for (Value moment : {mean, variance})
      results.emplace_back(splitter.convert(moment, input.element()));
  return results;
}

} // namespace

SPARSE_SPLIT_RULES(sparse::ConvolutionOps)

} // namespace sparse_mlir::compiler
