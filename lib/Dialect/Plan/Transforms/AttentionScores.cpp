#include "AttentionScores.h"

#include "sparse-mlir/Dialect/Sparse/IR/Axes.h"

#include <cmath>

namespace sparse_mlir::compiler::plan {
namespace {

/// Scores are matched no further back than this many sums or factors.
constexpr int kDeepest = 16;

bool isCheck(Operation *op) {
  return op && op->hasTrait<ChecksOperand>() &&
         op->getOperand(0).getType() == op->getResultTypes()[0];
}

/// Also without broadcasts, which `attend` gets for its operands instead.
Value unstretched(Value value) {
  value = unchecked(value);
  while (auto broadcast = value.getDefiningOp<BroadcastOp>())
    value = unchecked(broadcast.getInput());
  return value;
}

/// The one number that `value` holds everywhere, if it is known.
std::optional<double> numberIn(Value value) {
  auto constant = unstretched(value).getDefiningOp<ConstantOp>();
  auto elements = constant ? dyn_cast<DenseElementsAttr>(constant.getValue()) : nullptr;
  if (!elements || !elements.isSplat() || isa<ComplexType>(elements.getElementType()))
    return std::nullopt;
  return toDouble(elements.getSplatValue<Attribute>());
}

/// A number for each head of each query, or of each key.
struct NodeTerm {
  /// Either it broadcasts to the pattern, or it is gathered from by `index`.
  Value tensor;
  Value index;
  bool isOfKeys;
};

/// A dot product at the pattern, and what multiplies or divides it.
struct ScaledProduct {
  SddmmOp product;
  double scale = 1;
  /// The ops that apply factors which are not known yet, and those factors.
  SmallVector<std::pair<Operation *, Value>> factors = {};
};

class ScoreMatcher {
public:
  ScoreMatcher(GraphBuilder &builder, SizeAnalysis &sizes, RowSoftmaxOp softmax)
      : builder_(builder), sizes_(sizes), scores_(softmax.getValues()),
        pattern_(softmax.getPattern()), block_(softmax->getBlock()), sparseRank_(rankOf(pattern_)),
        headDims_(rankOf(scores_) - 1) {}

  bool match(AttendOperands &operands, SmallVectorImpl<NamedAttribute> &attributes) {
    std::optional<ScaledProduct> product;
    std::optional<NodeTerm> keyBias;
    LeakyReluOp activation;
    Value bias;
    for (Value summand : summandsOf(scores_)) {
      if (!product && !activation) {
        product = asProduct(summand);
        activation = asActivatedSum(summand);
        if (product || activation)
          continue;
      }
      if (std::optional<NodeTerm> term = asNodeTerm(summand); term && term->isOfKeys && !keyBias)
        keyBias = term;
      else if (!bias)
        bias = summand;
      else
        return false;
    }
    if (!product && !activation)
      return false;
    // The range of f16 is so narrow that a factor may overflow both the queries and the keys.
    if (product && !product->factors.empty() && describe(scores_).dtype == DType::F16)
      return false;

    heads_.assign(llvm::to_vector(llvm::drop_begin(builder_.sizesOf(scores_))));
    if (product)
      buildProduct(*product, operands, attributes);
    else
      buildSum(activation, operands, attributes);
    operands.keyBias = keyBias ? build(*keyBias) : Value();
    operands.bias = bias ? builder_.broadcast(bias, builder_.sizesOf(scores_)) : Value();
    attributes.append(
        {builder_.flag("key_bias", keyBias.has_value()), builder_.flag("bias", bias != nullptr)});
    return true;
  }

private:
  Operation *producerOf(Value value) const {
    Operation *op = rankOf(value) == rankOf(scores_) ? soleProducer(value, block_) : nullptr;
    return isa_and_nonnull<BroadcastOp>(op) ? producerOf(op->getOperand(0)) : op;
  }

  bool isOwnPattern(Value pattern) const { return unchecked(pattern) == unchecked(pattern_); }

  /// Without the summands of 0 and the factors of 1 that `full_like` lends a pattern with.
  SmallVector<Value> summandsOf(Value value, int depth = 0) const {
    if (numberIn(value) == 0.0)
      return {};
    Operation *op = depth < kDeepest ? producerOf(value) : nullptr;
    if (isa_and_nonnull<MultiplyOp>(op))
      for (unsigned side : {0U, 1U})
        if (numberIn(op->getOperand(side)) == 1.0)
          return summandsOf(op->getOperand(1 - side), depth + 1);
    if (!isa_and_nonnull<AddOp>(op))
      return {value};
    SmallVector<Value> summands = summandsOf(op->getOperand(0), depth + 1);
    summands.append(summandsOf(op->getOperand(1), depth + 1));
    return summands;
  }

