// An op that only moves elements is run on their numbers, which shows where each comes from. For
// one that adds them up, its transpose is. A product is a sum over terms, each of which has the
// number of a factor and of a result.
#include "Dependence.h"
#include "sparse-mlir/Support/Error.h"

#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "llvm/ADT/TypeSwitch.h"

namespace sparse_mlir::compiler {
namespace {

SizeList withSize(SizeList sizes, int64_t axis, Size size) {
  sizes[axis] = size;
  return sizes;
}

SizeList withNewAxis(SizeList sizes, int64_t axis) {
  sizes.insert(sizes.begin() + axis, Size(1));
  return sizes;
}

/// The steps that all rules are made of.
class DependenceBuilder : public GraphBuilder {
public:
  explicit DependenceBuilder(const GraphBuilder &builder) : GraphBuilder(builder) {}

  /// Of the elements that a value's dependence has rows for.
  SizeList elementSizes(Value value) {
    Type type = value.getType();
    if (isSparse(type)) {
      InsertionGuard guard(*this);
      setInsertionPointAfterValue(value);
      return sizesOf(make<ValuesOp>(tensorType(1 + describe(type).denseDims, value), value));
    }
    if (isObject(type) && !isDense(type))
      fail("has no rule for the pattern of a Jacobian; use sparse.jvp");
    return isDense(type) ? sizesOf(value) : SizeList();
  }

  Type numbersType(int rank) { return tensorType(rank, getI64Type()); }
  Value numbering(ArrayRef<Size> sizes) {
    return make<NumberingOp>(numbersType(static_cast<int>(sizes.size())), shape(sizes));
  }
  Value noNumber() { return constant(0.0, getI64Type()); }

  Value read(Value rows, Value numbers) {
    return make<ReadDependenceOp>(patternType(2), {rows, numbers});
  }
  Value add(Value rows, Value numbers, ArrayRef<Size> sizes) {
    return make<AddDependenceOp>(patternType(2), {rows, numbers, shape(sizes)});
  }
  Value stretch(Value rows, ArrayRef<Size> from, ArrayRef<Size> to) {
    return make<StretchDependenceOp>(patternType(2), {rows, shape(from), shape(to)});
  }
  /// Through terms that have the numbers `from` and `to`, which broadcast. `sizes` are those of
  /// `to`.
  Value connect(Value rows, Value from, Value to, ArrayRef<Size> sizes) {
    SizeList terms = join(sizesOf(from), sizesOf(to));
    return add(read(rows, broadcast(from, terms)), broadcast(to, terms), sizes);
  }
};

/// The terms of `spmm` and `sddmm`, which are `[entries, outer batch..., heads..., features]`. The
/// outer batch is what the pattern lacks.
class ProductTerms {
public:
  /// `widest` is the highest rank of a dense side.
  ProductTerms(DependenceBuilder &builder, Value pattern, Value values, int widest)
      : builder_(builder), pattern_(pattern), values_(values), batch_(rankOf(pattern) - 2),
        outer_(std::max(0, widest - rankOf(values) - 1 - batch_)) {}

  Value ofValues() {
    SizeList sizes = builder_.sizesOf(values_);
    return builder_.numbering(SizeList{sizes[0]} + ones(outer_) + ArrayRef(sizes).drop_front() +
                              ones(1));
  }
  /// For a dense side, whose rows go with the pattern's rows or else with its columns.
  Value ofDense(Value dense, bool byRow) {
    int rank = outer_ + batch_ + rankOf(values_) + 1;
    Value numbers = builder_.numbering(ones(rank - rankOf(dense)) + builder_.sizesOf(dense));
    auto order = llvm::to_vector(llvm::seq<int64_t>(rank));
    std::rotate(order.begin(), order.begin() + outer_, order.begin() + outer_ + batch_ + 1);
    numbers = builder_.transpose(numbers, order);
    SizeList sizes = withNewAxis(builder_.sizesOf(numbers), batch_ + (byRow ? 1 : 0));
    return builder_.readAt(pattern_, builder_.reshape(numbers, sizes));
  }

private:
  DependenceBuilder &builder_;
  Value pattern_, values_;
  int batch_, outer_;
};

/// What one result of an op gets from one operand, whose dependence is `rows`.
class Link : DependenceBuilder {
public:
  Link(const GraphBuilder &builder, OpOperand &operand, OpResult result, Value rows)
      : DependenceBuilder(builder), operand_(operand), result_(result), rows_(rows) {}

