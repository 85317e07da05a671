// Work that stands in front of a reduction over edges, and can be done on its result instead.
#include "Features.h"
#include "Rewrites.h"
#include "Terms.h"

namespace sparse_mlir::compiler::plan {
namespace {

/// A `group_sum`, a `group_extreme` or a `reduce_at` of edge values.
struct Reduction {
  /// Nothing unless the values are known to be one for each edge, so that `op` cannot fail on them.
  static std::optional<Reduction> of(Edges &edges, Operation *op) {
    Value selector = op->getOperand(0);
    Value values = op->getOperand(1);
    auto sum = dyn_cast<GroupSumOp>(op);
    bool isAtPattern = isa<ReduceAtOp>(op);
    if (rankOf(values) < 2 || (sum && sum.getAxis() != 0) ||
        (!isAtPattern && !groupsEdges(selector)) ||
        edges.sizesOf(values)[0] !=
            (isAtPattern ? edges.entriesOf(selector) : edges.itemsOf(selector)))
      return std::nullopt;
    Value base = sum ? sum.getBase() : Value();
    if (base && slice(edges.sizesOf(base), 1) != slice(edges.sizesOf(values), 1))
      return std::nullopt;
    return Reduction{op, values, base, isAtPattern ? rankOf(selector) : 1};
  }

  /// The same reduction of other values, without the base.
  Value applyTo(GraphBuilder &builder, Value other) const {
    // The check tells the next rewrite that there is still one for each edge.
    SmallVector<Value> operands = {
        op->getOperand(0),
        builder.checkShape(other, SizeList{builder.sizesOf(values)[0]} + featuresOf(builder, other),
                           "the values")};
    if (auto atPattern = dyn_cast<ReduceAtOp>(op))
      operands.push_back(atPattern.getShape());
    Type type = builder.tensorType(leading + rankOf(other) - 1, other);
    return builder
        .build(op->getName().getStringRef(), type, operands, op->getAttrDictionary().getValue())
        ->getResult(0);
  }

  Operation *op;
  Value values, base;
  /// How many dimensions of the result come before the features.
  int leading;
};

/// `values` reduced, with each `join` and `reshape` that it ends in done afterwards.
Value reduceFirst(GraphBuilder &builder, Edges &edges, const Reduction &reduction, Value values,
                  int depth) {
  constexpr int kDeepest = 2;
  if (depth < kDeepest && mayBeWide(edges.sizesOf(values))) {
    auto reduce = [&](Value inner) {
      return reduceFirst(builder, edges, reduction, inner, depth + 1);
    };
    if (std::optional<Joined> joined = Joined::of(values))
      return joinAlong(builder, llvm::map_to_vector(joined->parts, reduce),
                       joined->axis + reduction.leading - 1);
    auto reshape = unchecked(values).getDefiningOp<ReshapeOp>();
    if (reshape && reshapesFeatures(edges, reshape))
      return reshapeLike(builder, edges, reshape, reduce(reshape.getInput()), reduction.leading);
  }
  return depth == 0 ? Value() : reduction.applyTo(builder, values);
}

/// A sum over edges, of terms among which are products.
class SumOfProducts {
public:
  SumOfProducts(Edges &edges, const Reduction &reduction)
      : edges_(edges), builder_(reduction.op), reduction_(reduction),
        rank_(rankOf(reduction.values)) {}

  void run() {
    Terms terms = termsOf(edges_, reduction_.values, [&](Value value) { return isOwn(value); });
    if (llvm::none_of(terms, [&](const Term &term) { return isProduct(term.value); }))
      return;
    auto atPattern = dyn_cast<ReduceAtOp>(reduction_.op);
    SizeList places;
    if (atPattern)
      places = GraphBuilder::elementsOf(atPattern.getShape(), reduction_.leading);
    Value selector = reduction_.op->getOperand(0);
    used_ = compact(builder_, atPattern ? groupEntries(builder_, selector, places) : selector);

    Value total;
    Value others;
    for (const Term &term : terms)
      if (isProduct(term.value) || edges_.isParameter(term.value, rank_))
        accumulate(builder_, total, sumApart(term), term.isNegated);
      else
        accumulate(builder_, others, term.scaled(builder_, term.value), term.isNegated);
    if (others)
      accumulate(builder_, total, sum(used_.ofEdges, others));
    SizeList features = featuresOf(builder_, reduction_.values);
    Value result =
        onAllRows(builder_.broadcast(total, SizeList{builder_.sizesOf(total)[0]} + features));
    edges_.replace(reduction_.op->getResult(0),
                   atPattern ? builder_.reshape(result, places + features) : result);
  }

private:
  /// Whether `value` is computed for this sum alone, and as often.
  bool isOwn(Value value) const {
    return onlyReader(value) && value.getParentBlock() == reduction_.op->getBlock();
  }

