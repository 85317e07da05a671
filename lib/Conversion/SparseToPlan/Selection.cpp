// `slice`, `concat`, `prune` and `top_k`, and the sizes of the whole family's lowered ops.
#include "Picking.h"
#include "sparse-mlir/Dialect/Plan/Transforms/SizeAnalysis.h"

namespace sparse_mlir::compiler {
namespace {

Parts splitSlice(Splitter &splitter, SliceOp op) {
  Parts input = splitter.parts(op.getInput());
  int axis = resolveAxis(op.getAxis(), input.rank());
  SmallVector<Value> bounds = {splitter.count(splitter.sizesOf(input)[axis])};
  SmallVector<OpFoldResult> written = writtenOperands(op);
  for (OpFoldResult bound : llvm::drop_begin(written))
    bounds.push_back(isa<Value>(bound)
                         ? splitter.dense(cast<Value>(bound))
                         : splitter.constant(cast<Attribute>(bound), splitter.getI64Type()));
  NamedAttribute step = splitter.integer("step", op.getStep());
  Value range = splitter.make<SliceRangeOp>(splitter.tensorType(1, bounds[0]), bounds, step);
  if (isSparseAxis(input, axis))
    return pick(splitter,
                planPicks<PlanSliceOp>(splitter, input.sparseRank(), {input.pattern, range},
                                       {splitter.integer("axis", axis), step}),
                input.values);
  return {input.pattern,
          splitter.make<ReadRangeOp>(input.values.getType(), {input.values, range},
                                     {splitter.integer("axis", valuesAxis(input, axis)), step})};
}

Value join(Splitter &splitter, SmallVector<Value> parts, int axis) {
  if (parts.size() == 1)
    return parts[0];
  auto sizes = llvm::map_to_vector(
      parts, [&](Value part) { return splitter.count(splitter.sizesOf(part)[axis]); });
  parts.insert(parts.begin(), splitter.make<AddSizesOp>(sizes[0].getType(), sizes));
  return splitter.make<JoinOp>(parts.back().getType(), parts, splitter.integer("axis", axis));
}

Parts splitConcat(Splitter &splitter, ConcatOp op) {
  auto parts = llvm::map_to_vector(op.getInputs(), [&](Value x) { return splitter.parts(x); });
  auto joinEach = [&](int axis, auto tensorOf) {
    return join(splitter, llvm::map_to_vector(parts, tensorOf), axis);
  };
  int axis = resolveAxis(op.getAxis(), parts[0].rank());
  if (isDense(op.getType()))
    return joinEach(axis, [&](const Parts &part) { return splitter.toDense(part); });
  if (!isSparseAxis(parts[0], axis)) {
    Value all = parts[0].pattern;
    for (const Parts &part : llvm::drop_begin(parts))
      all = splitter.make<PlanUnionOp>(all.getType(), {all, part.pattern});
    return {all, joinEach(valuesAxis(parts[0], axis), [&](const Parts &part) {
              return splitter.readAt(part, all, part.denseDims());
            })};
  }
  auto patterns = llvm::map_to_vector(parts, [](const Parts &part) { return part.pattern; });
  Planned joined = planPicks<PlanConcatOp>(splitter, parts[0].sparseRank(), patterns,
                                           splitter.integer("axis", axis));
  SizeList block = splitter.denseSizesOf(parts[0]);
  return pick(splitter, joined, joinEach(0, [&](const Parts &part) {
                return splitter.checkShape(part.values, blocksOf(splitter, part.pattern, block),
                                           "an operand's values");
              }));
}

/// Keeps the entries that `Plan` chooses by their values, or if they are complex by their moduli.
template <class Plan>
Parts keepChosen(Splitter &splitter, Operation *op, GraphBuilder::Attributes attributes) {
  Parts input = asSparse(splitter, splitter.parts(op->getOperand(0)), entryRankOf(op));
  Value scores = input.values;
  if (auto complex = dyn_cast<ComplexType>(input.element()))
    scores = splitter.map<AbsOp>(scores, complex.getElementType());
  return pick(splitter,
              planPicks<Plan>(splitter, input.sparseRank(), {input.pattern, scores}, attributes),
              input.values);
}

Parts splitPrune(Splitter &splitter, PruneOp op) {
  return keepChosen<PlanPruneOp>(splitter, op,
                                 {{"threshold", splitter.getF64FloatAttr(op.getThreshold())}});
}

Parts splitTopK(Splitter &splitter, TopKOp op) {
  return keepChosen<PlanTopKOp>(splitter, op,
                                {splitter.integer("k", op.getK()),
                                 splitter.integer("axis", rankedAxisOf(op)),
                                 splitter.flag("magnitude", op.getMagnitude())});
}

/// Makes `rule(analysis, op)` give the size along the axis of what is otherwise like an operand.
template <class Op, class Rule>
void addAxisSizeRule(Rule rule, unsigned operand = 0) {
  SizeAnalysis::addRule<Op>([=](SizeAnalysis &sizes, Op op, unsigned) {
    Extents extents = sizes.of(op->getOperand(operand));
    extents[op.getAxis()] = rule(sizes, op);
    return extents;
  });
}

Extents pickedSizes(SizeAnalysis &sizes, Operation *op, unsigned /*result*/) {
  Extents extents = sizes.of(op->getOperand(1));
  Operation *plan = op->getOperand(0).getDefiningOp();
  if (!plan || !plan->hasTrait<Planning>() || (isa<UnpickOp>(op) && isa<PlanConcatOp>(plan)))
    extents[0] = {kAnySize};
  else
    extents[0] = sizes.entriesOf(isa<PickOp>(op) ? plan->getResult(1) : plan->getOperand(0));
  return extents;
}

void addSizeRules() {
  auto ofRange = [](SizeAnalysis &sizes, auto op) { return sizes.contents(op.getRange(), 2)[1]; };
  auto given = [](SizeAnalysis &sizes, auto op) { return sizes.contents(op.getSize(), 1)[0]; };
  addAxisSizeRule<ReadRangeOp>(ofRange);
  addAxisSizeRule<PlanSliceOp>(ofRange);
  addAxisSizeRule<FillRangeOp>(given);
  addAxisSizeRule<PlanScatterOp>(given);
  addAxisSizeRule<JoinOp>(given, 1);
  addAxisSizeRule<PlanGatherOp>(
      [](SizeAnalysis &sizes, PlanGatherOp op) { return sizes.of(op.getIndex())[0]; });
  addAxisSizeRule<PlanConcatOp>([](SizeAnalysis &, PlanConcatOp) { return Extent{kAnySize}; });
  SizeAnalysis::addRule<PickOp, UnpickOp>(pickedSizes);
  SizeAnalysis::addRule<PlanPruneOp, PlanTopKOp>(
      [](SizeAnalysis &sizes, auto op, unsigned) { return sizes.of(op.getPattern()); });
  SizeAnalysis::addRule<PlanReshapeOp, PlanBroadcastOp, PlanEmbedOp, PlanFullOp>(
      [](SizeAnalysis &sizes, auto op, unsigned) {
        return sizes.contents(op.getShape(), rankOf(op.getResult()));
      });
}

} // namespace

void addSelectionRules() {
  Splitter::addRule<SliceOp>(splitSlice);
  Splitter::addRule<ConcatOp>(splitConcat);
  Splitter::addRule<PruneOp>(splitPrune);
  Splitter::addRule<TopKOp>(splitTopK);
  addGatherRules();
  addShapeRules();
  addSizeRules();
}

} // namespace sparse_mlir::compiler