  Value follow() {
    Operation *op = result_.getOwner();
    if (op->hasTrait<ChecksOperand>() ||
        isa<ReshapeOp, CheckFactorsOp, ValuesOp, WithValuesOp, DropoutOp, AttachFactorsOp>(op) ||
        (op->hasTrait<Elementwise>() && op->getNumOperands() == 1))
      return rows_;
    from_ = elementSizes(operand_.get());
    to_ = elementSizes(result_);
    if (op->hasTrait<Elementwise>() || isa<BroadcastOp, ReduceToOp>(op))
      return stretch(rows_, from_, to_);
    if (isa<GatherOp, TransposeOp, ReadRangeOp, FillRangeOp, WriteRangeOp, PickOp, PermuteOp,
            RealignOp, MergeAddOp, MergeSplitOp, DensifyOp, AddAtOp, ReadAtOp>(op))
      return moved();
    Value found =
        TypeSwitch<Operation *, Value>(op)
            .Case<GroupSpreadOp, GroupSumOp, ReduceAtOp, UnpickOp, tensor::ExtractOp, CumsumOp,
                  SoftmaxGradOp, CofactorsOp, RowSoftmaxGradOp, RowCofactorsOp, GemmOp, SpmmOp,
                  SddmmOp, SpgemmOp, GroupedGemmOp, GroupedOuterOp, ConvolveOp, PoolRouteOp,
                  PoolMeanOp, SubstituteOp, IterateOp>([&](auto known) { return rule(known); })
            .Default(Value());
    return found ? found : stretch(stretch(rows_, from_, {}), {}, to_);
  }

private:
  bool isOperand(unsigned index) const { return operand_.getOperandNumber() == index; }

  Value moved() {
    Operation *op = result_.getOwner();
    auto operands = llvm::map_to_vector(op->getOpOperands(), [&](OpOperand &other) {
      if (&other == &operand_)
        return numbering(from_);
      return isInexact(other.get().getType()) ? broadcast(noNumber(), sizesOf(other.get()))
                                              : other.get();
    });
    NamedAttrList attributes(op->getAttrDictionary());
    attributes.erase("subtract");
    SmallVector<Type> types(op->getNumResults(), numbersType(rankOf(result_)));
    Operation *same = build(op->getName().getStringRef(), types, operands, attributes.getAttrs());
    return read(rows_, same->getResult(result_.getResultNumber()));
  }

  /// Each element depends on its whole line.
  Value alongAxis(int64_t axis) {
    SizeList lines = withSize(from_, axis, 1);
    return stretch(stretch(rows_, from_, lines), lines, to_);
  }

  /// Which product wins a `max` changes with the values, so each that may win counts.
  Value throughWinners(OpResult plan, Value items) {
    auto winners = cast<WinnersOp>(plan.getOwner());
    ProductTerms terms(*this, winners.getPattern(), winners.getValues(), rankOf(items));
    Value factor =
        plan == winners.getByValue() ? terms.ofValues() : terms.ofDense(winners.getDense(), false);
    Value product = terms.ofDense(items, true);
    return items == result_ ? connect(rows_, factor, product, to_)
                            : connect(rows_, product, factor, to_);
  }

  Value rule(GroupSpreadOp op) {
    return op.getPlan().getDefiningOp<WinnersOp>()
               ? throughWinners(cast<OpResult>(op.getPlan()), result_)
               : moved();
  }

  Value rule(GroupSumOp op) {
    if (!isOperand(1))
      return stretch(rows_, from_, to_);
    if (op.getPlan().getDefiningOp<WinnersOp>())
      return throughWinners(cast<OpResult>(op.getPlan()), op.getValues());
    return add(rows_,
               make<GroupSpreadOp>(numbersType(rankOf(op.getValues())),
                                   {op.getPlan(), numbering(to_)}, integer("axis", op.getAxis())),
               to_);
  }

  Value rule(ReduceAtOp op) { return add(rows_, readAt(op.getPattern(), numbering(to_)), to_); }

