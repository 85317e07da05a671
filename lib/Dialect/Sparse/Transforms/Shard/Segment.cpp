// The rows of a segment may lie on any ranks. Each rank reduces its own, and sends one row for each
// segment that it has touched to the segment's owner, which combines them.
#include "Dialect/Sparse/Transforms/Segments.h"
#include "Sharder.h"

namespace sparse_mlir::compiler::sparse {
namespace {

Value group(Sharder &sharder, Value index, Value count) {
  return sharder.make<GroupOp>(GroupingType::get(sharder.getContext()), {index, count});
}

class SplitSegments final : public Segments {
public:
  /// `owned` counts this rank's segments.
  SplitSegments(Sharder &sharder, const RankBuilder::Lookup &lookup, Value owned)
      : Segments(sharder, group(sharder, lookup.positions, sharder.dim(lookup.needed, 0))),
        sharder_(sharder), halo_(lookup.halo),
        atOwner_(sharder, group(sharder, halo_.sent, owned)) {}

  Value reduce(Value rows, StringRef kind) const override {
    Type element = elementOf(rows.getType());
    if (kind == "sum")
      return sharder_.convert(combine(widened(rows), kind), element);
    if (kind == "mean" || !isInexact(rows.getType()))
      return Segments::reduce(rows, kind);
    Value extremes = combine(withoutGradient(rows), kind);
    return sharder_.make<SurrogateOp>(
        extremes.getType(), {extremes, sharder_.convert(meanOfTies(rows, extremes), element)});
  }

  Value combine(Value rows, StringRef kind) const override {
    return atOwner_.combine(sharder_.sendBack(halo_, Segments::combine(rows, kind)), kind);
  }

  Value spread(Value segments) const override {
    return Segments::spread(sharder_.fetch(halo_, {segments, 0, halo_.division}));
  }

  Value sizes() const override {
    return atOwner_.combine(sharder_.sendBack(halo_, Segments::sizes()), "sum");
  }

private:
  /// It has the gradient that an extreme must have. That of an extreme of extremes would be shared
  /// evenly among ranks, and not among rows.
  Value meanOfTies(Value rows, Value extremes) const {
    Value wide = widened(rows);
    Value isChosen = sharder_.map<plan::CompareOp>({rows, spread(extremes)}, sharder_.getI1Type());
    Value ties = combine(sharder_.convert(isChosen, elementOf(wide.getType())), "sum");
    Value chosen = sharder_.map<plan::SelectOp>({isChosen, wide, constantLike(0, wide)});
    return sharder_.map<plan::DivideOp>(
        {combine(chosen, "sum"), withoutGradient(replaced(ties, 0, 1))});
  }

  Sharder &sharder_;
  Halo halo_;
  Segments atOwner_;
};

/// Where the count is that of a split value's rows, the very division of that value: a gather from
/// it by the same index then shares the exchange.
Value divisionOf(Sharder &sharder, Value count) {
  if (auto dim = count.getDefiningOp<DimOp>()) {
    Placed counted = sharder.placed(dim.getInput());
    if (counted.axis == resolveAxis(dim.getAxis(), rankOf(counted.local)))
      return counted.division;
  }
  return sharder.divide(sharder.whole(count));
}

/// The two split by rows, of which they must have as many.
std::pair<Placed, Placed> splitAlike(Sharder &sharder, Value rows, Value index) {
  std::pair both{sharder.split(rows, 0), sharder.split(index, 0)};
  sharder.requireSame(both.first.division, both.second.division);
  return both;
}

template <OneOf<SegmentReduceOp, SegmentSoftmaxOp> Op>
Placed shard(Sharder &sharder, Op op) {
  if (Placed values = sharder.placed(op.getValues()); values.axis > 0)
    return sharder.apply(op,
                         {values.local, sharder.whole(op.getIndex()), sharder.whole(op.getCount())},
                         values.axis, values.division);
  auto [values, index] = splitAlike(sharder, op.getValues(), op.getIndex());
  Value division = divisionOf(sharder, op.getCount());
  Value owned =
      sharder.make<ShardSegmentsOp>(sharder.countType(), {index.local, index.division, division});
  SplitSegments segments(sharder, sharder.lookUp(index.local, division), owned);
  Value rows = checkRows(sharder, values.local, index.local);
  auto asResult = [&](Value local) {
    return sharder.make<ToDenseOp>(localType(op.getType(), 0), local);
  };
  if constexpr (std::same_as<Op, SegmentReduceOp>)
    return {asResult(segments.reduce(rows, op.getReduce())), 0, division};
  else
    return {asResult(segments.softmax(rows)), 0, values.division};
}

Placed shard(Sharder &sharder, GroupedMatmulOp op) {
  Value weights = sharder.whole(op.getWeights());
  auto [rows, groups] = splitAlike(sharder, op.getInput(), op.getGroup());
  Value checked = sharder.check(groups, "group", sharder.dim(weights, 0));
  return sharder.apply(op, {rows.local, sharder.vary(weights), checked}, 0, rows.division);
}

} // namespace

SPARSE_SHARD_RULES(SegmentOps)

} // namespace sparse_mlir::compiler::sparse