  std::optional<ScaledProduct> asProduct(Value value, int depth = 0) const {
    Operation *op = depth < kDeepest ? producerOf(value) : nullptr;
    if (auto product = dyn_cast_or_null<SddmmOp>(op)) {
      int rank = std::max(rankOf(product.getLhs()), rankOf(product.getRhs()));
      if (isOwnPattern(product.getPattern()) && rank <= sparseRank_ + headDims_)
        return ScaledProduct{product};
    }
    if (!isa_and_nonnull<MultiplyOp, DivideOp>(op))
      return std::nullopt;
    for (unsigned side = 0; side < (isa<DivideOp>(op) ? 1U : 2U); ++side) {
      Value factor = unstretched(op->getOperand(1 - side));
      std::optional<ScaledProduct> scaled = asProduct(op->getOperand(side), depth + 1);
      // A factor of lower rank is the same for all entries.
      if (!scaled || rankOf(factor) > headDims_)
        continue;
      double number = numberIn(factor).value_or(NAN);
      double scale = isa<DivideOp>(op) ? scaled->scale / number : scaled->scale * number;
      // The kernel takes its scale in the type that it sums in.
      if (std::isnormal(static_cast<float>(scale)))
        scaled->scale = scale;
      else
        scaled->factors.emplace_back(op, factor);
      return scaled;
    }
    return std::nullopt;
  }

  /// `leaky_relu` of a query's term plus a key's.
  LeakyReluOp asActivatedSum(Value value) const {
    auto activation = dyn_cast_or_null<LeakyReluOp>(producerOf(value));
    if (!activation)
      return nullptr;
    auto terms = llvm::map_to_vector(summandsOf(activation->getOperand(0)),
                                     [&](Value summand) { return asNodeTerm(summand); });
    bool fits =
        terms.size() == 2 && terms[0] && terms[1] && terms[0]->isOfKeys != terms[1]->isOfKeys;
    return fits ? activation : nullptr;
  }

  std::optional<NodeTerm> asNodeTerm(Value value) const {
    value = unstretched(value);
    if (rankOf(value) != rankOf(scores_))
      return std::nullopt;
    if (auto read = value.getDefiningOp<ReadAtOp>(); read && isOwnPattern(read.getPattern())) {
      Extents extents = sizes_.of(read.getDense());
      if (bool isOfKeys = extents[sparseRank_ - 2].is(1);
          isOfKeys || extents[sparseRank_ - 1].is(1))
        return NodeTerm{read.getDense(), {}, isOfKeys};
    }
    if (auto gather = value.getDefiningOp<GatherOp>(); gather && gather.getAxis() == 0)
      if (std::optional<double> axis = coordinateIn(gather.getIndex()); axis == 0.0 || axis == 1.0)
        return NodeTerm{gather.getInput(), gather.getIndex(), axis == 1.0};
    return std::nullopt;
  }

  /// If `index` is one row of a matrix's `indices`, which.
  std::optional<double> coordinateIn(Value index) const {
    if (rankOf(index) != 1 || sparseRank_ != 2)
      return std::nullopt;
    Operation *op = unchecked(index).getDefiningOp();
    if (isa_and_nonnull<ReshapeOp>(op))
      op = unchecked(op->getOperand(0)).getDefiningOp();
    if (!isa_and_nonnull<GatherOp, ReadRangeOp>(op) || axisOf(op, 0) != 0)
      return std::nullopt;
    auto indices = unchecked(op->getOperand(0)).getDefiningOp<IndicesOp>();
    if (!indices || !isOwnPattern(indices.getPattern()))
      return std::nullopt;
    if (auto gather = dyn_cast<GatherOp>(op))
      return rankOf(gather.getIndex()) == 0 ? numberIn(gather.getIndex()) : std::nullopt;
    auto range = unchecked(op->getOperand(1)).getDefiningOp<SliceRangeOp>();
    std::optional<double> start = range ? numberIn(range.getStart()) : std::nullopt;
    bool isOneRow = (start == 0.0 || start == 1.0) && range.getStep() == 1 &&
                    numberIn(range.getStop()) == *start + 1;
    return isOneRow ? start : std::nullopt;
  }

