// Two sweeps, neither of which recurses. The first goes backwards from the reads, and finds the ops
// that can be avoided and the views in which each is needed. The second builds those views' values.
// The sizes of the avoided ops stay checked; see `SizeChecks.h`.
#include "PushMasks.h"

#include "sparse-mlir/Dialect/Plan/Transforms/SizeAnalysis.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

namespace sparse_mlir::compiler::plan {
namespace {

using Axes = SmallVector<int64_t, 4>;

/// Each view repeats the op's work and code.
constexpr size_t kMostViews = 64;
/// In `View::axes`, a dimension of size 1 that a reshape has dropped.
constexpr int64_t kDropped = -1;

/// How a `read_at` sees a tensor. Its values are `[nnz, dense dimensions...]`, or broadcast to
/// that.
struct View {
  /// The first read that needs it, before which the values are built.
  ReadAtOp read;
  /// For each dimension of the tensor, the one of the read's operand that it becomes.
  Axes axes;
  Value values = {};

  Value pattern() const { return read->getOperand(0); }
  int sparseRank() const { return rankOf(pattern()); }
  int rank() const { return rankOf(read->getOperand(1)); }
  bool isSparse(int64_t axis) const { return axis != kDropped && axis < sparseRank(); }
  bool isLike(const View &other) const {
    return pattern() == other.pattern() && read->getBlock() == other.read->getBlock() &&
           rank() == other.rank() && axes == other.axes;
  }
};

/// The operands that an avoided op needs in a view. A product's factors are needed whole.
MutableArrayRef<OpOperand> viewedOperands(Operation *op) {
  if (isa<GemmOp, DensifyOp>(op))
    return {};
  if (isa<AddAtOp>(op))
    return op->getOpOperands().take_back();
  return op->getOpOperands().take_front(op->hasTrait<Elementwise>() ? op->getNumOperands() : 1);
}

/// Gives the dimensions of `tensor` new places, one of `places` each, in a tensor of `rank`.
Value rearrange(GraphBuilder &builder, Value tensor, ArrayRef<int64_t> places, int rank) {
  auto order = llvm::to_vector(llvm::seq<int64_t>(std::ssize(places)));
  llvm::sort(order, [&](int64_t a, int64_t b) {
    return std::pair(places[a], a) < std::pair(places[b], b);
  });
  SizeList own = builder.sizesOf(tensor);
  SizeList sizes = ones(rank);
  for (auto [size, place] : llvm::zip(own, places))
    if (place != kDropped)
      sizes[place] = size;
  tensor = builder.transpose(tensor, order);
  bool isInPlace = std::ssize(places) == rank && !llvm::is_contained(places, kDropped);
  return isInPlace ? tensor : builder.reshape(tensor, sizes);
}

/// What `read` gives at the view's pattern with its dimensions in `order`, as values of the view.
Value readInOrder(GraphBuilder &builder, const View &view, ArrayRef<int64_t> order,
                  function_ref<Value(Value)> read) {
  if (llvm::is_sorted(order))
    return read(view.pattern());
  auto [plan, transposed] = builder.transposePattern(view.pattern(), order);
  return builder.groupSpread(plan, read(transposed));
}

class MaskPusher {
public:
  bool run(Operation *function) {
    SmallVector<Operation *> ops;
    forEachOp(function, [&](Operation *op) { ops.push_back(op); });
    if (llvm::none_of(ops, llvm::IsaPred<ReadAtOp>))
      return false;
    sizes_.analyze(function);
    for (Operation *op : llvm::reverse(ops))
      findViews(op);
    for (Operation *op : ops) {
      if (auto avoided = views_.find(op); avoided != views_.end())
        for (View &view : avoided->second)
          view.values = build(op, view);
      if (auto read = dyn_cast<ReadAtOp>(op);
          read && views_.contains(read.getDense().getDefiningOp())) {
        GraphBuilder builder(op);
        replacements_.emplace_back(op, valuesOf(builder, read.getDense(), viewOf(read)));
      }
    }
    // Last to first, as what replaces one read may use an earlier one.
    for (auto [read, values] : llvm::reverse(replacements_))
      read->getResult(0).replaceAllUsesWith(values);
    for (Operation *op : llvm::reverse(ops))
      if (views_.contains(op))
        rebuildShape(op);
    return !views_.empty();
  }

private:
  static View viewOf(ReadAtOp read) {
    return {read, llvm::to_vector<4>(llvm::seq<int64_t>(rankOf(read.getDense())))};
  }

