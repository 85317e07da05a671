// A slice or a reshape of an edge value would store it, so it goes up to the tables.
#include "Features.h"
#include "Rewrites.h"

namespace sparse_mlir::compiler::plan {
namespace {

/// Bounds the work of one rewrite, so that the pass takes linear time.
constexpr size_t kMostValues = 64;

/// Moves a `reshape` or a `read_range` up through the ops that compute its operand.
class Rearranger {
public:
  Rearranger(Edges &edges, Operation *op)
      : edges_(edges), builder_(op), op_(op), slice_(dyn_cast<ReadRangeOp>(op)),
        input_(op->getOperand(0)), rank_(rankOf(input_)) {}

  void run() {
    if (!isUniform(input_) && canMove(input_))
      edges_.replace(op_->getResult(0), rearranged(input_));
  }

private:
  /// Whether `value` is the same along the axes that are rearranged.
  bool isUniform(Value value) {
    return llvm::all_of(llvm::seq(1, rank_), [&](int axis) {
      return (slice_ && axis != slice_.getAxis()) || edges_.isUniform(value, axis, rank_);
    });
  }

  /// The op that computes `value`, if the rearrangement goes on to its operands.
  Operation *passesThrough(Value value) {
    Operation *op = value.getDefiningOp();
    bool passes = rankOf(value) == rank_ && !isUniform(value) && edges_.isComputed(value) &&
                  !edges_.isGather(op);
    return passes ? op : nullptr;
  }

  static OperandRange inputsOf(Operation *op) {
    return isMovableMap(op) ? op->getOperands() : op->getOperands().take_front();
  }

  /// A reshape must not stretch a stored value, as one number for each head would be.
  bool canMove(Value value) {
    if (!seen_.insert(value).second)
      return true;
    if (seen_.size() > kMostValues)
      return false;
    if (Operation *op = passesThrough(value))
      return llvm::all_of(inputsOf(op), [&](Value input) { return canMove(input); });
    return slice_ || isUniform(value) || edges_.isParameter(value, rank_) ||
           edges_.isComputed(value) || llvm::all_of(llvm::seq(1, rank_), [&](int axis) {
             return edges_.isUniform(value, axis, rank_) == edges_.isUniform(input_, axis, rank_);
           });
  }

  Value rearranged(Value value) {
    if (Value known = rearranged_.lookup(value))
      return known;
    Value result = rearrange(value);
    return rearranged_[value] = result;
  }

  Value rearrange(Value value) {
    if (Operation *op = passesThrough(value)) {
      auto inputs = llvm::map_to_vector(inputsOf(op), [&](Value x) { return rearranged(x); });
      if (isMovableMap(op))
        return mapLike(builder_, op, inputs);
      return isa<BroadcastOp>(op) ? builder_.broadcast(inputs[0], resultSizesFor(value))
                                  : inputs[0];
    }
    if (isUniform(value)) {
      if (slice_ || rankOf(value) == 0)
        return value;
      Size rows = rankOf(value) == rank_ ? builder_.sizesOf(value)[0] : Size(1);
      return builder_.reshape(value, SizeList{rows} + ones(rankOf(op_->getResult(0)) - 1));
    }
    if (rankOf(value) == rank_ && edges_.isComputed(value))
      return builder_.groupSpread(edges_.usedRowsOf(value.getDefiningOp()).ofEdges,
                                  applyTo(edges_.onUsedRows(value)));
    return applyTo(builder_.pad(value, rank_ - rankOf(value), 0));
  }

  /// The sizes of `value` once it is rearranged.
  SizeList resultSizesFor(Value value) {
    SizeList sizes = builder_.sizesOf(value);
    if (slice_) {
      sizes[slice_.getAxis()] = Size(slice_.getRange(), 1);
      return sizes;
    }
    return SizeList{sizes[0]} + reshapedFeatures(edges_, cast<ReshapeOp>(op_));
  }

  /// First stretches a `?` that turns out to be 1.
  Value applyTo(Value tensor) {
    SizeList sizes = builder_.sizesOf(tensor);
    SizeList full = builder_.sizesOf(input_);
    for (int axis = 1; axis < rank_; ++axis)
      if (!slice_ || axis == slice_.getAxis())
        sizes[axis] = full[axis];
    tensor = builder_.broadcast(tensor, sizes);
    if (!slice_)
      return reshapeLike(builder_, edges_, cast<ReshapeOp>(op_), tensor);
    return builder_.make<ReadRangeOp>(tensor.getType(), {tensor, slice_.getRange()},
                                      op_->getAttrDictionary().getValue());
  }

  Edges &edges_;
  GraphBuilder builder_;
  Operation *op_;
  /// Null for a reshape.
  ReadRangeOp slice_;
  Value input_;
  int rank_;
  DenseSet<Value> seen_;
  DenseMap<Value, Value> rearranged_;
};

/// Whether all that reads `value` needs it stored, so that a rearrangement may as well come last.
bool isStoredAnyway(Value value) {
  return llvm::all_of(value.getUsers(), [](Operation *user) {
    return user->hasTrait<ChecksOperand>()
               ? isStoredAnyway(user->getResult(0))
               : isa<ShapeOp, WithValuesOp>(user) || user->hasTrait<OpTrait::IsTerminator>();
  });
}

} // namespace

void rearrangeBeforeGathers(Edges &edges, Operation *op) {
  Value input = op->getOperand(0);
  Value result = op->getResult(0);
  auto reshape = dyn_cast<ReshapeOp>(op);
  // A last size of 1 marks one number for each head, which is better stored than computed again
  // for each feature.
  bool isOfFeatures = reshape
                          ? reshapesFeatures(edges, reshape) && !edges.sizesOf(result).back().is(1)
                          : cast<ReadRangeOp>(op).getAxis() > 0 && edges.isComputed(input);
  if (isOfFeatures && mayBeWide(edges.sizesOf(input)) && !isStoredAnyway(result))
    Rearranger(edges, op).run();
}

} // namespace sparse_mlir::compiler::plan