  /// As `[batch..., queries or keys, heads...]`.
  Value build(const NodeTerm &term) {
    SizeList places = builder_.sizesOf(pattern_);
    int absent = sparseRank_ - (term.isOfKeys ? 2 : 1);
    places[absent] = 1;
    Value tensor = term.tensor;
    // The tensor may have any number of rows, so long as it has those that the entries name.
    if (term.index)
      tensor =
          builder_.make<GatherOp>(builder_.tensorType(sparseRank_ + headDims_, tensor),
                                  {tensor, builder_.reduceAt(pattern_, term.index, places, "max")});
    tensor = builder_.broadcast(tensor, places + heads_);
    places.erase(places.begin() + absent);
    return builder_.reshape(tensor, places + heads_);
  }

  void buildSum(LeakyReluOp activation, AttendOperands &operands,
                SmallVectorImpl<NamedAttribute> &attributes) {
    for (Value summand : summandsOf(activation->getOperand(0))) {
      NodeTerm term = *asNodeTerm(summand);
      (term.isOfKeys ? operands.key : operands.query) = builder_.pad(build(term), 0, 1);
    }
    attributes.append(
        {builder_.flag("additive"), {"slope", builder_.getF64FloatAttr(activation.getSlope())}});
  }

  void buildProduct(ScaledProduct scaled, AttendOperands &operands,
                    SmallVectorImpl<NamedAttribute> &attributes) {
    SizeList batch(ArrayRef(builder_.sizesOf(pattern_)).drop_back(2));
    SizeList querySizes = builder_.sizesOf(scaled.product.getLhs());
    ArrayRef<Size> queryHeads = ArrayRef(querySizes).drop_back().take_back(headDims_);
    // A factor or a bias may stretch the heads, but the queries and keys not each other's.
    auto stretch = [&](Value factor) {
      SizeList own = builder_.sizesOf(factor);
      ArrayRef<Size> leading = ArrayRef(own).drop_back(headDims_ + 1);
      factor = builder_.checkShape(factor, SizeList(leading) + queryHeads + own.back(), "the keys");
      return builder_.broadcast(factor, batch + leading.back() + heads_ + own.back());
    };
    operands.query = stretch(scaled.product.getLhs());
    operands.key = stretch(scaled.product.getRhs());
    for (auto [op, factor] : scaled.factors)
      applyFactor(op->getName().getStringRef(), factor, operands);
    attributes.emplace_back("scale", builder_.getF64FloatAttr(scaled.scale));
  }

  /// Multiplies or divides the queries or the keys, in place of their products. That must not
  /// overflow where the scores would not, so it takes the smaller of the two.
  void applyFactor(StringRef operation, Value factor, AttendOperands &operands) {
    auto normOf = [&](Value rows) { return builder_.reduceTo(builder_.map<AbsOp>(rows), {}); };
    Value areQueriesSmaller =
        builder_.map<CompareOp>({normOf(operands.query), normOf(operands.key)},
                                builder_.getI1Type(), builder_.text("predicate", "le"));
    factor = builder_.pad(factor, 0, 1);
    Value one = builder_.constant(1.0, elementOf(factor.getType()));
    operands.query = builder_.map(
        operation, {operands.query, builder_.map<SelectOp>({areQueriesSmaller, factor, one})});
    operands.key = builder_.map(
        operation, {operands.key, builder_.map<SelectOp>({areQueriesSmaller, one, factor})});
  }

  GraphBuilder &builder_;
  SizeAnalysis &sizes_;
  Value scores_, pattern_;
  Block *block_;
  int sparseRank_, headDims_;
  SizeList heads_;
};

} // namespace

Value unchecked(Value value) {
  while (isCheck(value.getDefiningOp()))
    value = value.getDefiningOp()->getOperand(0);
  return value;
}

Operation *soleProducer(Value value, Block *block) {
  Operation *op = value.getDefiningOp();
  auto readsElements = [](Operation *user) { return !isa<ShapeOp>(user); };
  if (!op || op->getBlock() != block || llvm::count_if(value.getUsers(), readsElements) != 1)
    return nullptr;
  return isCheck(op) ? soleProducer(op->getOperand(0), block) : op;
}

bool matchScores(GraphBuilder &builder, SizeAnalysis &sizes, RowSoftmaxOp softmax,
                 AttendOperands &operands, SmallVectorImpl<NamedAttribute> &attributes) {
  return ScoreMatcher(builder, sizes, softmax).match(operands, attributes);
}

} // namespace sparse_mlir::compiler::plan