  /// How a view of the result of `op` sees `operand`.
  View viewOf(Value operand, Operation *op, const View &view) {
    Axes axes(rankOf(operand), kDropped);
    if (auto transpose = dyn_cast<TransposeOp>(op)) {
      for (auto [from, axis] : llvm::zip(toIntegers(transpose.getPermutationAttr()), view.axes))
        axes[from] = axis;
    } else if (isa<ReshapeOp>(op)) {
      for (auto [from, to] : llvm::zip(longAxesOf(operand), longAxesOf(op->getResult(0))))
        axes[from] = view.axes[to];
    } else {
      axes.assign(view.axes.end() - rankOf(operand), view.axes.end());
    }
    return {view.read, axes};
  }

  /// The dimensions that may be longer than 1.
  Axes longAxesOf(Value value) {
    Extents extents = sizes_.of(value);
    return llvm::filter_to_vector<4>(llvm::seq<int64_t>(rankOf(value)),
                                     [&](int64_t axis) { return !extents[axis].is(1); });
  }

  bool isAvoidable(Operation *op) {
    if (auto product = dyn_cast<GemmOp>(op))
      return !product.getBias() && !product.getRelu();
    if (isa<ReshapeOp>(op)) {
      Extents from = sizes_.of(op->getOperand(0));
      Extents to = sizes_.of(op->getResult(0));
      return llvm::equal(longAxesOf(op->getOperand(0)), longAxesOf(op->getResult(0)),
                         [&](int64_t a, int64_t b) { return from[a] == to[b]; });
    }
    // A divisor of 0 is an error also where the mask does not look.
    return (op->hasTrait<Elementwise>() && !isIntegerDivision(op)) ||
           (isa<BroadcastOp, TransposeOp, DensifyOp, AddAtOp, RefineOp, CheckFitsOp>(op) &&
            isDense(op->getResultTypes()[0]));
  }

  /// A value along one sparse dimension, or none, is cheaper to compute as it is.
  bool isAvoidableIn(Operation *op, const View &view) {
    auto isSparse = [&](int64_t axis) { return view.isSparse(axis); };
    if (llvm::count_if(longAxesOf(op->getResult(0)),
                       [&](int64_t axis) { return isSparse(view.axes[axis]); }) < 2)
      return false;
    if (isa<GemmOp>(op))
      return llvm::all_of(ArrayRef(view.axes).take_back(2), isSparse);
    return !isa<DensifyOp, AddAtOp>(op) ||
           llvm::all_of(ArrayRef(view.axes).take_front(rankOf(op->getOperand(0))), isSparse);
  }

  void findViews(Operation *op) {
    if (!isAvoidable(op))
      return;
    SmallVector<View, 1> views;
    auto add = [&](View view) {
      auto *like = llvm::find_if(views, [&](const View &other) { return other.isLike(view); });
      if (like == views.end())
        views.push_back(view);
      else if (view.read->isBeforeInBlock(like->read))
        like->read = view.read;
    };
    for (OpOperand &use : op->getUses()) {
      Operation *user = use.getOwner();
      auto avoided = views_.find(user);
      if (auto read = dyn_cast<ReadAtOp>(user))
        add(viewOf(read));
      else if (avoided != views_.end() &&
               llvm::is_contained(llvm::make_pointer_range(viewedOperands(user)), &use))
        for (const View &view : avoided->second)
          add(viewOf(use.get(), user, view));
      else if (!isa<ShapeOp>(user))
        return;
      if (views.size() > kMostViews)
        return;
    }
    if (!views.empty() &&
        llvm::all_of(views, [&](const View &view) { return isAvoidableIn(op, view); }))
      views_[op] = views;
  }

  Value valuesOf(GraphBuilder &builder, Value dense, const View &view) {
    auto avoided = views_.find(dense.getDefiningOp());
    if (avoided != views_.end())
      return llvm::find_if(avoided->second, [&](const View &other) { return other.isLike(view); })
          ->values;
    Axes places = view.axes;
    for (auto [place, extent] : llvm::zip(places, sizes_.of(dense)))
      place = extent.is(1) && !llvm::is_sorted(view.axes) ? kDropped : place;
    return read(builder, dense, {view.read, places});
  }