  Value rule(UnpickOp op) {
    return add(rows_, make<PickOp>(numbersType(rankOf(op)), {op.getPlan(), numbering(to_)}), to_);
  }

  Value rule(tensor::ExtractOp op) {
    return read(rows_, box(unbox(numbering(from_), getI64Type(), op.getIndices())));
  }

  Value rule(CumsumOp op) {
    Value term = numbering(withNewAxis(from_, op.getAxis()));
    Value sum = numbering(withNewAxis(from_, op.getAxis() + 1));
    Value counts =
        map<CompareOp>({term, sum}, getI1Type(), text("predicate", op.getReverse() ? "ge" : "le"));
    return connect(rows_, map<SelectOp>({counts, term, noNumber()}), sum, to_);
  }

  Value rule(OneOf<SoftmaxGradOp, CofactorsOp> auto op) { return alongAxis(op.getAxis()); }

  Value rule(OneOf<RowSoftmaxGradOp, RowCofactorsOp> auto op) {
    SizeList lines = sizesOf(op.getPattern());
    lines.back() = 1;
    lines = lines + ArrayRef(from_).drop_front();
    Value numbers = readAt(op.getPattern(), numbering(lines));
    return read(add(rows_, numbers, lines), numbers);
  }

  /// An inverse may be full, but members and columns stay apart.
  Value rule(OneOf<SubstituteOp, IterateOp> auto op) {
    return &operand_ == &op.getRhsMutable() ? alongAxis(std::ssize(from_) - 2) : Value();
  }

  Value rule(GemmOp op) {
    int64_t last = std::ssize(from_) - 1;
    bool isTransposed = isOperand(0) ? op.getTransposeLhs() : op.getTransposeRhs();
    SizeList lines = withSize(from_, isOperand(0) == isTransposed ? last - 1 : last, 1);
    Value summed = stretch(rows_, from_, lines);
    if (isTransposed)
      std::swap(lines[last - 1], lines[last]);
    return stretch(summed, lines, to_);
  }

  Value rule(SpmmOp op) {
    ProductTerms terms(*this, op.getPattern(), op.getValues(), rankOf(result_));
    Value factor = isOperand(1) ? terms.ofValues() : terms.ofDense(op.getDense(), false);
    return connect(rows_, factor, terms.ofDense(result_, true), to_);
  }

  Value rule(SddmmOp op) {
    ProductTerms terms(*this, op.getPattern(), result_, rankOf(operand_.get()));
    return connect(rows_, terms.ofDense(operand_.get(), isOperand(1)), terms.ofValues(), to_);
  }

  /// Two sides of a product share one index, and an entry depends on all those that agree in it.
  Value rule(SpgemmOp op) {
    enum Side : uint8_t { Lhs, Rhs, Product };
    Operation *plan = op.getPlan().getDefiningOp();
    if (!isa_and_nonnull<ProductOp, ProductAtOp, ProductWithinOp>(plan))
      return {};
    std::array<Value, 3> patterns = {plan->getOperand(0), plan->getOperand(1),
                                     isa<ProductAtOp>(plan) ? plan->getOperand(2)
                                                            : plan->getResult(1)};
    for (Side factor : {Lhs, Rhs})
      if (rankOf(patterns[factor]) == 1)
        for (Side side : {factor, Product}) {
          int rank = rankOf(patterns[side]);
          SizeList sizes = withNewAxis(sizesOf(patterns[side]), factor == Lhs ? rank - 1 : rank);
          patterns[side] =
              make<ReshapePatternOp>(patternType(rank + 1), {patterns[side], shape(sizes)});
        }
    SmallVector<Side> sides = {Lhs, Rhs, Product};
    Side to =
        sides[llvm::StringSwitch<int>(op.getGives()).Case("lhs", 0).Case("rhs", 1).Default(2)];
    llvm::erase(sides, to);
    Side from = sides[operand_.getOperandNumber() - 1];

    auto sharesRow = [&](Side side) {
      Side other = side == from ? to : from;
      return side == Lhs ? other == Product : other == Lhs;
    };
    Side shorter = rankOf(patterns[from]) < rankOf(patterns[to]) ? from : to;
    SizeList lines = sizesOf(patterns[shorter]);
    lines.erase(lines.end() - (sharesRow(shorter) ? 1 : 2));
    ArrayRef<Size> heads = ArrayRef(from_).drop_front();
    auto linesOf = [&](Side side) {
      SizeList sizes = withNewAxis(lines, std::ssize(lines) - (sharesRow(side) ? 0 : 1));
      sizes = ones(rankOf(patterns[side]) - rankOf(patterns[shorter])) + sizes + heads;
      return readAt(patterns[side], numbering(sizes));
    };
    Value summed = add(rows_, linesOf(from), lines + heads);
    return read(summed, linesOf(to));
  }

