#include "Splitter.h"
#include "sparse-mlir/Dialect/ConvolutionOps.h"
#include "sparse-mlir/Dialect/Plan/Transforms/SizeAnalysis.h"

namespace sparse_mlir::compiler {
namespace {

struct Slid {
  Value plan, pattern;
};

/// The attributes are spelt in one way, so that equal windows give equal ops, which are shared.
Slid slide(Splitter &splitter, Value pattern, const Window &window, ArrayRef<Size> sizes,
           bool isSubmanifold) {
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
                     : splitter.make<PlanWindowsOp>(pattern.getType(), {pattern, shape}, sliding);
  Type plan = PlanType::get(splitter.getContext(), "neighbours");
  return {splitter.make<PlanNeighboursOp>(plan, {pattern, places, shape}, sliding), places};
}

Parts splitConv(Splitter &splitter, ConvOp op) {
  Parts input = splitter.parts(op.getInput());
  Value weights = splitter.dense(op.getWeights());
  auto [plan, pattern] =
      slide(splitter, input.pattern, windowOf(op), ArrayRef(splitter.sizesOf(weights)).drop_back(2),
            op.getSubmanifold());
  return {pattern, splitter.make<ConvolveOp>(input.values.getType(), {plan, input.values, weights},
                                             splitter.integer("groups", op.getGroups()))};
}

Parts splitMaxPool(Splitter &splitter, MaxPoolOp op) {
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
Splitter::Results splitBatchNorm(Splitter &splitter, BatchNormOp op) {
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

constexpr int64_t kUnknown = -1;

/// `[entries, channels]` on the side of the plan that `op` leads to.
Extents valueSizes(SizeAnalysis &sizes, Operation *op, const Extent &channels) {
  auto plan = op->getOperand(0).getDefiningOp<PlanNeighboursOp>();
  if (!plan)
    return {Extent{kUnknown}, channels};
  return {sizes.entriesOf(op->hasAttr("reverse") ? plan.getFrom() : plan.getTo()), channels};
}

void addSizeRules() {
  SizeAnalysis::addRule<PlanWindowsOp>([](SizeAnalysis &sizes, PlanWindowsOp op, unsigned) {
    Extents places = slice(sizes.of(op.getPattern()), 0, 1);
    places.resize(rankOf(op.getResult()), Extent{kUnknown});
    return places;
  });
  SizeAnalysis::addRule<ConvolveOp>([](SizeAnalysis &sizes, ConvolveOp op, unsigned) {
    Extents weights = sizes.of(op.getWeights());
    Extent inputs = op.getGroups() == 1 ? weights[weights.size() - 2] : Extent{kUnknown};
    return valueSizes(sizes, op, op.getReverse() ? inputs : weights.back());
  });
  SizeAnalysis::addRule<CorrelateOp>([](SizeAnalysis &sizes, CorrelateOp op, unsigned) {
    return sizes.contents(op.getShape(), rankOf(op.getResult()));
  });
  SizeAnalysis::addRule<PoolMaxOp, PoolRouteOp>([](SizeAnalysis &sizes, auto op, unsigned) {
    Extents values = sizes.of(op.getValues());
    return valueSizes(sizes, op, values.back());
  });
}

} // namespace

void addConvolutionRules() {
  Splitter::addRule<ConvOp>(splitConv);
  Splitter::addRule<MaxPoolOp>(splitMaxPool);
  Splitter::addRule<BatchNormOp>(splitBatchNorm);
  addSizeRules();
}

} // namespace sparse_mlir::compiler