  /// Of a tensor that is computed whole.
  static Value read(GraphBuilder &builder, Value dense, const View &view) {
    int sparseRank = view.sparseRank();
    Axes places = view.axes;
    Axes seen =
        llvm::filter_to_vector<4>(places, [&](int64_t axis) { return view.isSparse(axis); });
    if (seen.empty()) {
      for (int64_t &place : places)
        place = place == kDropped ? place : place - sparseRank;
      return places.empty() ? dense : rearrange(builder, dense, places, view.rank() - sparseRank);
    }
    // The pattern is transposed, which costs its entries, rather than the tensor.
    Axes order = llvm::to_vector<4>(llvm::seq<int64_t>(sparseRank));
    Axes ascending = seen;
    llvm::sort(ascending);
    for (auto [place, axis] : llvm::zip(ascending, seen))
      order[place] = axis;
    for (int64_t &place : places)
      place = view.isSparse(place) ? inverseOf(order)[place] : place;
    return readInOrder(builder, view, order, [&](Value pattern) {
      return builder.readAt(pattern, rearrange(builder, dense, places, view.rank()));
    });
  }

  Value build(Operation *op, const View &view) {
    GraphBuilder builder(view.read);
    builder.location = op->getLoc();
    if (auto product = dyn_cast<GemmOp>(op))
      return maskedProduct(builder, product, view);
    SmallVector<Value> operands;
    for (OpOperand &operand : viewedOperands(op))
      operands.push_back(valuesOf(builder, operand.get(), viewOf(operand.get(), op, view)));
    if (isa<DensifyOp, AddAtOp>(op)) {
      Value stored = readSparse(builder, op->getOperand(0), op->getOperand(1), view);
      return operands.empty() ? stored : builder.map<AddOp>({operands[0], stored});
    }
    if (op->hasTrait<Elementwise>())
      operands[0] =
          builder.map(op->getName().getStringRef(), operands, elementOf(op->getResultTypes()[0]),
                      op->getAttrDictionary().getValue());
    int denseDims = view.rank() - view.sparseRank();
    if (!isa<BroadcastOp>(op) && rankOf(operands[0]) > denseDims)
      return operands[0];
    SizeList sizes = SizeList{builder.entriesOf(view.pattern())} + ones(denseDims);
    for (auto [axis, size] : llvm::zip(view.axes, builder.sizesOf(op->getResult(0))))
      if (axis >= view.sparseRank())
        sizes[1 + axis - view.sparseRank()] = size;
    return builder.broadcast(operands[0], sizes);
  }

  /// Of the tensor that a sparse value fills.
  Value readSparse(GraphBuilder &builder, Value pattern, Value values, const View &view) {
    int rank = rankOf(pattern);
    // `reduce_at` to the pattern's own shape is a `densify` that this pass leaves alone.
    auto readFilled = [&] {
      return read(builder, builder.reduceAt(pattern, values, builder.sizesOf(pattern)), view);
    };
    Axes order(ArrayRef(view.axes).take_front(rank));
    Axes places = {0};
    for (int64_t axis : ArrayRef(view.axes).drop_front(rank))
      places.push_back(axis == kDropped ? axis : 1 + axis - rank);
    if (rank != view.sparseRank())
      return readFilled();
    auto realign = [&] {
      return readInOrder(builder, view, order, [&](Value mask) {
        Value stored =
            builder.make<RealignOp>(values.getType(), {builder.align(pattern, mask), values});
        return rearrange(builder, stored, places, 1 + view.rank() - rank);
      });
    };
    // A size of 1 may be stretched over the mask. Only then is the tensor filled in.
    Value fits;
    Extents own = sizes_.of(pattern);
    Extents wanted = sizes_.of(view.pattern());
    for (auto [axis, place] : llvm::enumerate(order)) {
      if (own[axis] == wanted[place])
        continue;
      auto sizeOf = [&](Value of, size_t at) {
        return builder.unbox(builder.count(builder.sizesOf(of)[at]), builder.getI64Type());
      };
      Value isEqual = arith::CmpIOp::create(builder, builder.location, arith::CmpIPredicate::eq,
                                            sizeOf(pattern, axis), sizeOf(view.pattern(), place));
      fits = fits ? arith::AndIOp::create(builder, builder.location, fits, isEqual) : isEqual;
    }
    if (!fits)
      return realign();
    Type type = builder.tensorType(1 + view.rank() - rank, values);
    auto branch = scf::IfOp::create(builder, builder.location, type, fits, true, true);
    OpBuilder::InsertionGuard guard(builder);
    builder.setInsertionPointToStart(branch.thenBlock());
    scf::YieldOp::create(builder, builder.location, realign());
    builder.setInsertionPointToStart(branch.elseBlock());
    scf::YieldOp::create(builder, builder.location, readFilled());
    return branch.getResult(0);
  }

