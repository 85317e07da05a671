#include "Sharder.h"

namespace sparse_mlir::compiler::sparse {
namespace {

/// The operands of an op that broadcasts, seen from its result.
class Broadcasting {
public:
  Broadcasting(Sharder &sharder, Operation *op)
      : sharder_(sharder), op_(op), rank_(rankOf(op->getResult(0))) {
    // A sparse operand decides, since nothing fetches its entries.
    for (Value operand : op->getOperands())
      if (Placed value = sharder.placed(operand);
          value.isSplit() && (!division_ || !isDense(operand.getType()))) {
        axis_ = value.axis + offsetOf(operand);
        division_ = value.division;
      }
  }

  Placed rewrite() {
    auto operands = llvm::map_to_vector(op_->getOperands(), [&](Value x) { return operand(x); });
    if (isa<DivideOp>(op_) && operands.size() == 2 && isInteger(describe(operands[1].local).dtype))
      operands[1] = {checkedDivisor(operands[0].local, operands[1].local)};
    else if (staysByPlaces(operands))
      return rewriteByPlaces(operands);
    return applyTo(operands);
  }

  /// On the matrix without its empty columns if that will do, as the softmax and the product that
  /// often follow are; then all three are still seen to be attention.
  Placed rewriteMask(MaskAsOp op) {
    Value input = op.getInput();
    if (!isDense(input.getType()) || !isRowSplitMatrix(op.getLike()) ||
        (hasExtent(input, 1) && !isSplitByColumns(input)))
      return rewrite();
    return readAtColumns(input, operand(op.getLike()), op.getType());
  }

private:
  Placed applyTo(ArrayRef<Placed> operands) {
    auto locals = llvm::map_to_vector(operands, [](const Placed &x) { return x.local; });
    return sharder_.apply(op_, locals, axis_, division_);
  }

  /// Whether an operand has its columns by places, and no other needs the user's numbers for them.
  bool staysByPlaces(ArrayRef<Placed> operands) const {
    auto fits = [&](Value x) {
      return isDense(x.getType()) ? !hasExtent(x, 1) || isSplitByColumns(x)
                                  : isRowSplitMatrix(x) && offsetOf(x) == 0;
    };
    return isRowSplitMatrix(op_->getResult(0)) && llvm::all_of(op_->getOperands(), fits) &&
           llvm::any_of(operands, [](const Placed &x) { return static_cast<bool>(x.byPlaces); });
  }

  Placed rewriteByPlaces(ArrayRef<Placed> operands) {
    SmallVector<Value> renumbered;
    SmallVector<Placed> matrices;
    for (auto [original, x] : llvm::zip(op_->getOperands(), operands)) {
      renumbered.push_back(isDense(x.local.getType()) ? x.local : sharder_.byPlaces(x));
      if (!isDense(original.getType()))
        matrices.push_back(x);
    }
    Value result = sharder_.apply(op_, renumbered, 0, division_).local;
    // With several matrices the op itself tells the pattern, and its values go unused.
    return sharder_.fromPlaces(matrices.size() == 1 ? matrices[0] : applyTo(operands),
                               sharder_.storedValues(result), result.getType());
  }

  /// The dimension of the result at which `operand` starts.
  int offsetOf(Value operand) const {
    if (!op_->hasTrait<Elementwise>() && !isDense(operand.getType()))
      return 0;
    return rank_ - rankOf(operand) - trailingOnes(axisOf(op_, -1), rankOf(operand), rank_);
  }

  bool hasExtent(Value operand, int axis) const {
    int own = axis - offsetOf(operand);
    return own >= 0 && own < rankOf(operand) &&
           (describe(operand).shape[own] != 1 || !isDense(operand.getType()));
  }

  bool isRowSplitMatrix(Value operand) const {
    return axis_ == 0 && !isDense(operand.getType()) && describe(operand).sparseRank() == 2;
  }

  bool isSplitByColumns(Value operand) const {
    Placed value = sharder_.placed(operand);
    return value.isSplit() && axis_ == 0 && value.axis + offsetOf(operand) == 1;
  }

  Placed operand(Value original) {
    if (isSplitByColumns(original) && isDense(original.getType()))
      return atStoredEntries(original);
    if (!sharder_.placed(original).isSplit() && !hasExtent(original, axis_))
      return {sharder_.vary(sharder_.whole(original))};
    return sharder_.split(original, axis_ - offsetOf(original), division_);
  }

