#include "Features.h"

#include "Rewrites.h"

namespace sparse_mlir::compiler::plan {
namespace {

/// Bounds the work of one rewrite, so that the pass takes linear time.
constexpr size_t kMostParts = 32;

/// How many features an edge has, if that is known.
std::optional<int64_t> countFeatures(const Extents &sizes) {
  int64_t count = 1;
  for (const Extent &size : llvm::drop_begin(sizes))
    if (!size.atoms.empty() || llvm::MulOverflow(count, size.constant, count))
      return std::nullopt;
  return count;
}

/// What `operand` of an elementwise op is beside each part of `joined`, the value `whole`.
class Pieces {
public:
  Pieces(Edges &edges, const Joined &joined, Value whole, Value operand)
      : joined_(&joined), operand_(operand), axis_(joined.axis - rankOf(whole) + rankOf(operand)) {
    int rank = rankOf(whole);
    auto areAsWide = [&](Value a, Value b) {
      return edges.sizesOf(a)[axis_] == edges.sizesOf(b)[joined.axis];
    };
    if (edges.isUniform(operand, joined.axis, rank))
      pieces_.assign(joined.parts.size(), operand);
    else if (edges.isParameter(operand, rank))
      needsCut_ = areAsWide(operand, whole);
    else if (std::optional<Joined> other = Joined::of(operand);
             other && other->axis == joined.axis &&
             llvm::equal(other->parts, joined.parts, areAsWide))
      pieces_ = other->parts;
  }