  /// A batch along the mask's dense dimensions becomes the heads.
  static Value maskedProduct(GraphBuilder &builder, GemmOp product, const View &view) {
    int sparseRank = view.sparseRank();
    int heads = view.rank() - sparseRank;
    std::array<int64_t, 2> outer = {view.axes[view.axes.size() - 2], view.axes.back()};
    std::array<std::pair<Value, bool>, 2> factors = {
        std::pair{product.getLhs(), product.getTransposeLhs()},
        std::pair{product.getRhs(), !product.getTransposeRhs()}};
    if (outer[0] > outer[1]) {
      std::swap(outer[0], outer[1]);
      std::swap(factors[0], factors[1]);
    }
    Axes order = llvm::filter_to_vector<4>(llvm::seq<int64_t>(sparseRank), [&](int64_t axis) {
      return !llvm::is_contained(outer, axis);
    });
    llvm::append_range(order, outer);

    // As `[batch..., rows, heads..., features]`.
    auto asRows = [&](Value factor, bool isTransposed) {
      Axes places;
      for (int64_t axis : ArrayRef(view.axes).take_back(rankOf(factor)).drop_back(2))
        places.push_back(view.isSparse(axis) ? inverseOf(order)[axis]
                                             : std::max(axis - 1, kDropped));
      places.append({sparseRank - 2, view.rank() - 1});
      if (isTransposed)
        std::swap(places.back(), places[places.size() - 2]);
      return rearrange(builder, factor, places, view.rank());
    };
    std::array rows = {std::apply(asRows, factors[0]), std::apply(asRows, factors[1])};
    auto headsOf = [&](Value factor) {
      return SizeList(ArrayRef(builder.sizesOf(factor)).drop_back().take_back(heads));
    };
    SizeList headSizes = heads > 0 ? builder.join(headsOf(rows[0]), headsOf(rows[1])) : SizeList();
    // The product might have had one row or column, and been stretched over the mask.
    for (auto [factor, axis] : llvm::zip(rows, outer)) {
      SizeList own = builder.sizesOf(factor);
      factor = builder.broadcast(factor, SizeList(ArrayRef(own).take_front(sparseRank - 2)) +
                                             builder.sizesOf(view.pattern())[axis] + headSizes +
                                             own.back());
    }
    return readInOrder(builder, view, order, [&](Value pattern) {
      return builder.sddmm(pattern, rows[0], rows[1], heads);
    });
  }

  /// Most sizes are traced back by `simplify`. Those of a sum of many unrelated terms are not.
  void rebuildShape(Operation *op) {
    Value result = op->getResult(0);
    auto isOwn = [&](const Extent &size) {
      return !size.atoms.empty() && size.atoms[0].value == result;
    };
    if (!op->hasTrait<Elementwise>() || llvm::none_of(sizes_.of(result), isOwn))
      return;
    GraphBuilder builder(op);
    Extents joined;
    for (Value operand : op->getOperands())
      joined = join(joined, sizes_.of(operand));
    Value shape = SizeAnalysis::materialize(builder, joined, 1);
    for (Operation *user : result.getUsers())
      if (isa<ShapeOp>(user))
        user->getResult(0).replaceAllUsesWith(shape);
  }

  SizeAnalysis sizes_;
  /// Of the avoided ops.
  DenseMap<Operation *, SmallVector<View, 1>> views_;
  SmallVector<std::pair<Operation *, Value>> replacements_;
};

} // namespace

bool pushMasks(Operation *function) { return MaskPusher().run(function); }

} // namespace sparse_mlir::compiler::plan