  bool isProduct(Value value) {
    if (!isOwn(value) || rankOf(value) != rank_ || edges_.isParameter(value, rank_))
      return false;
    if (auto grouped = value.getDefiningOp<GroupedGemmOp>())
      return groupsEdges(grouped.getPlan()) && !grouped.getRows();
    auto product = value.getDefiningOp<GemmOp>();
    return product && hasWeight(product);
  }

  /// A term may have one row for all edges.
  Value sum(Value grouping, Value values) {
    values = builder_.pad(values, rank_ - rankOf(values), 0);
    SizeList sizes =
        SizeList{builder_.sizesOf(reduction_.values)[0]} + featuresOf(builder_, values);
    return builder_.groupSum(grouping, builder_.broadcast(values, sizes));
  }

  /// The sum of a product or of a bias for each used row, without its sign.
  Value sumApart(const Term &term) {
    if (!isProduct(term.value)) {
      Value one = builder_.constant(1.0, elementOf(term.value.getType()));
      return builder_.map<MultiplyOp>({sum(used_.ofEdges, term.scaled(builder_, one)), term.value});
    }
    if (auto product = term.value.getDefiningOp<GemmOp>())
      return builder_.gemm(sum(used_.ofEdges, term.scaled(builder_, product.getLhs())),
                           weightOf(builder_, product));
    auto grouped = term.value.getDefiningOp<GroupedGemmOp>();
    Pairs pairs = groupPairs(builder_, used_.ofEdges, grouped.getPlan());
    Value sums = sum(pairs.ofEdges, term.scaled(builder_, grouped.getInput()));
    return builder_.groupSum(
        pairs.first,
        builder_.make<GroupedGemmOp>(grouped.getType(), {pairs.second, sums, grouped.getWeights()},
                                     grouped->getAttrDictionary().getValue()));
  }

  /// A row without edges gets 0, whatever the weights are.
  Value onAllRows(Value sums) {
    Value base = reduction_.base;
    if (!used_.ofTable)
      return base ? builder_.map<AddOp>({base, sums}) : sums;
    return base ? builder_.make<GroupSumOp>(sums.getType(), {used_.ofTable, sums, base})
                : builder_.groupSum(used_.ofTable, sums);
  }

  Edges &edges_;
  GraphBuilder builder_;
  Reduction reduction_;
  int rank_;
  UsedRows used_;
};

} // namespace

void reduceBeforeRearranging(Edges &edges, Operation *op) {
  std::optional<Reduction> reduction = Reduction::of(edges, op);
  // A sum onto a base in 16 bits must round only once.
  if (!reduction || (reduction->base && isHalf(describe(reduction->base).dtype)))
    return;
  GraphBuilder builder(op);
  if (Value result = reduceFirst(builder, edges, *reduction, reduction->values, 0))
    edges.replace(op->getResult(0),
                  reduction->base ? builder.map<AddOp>({reduction->base, result}) : result);
}

void sumBeforeMultiplying(Edges &edges, Operation *op) {
  auto atPattern = dyn_cast<ReduceAtOp>(op);
  if (atPattern && (atPattern.getReduce() != "sum" ||
                    !edges.sharesPlaces(atPattern.getPattern(), edges.sizesOf(atPattern))))
    return;
  // In 16 bits, the sums would be rounded before they are multiplied.
  DType dtype = describe(op->getResult(0)).dtype;
  if (std::optional<Reduction> reduction = Reduction::of(edges, op);
      reduction && isFloat(dtype) && !isHalf(dtype))
    SumOfProducts(edges, *reduction).run();
}

} // namespace sparse_mlir::compiler::plan
