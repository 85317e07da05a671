#include "Picking.h"

namespace sparse_mlir::compiler {
namespace {

/// The first two operands of `gather`, `gather_grad` or `scatter_add`.
class Indexing {
public:
  /// `gathered` is the op's result or its updates.
  Indexing(Splitter &splitter, Operation *op, Value gathered)
      : splitter_(splitter), op_(op), input_(splitter.parts(op->getOperand(0))),
        index_(splitter.dense(op->getOperand(1))), axis_(resolveAxis(axisOf(op, 0), input_.rank())),
        sizes_(splitter.sizesOf(input_)) {
    if (dropsIndexColumn(describe(op->getOperand(0)), describe(index_), describe(gathered))) {
      Size rows = splitter.sizesOf(index_)[0];
      index_ = splitter.reshape(splitter.checkShape(index_, {rows, Size(1)}, "the index"), rows);
    }
    gathered_ = withAxisAs(sizes_, splitter.sizesOf(index_));
  }

  Parts gather() const {
    if (!isSparseAxis(input_, axis_)) {
      Type type = splitter_.tensorType(rankOf(input_.values) - 1 + rankOf(index_), input_.values);
      return {input_.pattern, splitter_.make<GatherOp>(type, {input_.values, index_},
                                                       axisAttribute(valuesAxis(input_, axis_)))};
    }
    Parts result = pick(splitter_, gatherPattern(), input_.values);
    return leavesNoSparseDimension() ? splitter_.reshape(splitter_.toDense(result), gathered_)
                                     : result;
  }

  Parts scatter(Parts updates) {
    Type element = input_.element();
    if (adds() && (input_.isSparse() || updates.isSparse())) {
      // These add in two steps, and must round only once.
      Type wide = elementType(op_->getContext(), accumulatorOf(describe(input_.values).dtype));
      input_.values = splitter_.convert(input_.values, wide);
      updates.values = splitter_.convert(updates.values, wide);
    }
    Parts sums = scatterChecked(checked(updates));
    return {sums.pattern, splitter_.convert(sums.values, element)};
  }

private:
  bool adds() const { return isa<sparse::ScatterAddOp>(op_); }
  bool leavesNoSparseDimension() const { return input_.sparseRank() == 1 && rankOf(index_) == 0; }
  NamedAttribute axisAttribute(int axis) const { return splitter_.integer("axis", axis); }

  SizeList withAxisAs(ArrayRef<Size> sizes, ArrayRef<Size> replacement) const {
    return SizeList(sizes.take_front(axis_)) + replacement + sizes.drop_front(axis_ + 1);
  }

  Value flatIndex() const {
    return rankOf(index_) == 1 ? index_ : splitter_.reshape(index_, Size(-1));
  }

  /// With a dimension of size 1 if it would have none.
  Planned gatherPattern() const {
    Planned planned = planPicks<GatherPatternOp>(
        splitter_, input_.sparseRank(), {input_.pattern, flatIndex()}, axisAttribute(axis_));
    if (rankOf(index_) != 1 && !leavesNoSparseDimension())
      planned.pattern = reshapePattern(splitter_, planned.pattern,
                                       ArrayRef(gathered_).drop_back(input_.denseDims()));
    return planned;
  }

  /// Only the dense updates of `scatter_add` may broadcast.
  Parts checked(const Parts &updates) const {
    StringRef what = adds() ? "the updates" : "dout";
    if (!updates.isSparse())
      return adds() ? updates.values : splitter_.checkShape(updates.values, gathered_, what);
    ArrayRef<Size> sizes = gathered_;
    SizeList blocks = blocksOf(splitter_, updates.pattern, sizes.take_back(updates.denseDims()));
    return {splitter_.checkShape(updates.pattern, sizes.drop_back(updates.denseDims()), what),
            splitter_.checkShape(updates.values, blocks, ("the values of " + what).str())};
  }

  Parts scatterChecked(const Parts &updates) const {
    bool keepsPattern = input_.isSparse() && isSparse(op_->getResultTypes()[0]);
    if (keepsPattern && !(adds() && updates.isSparse()))
      return scatterAtPattern(updates);
    if (updates.isSparse())
      return adds() ? plusInput(scatterEntries(updates)) : scatterEntries(updates);
    if (adds())
      return sumByIndex(splitter_.broadcast(updates.values, gathered_), axis_,
                        splitter_.toDense(input_));
    return isSparse(op_->getResultTypes()[0]) ? touchedRows(updates.values)
                                              : Parts(sumByIndex(updates.values, axis_));
  }