  Value rule(GroupedGemmOp op) {
    if (isOperand(1))
      return alongAxis(1);
    int inner = op.getTransposeWeights() ? 2 : 1;
    Value columns = numbering({from_[0], from_[3 - inner]});
    return read(stretch(rows_, from_, withSize(from_, inner, 1)),
                groupSpread(op.getPlan(), columns));
  }

  Value rule(GroupedOuterOp op) {
    SizeList lines = withSize(to_, isOperand(1) ? 2 : 1, 1);
    Value numbers = groupSpread(op.getPlan(), numbering({to_[0], from_[1]}));
    return stretch(add(rows_, numbers, lines), lines, to_);
  }

  /// Between the sites of a plan, for `width` channels that stay apart.
  Value throughNeighbours(Value rows, Value plan, bool isReverse, Size width) {
    Value sources = numbering({(isReverse ? to_ : from_)[0], width});
    Value targets = numbering({(isReverse ? from_ : to_)[0], width});
    Value taps = make<ReadNeighboursOp>(numbersType(3), {plan, sources});
    return connect(rows, isReverse ? targets : taps, isReverse ? taps : targets, {to_[0], width});
  }

  Value rule(ConvolveOp op) {
    if (!isOperand(1))
      return {};
    Value sites = stretch(rows_, from_, withSize(from_, 1, 1));
    return stretch(throughNeighbours(sites, op.getPlan(), op.getReverse(), 1), withSize(to_, 1, 1),
                   to_);
  }

  Value rule(OneOf<PoolRouteOp, PoolMeanOp> auto op) {
    return throughNeighbours(rows_, op.getPlan(), op.getReverse(), from_[1]);
  }

  OpOperand &operand_;
  OpResult result_;
  Value rows_;
  /// The sizes of the operand and of the result.
  SizeList from_, to_;
};

/// All parts at once, as they may be many. Each has a dependence.
Value joined(DependenceBuilder builder, JoinOp op, function_ref<Value(Value)> of) {
  SizeList sizes = builder.sizesOf(op);
  Value numbers = builder.numbering(sizes);
  Value first = builder.count(Size(0));
  SmallVector<Value> parts, places;
  for (Value part : op.getParts()) {
    SizeList own = builder.sizesOf(part);
    parts.push_back(builder.stretch(of(part), own, own));
    Value range = builder.shape({Size(first, 0), own[op.getAxis()]});
    Value place = builder.make<ReadRangeOp>(
        numbers.getType(), {numbers, range},
        {builder.integer("axis", op.getAxis()), builder.integer("step", 1)});
    places.push_back(builder.reshape(place, Size(-1)));
    first = builder.make<AddSizesOp>(first.getType(), {first, builder.count(own[op.getAxis()])});
  }
  Type picks = PlanType::get(builder.getContext(), "picks");
  Value rows = builder.build<ConcatPatternOp>({picks, builder.patternType(2)}, parts)->getResult(1);
  if (op.getAxis() == 0)
    return rows;
  places.insert(places.begin(),
                builder.make<CountElementsOp>(first.getType(), builder.shape(sizes)));
  return builder.add(rows, builder.make<JoinOp>(builder.numbersType(1), places), sizes);
}

} // namespace

Value buildDependence(GraphBuilder &builder, OpResult result, function_ref<Value(Value)> of) {
  if (auto join = dyn_cast<JoinOp>(result.getOwner()))
    return joined(DependenceBuilder(builder), join, of);
  Value all;
  for (OpOperand &operand : result.getOwner()->getOpOperands())
    if (Value rows = of(operand.get())) {
      Value more = Link(builder, operand, result, rows).follow();
      all = all ? builder.make<UnionOp>(builder.patternType(2), {all, more}) : more;
    }
  return all;
}

} // namespace sparse_mlir::compiler