  bool exist() const { return needsCut_ || !pieces_.empty(); }
  SmallVector<Value> build(GraphBuilder &builder) const {
    return needsCut_ ? joined_->cut(builder, operand_, axis_) : pieces_;
  }

private:
  const Joined *joined_;
  Value operand_;
  int axis_;
  bool needsCut_ = false;
  SmallVector<Value> pieces_;
};

/// For an op whose other operands are single numbers.
Value mapBeforeReshape(Edges &edges, Operation *op, Value whole) {
  auto reshape = unchecked(whole).getDefiningOp<ReshapeOp>();
  auto isWholeOrNumber = [&](Value operand) { return operand == whole || rankOf(operand) == 0; };
  if (!reshape || !llvm::all_of(op->getOperands(), isWholeOrNumber) ||
      !reshapesFeatures(edges, reshape) || !mayBeWide(edges.sizesOf(whole)) ||
      edges.sizesOf(whole).back().is(1))
    return {};
  GraphBuilder builder(op);
  auto operands = llvm::to_vector(op->getOperands());
  llvm::replace(operands, whole, Value(reshape.getInput()));
  return reshapeLike(builder, edges, reshape, mapLike(builder, op, operands));
}

Value mapParts(Edges &edges, Operation *op, Value whole, const Joined &joined) {
  auto operands = llvm::map_to_vector(
      op->getOperands(), [&](Value operand) { return Pieces(edges, joined, whole, operand); });
  if (!llvm::all_of(operands, std::mem_fn(&Pieces::exist)))
    return {};
  GraphBuilder builder(op);
  SmallVector<SmallVector<Value>> operandsOfParts(joined.parts.size());
  for (const Pieces &pieces : operands)
    for (auto [list, piece] : llvm::zip(operandsOfParts, pieces.build(builder)))
      list.push_back(piece);
  auto mapPart = [&](ValueRange list) {
    Value mapped = mapLike(builder, op, list);
    for (Value piece : list)
      if (Value moved = mapBeforeReshape(edges, mapped.getDefiningOp(), piece))
        return moved;
    return mapped;
  };
  return joinAlong(builder, llvm::map_to_vector(operandsOfParts, mapPart), joined.axis);
}

Value broadcastParts(Edges &edges, BroadcastOp op, const Joined &joined) {
  if (edges.sizesOf(op.getInput())[joined.axis] != edges.sizesOf(op)[joined.axis])
    return {};
  GraphBuilder builder(op);
  SizeList sizes = GraphBuilder::elementsOf(op.getShape(), rankOf(op));
  auto stretch = [&](Value part) {
    sizes[joined.axis] = builder.sizesOf(part)[joined.axis];
    return builder.broadcast(part, sizes);
  };
  return joinAlong(builder, llvm::map_to_vector(joined.parts, stretch), joined.axis);
}

/// `joinOf` gives the op that makes a value, if that may be opened.
std::optional<Joined> openJoins(Value value, function_ref<Operation *(Value)> joinOf) {
  auto outer = dyn_cast_or_null<JoinOp>(joinOf(value));
  if (!outer || outer.getAxis() == 0 || outer.getParts().size() > kMostParts)
    return std::nullopt;
  Joined joined{static_cast<int>(outer.getAxis())};
  auto pending = llvm::to_vector(llvm::reverse(outer.getParts()));
  for (size_t room = kMostParts - pending.size(); !pending.empty();) {
    Value part = pending.pop_back_val();
    auto inner = dyn_cast_or_null<JoinOp>(joinOf(part));
    if (inner && inner.getAxis() == joined.axis && inner.getParts().size() <= room) {
      room -= inner.getParts().size();
      llvm::append_range(pending, llvm::reverse(inner.getParts()));
    } else {
      joined.parts.push_back(part);
    }
  }
  return joined;
}

} // namespace

std::optional<Joined> Joined::of(Value value) {
  return openJoins(value, [](Value each) { return unchecked(each).getDefiningOp(); });
}

std::optional<Joined> Joined::forOneReader(Value value) {
  return openJoins(value, [&](Value each) { return soleProducer(each, value.getParentBlock()); });
}

std::optional<Joined> Joined::onEdges(Edges &edges, Value value) {
  auto isOfEdges = [&](Value part) {
    auto reshape = unchecked(part).getDefiningOp<ReshapeOp>();
    return reshape ? reshapesFeatures(edges, reshape) : edges.isComputed(part);
  };
  std::optional<Joined> joined = of(value);
  return joined && llvm::any_of(joined->parts, isOfEdges) ? joined : std::nullopt;
}

SmallVector<Value> Joined::cut(GraphBuilder &builder, Value tensor, int along) const {
  Value first = builder.count(Size(0));
  return llvm::map_to_vector(parts, [&](Value part) {
    Size width = builder.sizesOf(part)[axis];
    Value piece = builder.make<ReadRangeOp>(
        tensor.getType(), {tensor, builder.shape({Size(first, 0), width})},
        {builder.integer("axis", along), builder.integer("step", 1)});
    first = builder.make<AddSizesOp>(first.getType(), {first, builder.count(width)});
    return piece;
  });
}

Value joinAlong(GraphBuilder &builder, ArrayRef<Value> parts, int axis) {
  if (parts.size() == 1)
    return parts[0];
  auto widths = llvm::map_to_vector(
      parts, [&](Value part) { return builder.count(builder.sizesOf(part)[axis]); });
  SmallVector<Value> operands = {builder.make<AddSizesOp>(widths[0].getType(), widths)};
  llvm::append_range(operands, parts);
  return builder.make<JoinOp>(parts[0].getType(), operands, builder.integer("axis", axis));
}

bool mayBeWide(const Extents &sizes) {
  return countFeatures(sizes).value_or(kWideFeatures) >= kWideFeatures;
}

bool reshapesFeatures(Edges &edges, ReshapeOp op) {
  if (rankOf(op.getInput()) < 2 || rankOf(op) < 2 || !edges.isComputed(op.getInput()))
    return false;
  Extents before = edges.sizesOf(op.getInput());
  Extents after = edges.sizesOf(op);
  return before[0] == after[0] ||
         (countFeatures(before) > 0 && countFeatures(before) == countFeatures(after));
}

SizeList reshapedFeatures(Edges &edges, ReshapeOp op) {
  GraphBuilder builder(op);
  Value present = builder.shapeOf(op.getInput());
  Value inferred = builder.make<InferSizesOp>(present.getType(), {present, op.getShape()});
  edges.replaceShape(op, inferred);
  return SizeList(ArrayRef(GraphBuilder::elementsOf(inferred, rankOf(op))).drop_front());
}

Value reshapeLike(GraphBuilder &builder, Edges &edges, ReshapeOp op, Value tensor, int leading) {
  SizeList sizes = builder.sizesOf(tensor);
  sizes.truncate(leading);
  sizes = sizes + reshapedFeatures(edges, op);
  Value result = builder.reshape(tensor, sizes);
  // The check tells later passes those sizes that the user gave outright.
  Extents known = edges.sizesOf(op);
  for (int axis = 1; axis < rankOf(op); ++axis)
    if (known[axis].atoms.empty() || known[axis].atoms[0].value != op.getResult())
      sizes[leading + axis - 1] = Size(op.getShape(), axis);
  return builder.checkShape(result, sizes, "the result");
}

void mapBeforeRearranging(Edges &edges, Operation *op) {
  auto broadcast = dyn_cast<BroadcastOp>(op);
  for (Value operand : op->getOperands().drop_back(broadcast ? 1 : 0)) {
    if (rankOf(operand) != rankOf(op->getResult(0)))
      continue;
    Value moved;
    if (std::optional<Joined> joined = Joined::onEdges(edges, operand))
      moved = broadcast ? broadcastParts(edges, broadcast, *joined)
                        : mapParts(edges, op, operand, *joined);
    else if (!broadcast)
      moved = mapBeforeReshape(edges, op, operand);
    if (moved)
      return edges.replace(op->getResult(0), moved);
  }
}

} // namespace sparse_mlir::compiler::plan