  /// The sums of `dout` for the rows that the index points to.
  Parts touchedRows(Value dout) const {
    Operation *plan =
        splitter_.build<RowsOp>({GroupingType::get(op_->getContext()), splitter_.patternType(1)},
                                {index_, splitter_.count(sizes_[0])});
    Value pattern = plan->getResult(1);
    Value sums = splitter_.make<GroupSumOp>(input_.values.getType(), {plan->getResult(0), dout});
    // The check tells later passes the sizes.
    SizeList blocks = blocksOf(splitter_, pattern, ArrayRef(sizes_).drop_front());
    return {pattern, splitter_.checkShape(sums, blocks, "dout")};
  }

  /// Along `axis` of a tensor, and onto `base` if there is one.
  Value sumByIndex(Value values, int axis, Value base = {}) const {
    SmallVector<Value> operands = {
        splitter_.make<GroupOp>(GroupingType::get(op_->getContext()),
                                {index_, splitter_.count(sizes_[axis_])}),
        values};
    if (base)
      operands.push_back(base);
    return splitter_.make<GroupSumOp>(
        splitter_.tensorType(rankOf(values) - rankOf(index_) + 1, values), operands,
        axisAttribute(axis));
  }

  /// What would land where the input stores nothing is left out.
  Parts scatterAtPattern(const Parts &updates) const {
    auto readAt = [&](Value pattern, int denseDims) {
      return splitter_.broadcast(
          splitter_.readAt(updates, pattern, denseDims),
          blocksOf(splitter_, pattern, ArrayRef(gathered_).take_back(denseDims)));
    };
    Value sums;
    if (isSparseAxis(input_, axis_)) {
      auto [picks, pattern] = gatherPattern();
      sums = splitter_.make<UnpickOp>(input_.values.getType(),
                                      {picks, readAt(pattern, input_.denseDims())});
    } else {
      sums = sumByIndex(readAt(input_.pattern, input_.denseDims() - 1 + rankOf(index_)),
                        valuesAxis(input_, axis_));
    }
    return {input_.pattern, adds() ? splitter_.map<AddOp>({input_.values, sums}) : sums};
  }

  /// Stores each position that an entry of the updates lands on.
  Parts scatterEntries(const Parts &updates) const {
    ValueType table = describe(input_.isSparse() ? op_->getOperand(0) : op_->getResult(0));
    if (axis_ >= (table.isSparse() ? table.sparseRank() : updates.sparseRank()))
      return {updates.pattern, sumByIndex(updates.values, valuesAxis(updates, axis_))};
    Value index = flatIndex();
    Value pattern = updates.pattern;
    if (rankOf(index_) != 1)
      pattern = reshapePattern(
          splitter_, pattern,
          withAxisAs(ArrayRef(sizes_).drop_back(updates.denseDims()), splitter_.sizesOf(index)));
    Planned sums = planGroups<ScatterPatternOp>(
        splitter_, {pattern, index, splitter_.count(sizes_[axis_])}, axisAttribute(axis_));
    return {sums.pattern, splitter_.groupSum(sums.plan, updates.values)};
  }

  Parts plusInput(const Parts &more) const {
    Type type = input_.values.getType();
    if (!input_.isSparse())
      return splitter_.make<AddAtOp>(type, {more.pattern, more.values, input_.values});
    Value both = splitter_.make<UnionOp>(more.pattern.getType(), {input_.pattern, more.pattern});
    return {both, splitter_.make<MergeAddOp>(type, {splitter_.align(input_.pattern, both),
                                                    splitter_.align(more.pattern, both),
                                                    input_.values, more.values})};
  }

  Splitter &splitter_;
  Operation *op_;
  Parts input_;
  /// As NumPy would take it.
  Value index_;
  int axis_;
  SizeList sizes_;
  SizeList gathered_;
};

Parts split(Splitter &splitter, sparse::GatherOp op) {
  return Indexing(splitter, op, op.getResult()).gather();
}

Parts split(Splitter &splitter, OneOf<sparse::GatherGradOp, sparse::ScatterAddOp> auto op) {
  return Indexing(splitter, op, op.getUpdates()).scatter(splitter.parts(op.getUpdates()));
}

} // namespace

SPARSE_SPLIT_RULES(sparse::IndexingOps)

} // namespace sparse_mlir::compiler