  /// `divide` counts the position of a 0 among the entries of a sparse operand, or else among the
  /// elements of the divisor.
  Value checkedDivisor(Value numerator, Value divisor) {
    Value original = op_->getOperand(1);
    if (!isShaped(numerator.getType()) || rankOf(divisor) == 0)
      return divisor;
    if (isSparse(numerator.getType()) || isSparse(op_->getResultTypes()[0]))
      return checkedAtEntries(isSparse(numerator.getType()) ? numerator : divisor, divisor);
    if (!hasExtent(original, axis_))
      return divisor;
    int axis = axis_ - offsetOf(original);
    Value size = sharder_.count(sharder_.wholeSizes(sharder_.placed(original))[axis]);
    Value range = sharder_.make<ShardFitOp>(sharder_.sizesType(), {division_, size});
    Value count = sharder_.make<CountElementsOp>(sharder_.countType(), sharder_.shapeOf(numerator));
    Type dense = sharder_.tensorType(rankOf(divisor), divisor);
    return sharder_.check({sharder_.make<ToDenseOp>(dense, divisor), axis, range}, "divisor",
                          count);
  }

  Value checkedAtEntries(Value like, Value divisor) {
    if (axis_ > 0 || describe(like).denseDims > 0)
      return divisor;
    if (isDense(divisor.getType()))
      divisor = sharder_.pad(divisor, 0, rank_ - rankOf(divisor) - offsetOf(op_->getOperand(1)));
    Value values = sharder_.storedValues(sharder_.make<MaskAsOp>(like.getType(), {divisor, like}));
    auto [entries, order] = sharder_.entriesOf({like, 0, division_});
    values = sharder_.check({values, 0, entries}, "divisor", sharder_.dim(values, 0), order);
    return sharder_.withValues(like, values, describe(like).layout);
  }

  /// A tensor that is split like the columns of the op's matrix, as a matrix of that pattern.
  Placed atStoredEntries(Value tensor) {
    auto matrices = llvm::filter_to_vector(ValueRange(op_->getOperands()),
                                           [](Value x) { return !isDense(x.getType()); });
    if (matrices.size() != 1 || !isRowSplitMatrix(matrices[0]) ||
        !isSparse(op_->getResultTypes()[0]) || hasExtent(tensor, 0))
      refuse("its operands are split along different axes");
    ValueType matrix = describe(matrices[0]);
    Type type = CooType::get(op_->getContext(), SmallVector<int64_t>(rank_, ShapedType::kDynamic),
                             elementOf(tensor.getType()), matrix.denseDims);
    return readAtColumns(tensor, operand(matrices[0]), type);
  }

  Placed readAtColumns(Value original, const Placed &placed, Type type) {
    Value matrix = sharder_.byPlaces(placed);
    auto [columns, pattern] = sharder_.compact(matrix);
    Value tensor;
    if (isSplitByColumns(original)) {
      if (hasExtent(original, 0))
        refuse("its operands are split along different axes");
      Halo halo = sharder_.haloOf(columns, sharder_.divide(sharder_.dim(matrix, 1)));
      tensor = sharder_.pad(sharder_.fetch(halo, sharder_.placed(original)), 0,
                            rank_ - rankOf(original) - offsetOf(original));
    } else {
      tensor = operand(original).local;
    }
    // A mask's own dense dimensions take part in those of the result.
    Value like = isa<MaskAsOp>(op_) ? sharder_.relabel(matrix, pattern) : pattern;
    Value read = sharder_.make<MaskAsOp>(localType(localType(type, 0), 1), {tensor, like});
    return sharder_.fromPlaces(placed, sharder_.storedValues(read), type);
  }

  Sharder &sharder_;
  Operation *op_;
  int rank_;
  int axis_ = 0;
  Value division_;
};

Placed shard(Sharder &sharder, OpWith<Elementwise> auto op) {
  return Broadcasting(sharder, op).rewrite();
}

Placed shard(Sharder &sharder, MaskAsOp op) { return Broadcasting(sharder, op).rewriteMask(op); }

} // namespace

SPARSE_SHARD_RULES(ElementwiseOps, MaskAsOp)

} // namespace sparse_mlir::compiler::sparse
