#include "Attention.h"

#include "Autodiff/Reverse/Pullback.h"

namespace sparse_mlir::compiler {
namespace {

void rule(AttendOp op, Pullback &pullback) {
  Value incoming = pullback.cotangent(op.getResult());
  if (!incoming)
    return;
  SmallVector<Value> operands = op->getOperands();
  operands.append({op.getResult(), op.getNormalizers(), incoming});
  SmallVector<Value> inputs = AttendOperands::of(op).inputs();
  Operation *gradients = pullback.build<AttendGradOp>(ValueRange(inputs).getTypes(), operands,
                                                      op->getAttrDictionary().getValue());
  for (size_t index = 0; index < inputs.size(); ++index)
    pullback.add(inputs[index], [&] { return gradients->getResult(index); });
}

/// Builds the work of an `attend_grad` from the inputs of its `attend`, in the accumulator type.
class Unfuser : GraphBuilder {
public:
  explicit Unfuser(AttendGradOp op)
      : GraphBuilder(op), op_(op), in_(AttendOperands::of(op)),
        headDims_(static_cast<int>(op.getHeadDims())), wide_(elementOf(in_.resultTypes().back())) {
    ArrayRef<Size> sizes = sizes_ = sizesOf(in_.query);
    int rank = rankOf(in_.query) - headDims_;
    if (int copies = rank - rankOf(in_.pattern); copies > 0)
      in_.pattern =
          make<RepeatOp>(patternType(rank), {in_.pattern, shape(sizes.take_front(copies))});
    heads_.assign(sizes.end() - 1 - headDims_, sizes.end() - 1);
    queries_ = keys_ = sizesOf(in_.pattern);
    queries_.back() = keys_[rank - 2] = 1;
  }

  SmallVector<Value> gradients() {
    Value pattern = in_.pattern;
    Value query = convert(in_.query, wide_);
    Value key = convert(in_.key, wide_);
    Value incoming = convert(op_.getTensors().back(), wide_);
    Value raw = op_.getAdditive() ? map<AddOp>({spread(query, queries_), spread(key, keys_)})
                                  : sddmm(pattern, query, key, headDims_);
    Value gain = gainAt(raw);
    Type type = raw.getType();
    Value weights = make<RowSoftmaxOp>(type, {pattern, addBiases(map<MultiplyOp>({raw, gain}))});
    Value ofWeights = drop(sddmm(pattern, incoming, convert(in_.value, wide_), headDims_));
    Value ofScores = make<RowSoftmaxGradOp>(type, {pattern, weights, ofWeights});
    Value ofRaw = map<MultiplyOp>({ofScores, gain});

    AttendOperands of;
    of.query = op_.getAdditive() ? reduceAt(pattern, ofRaw, queries_) : spmm(pattern, ofRaw, key);
    of.key =
        op_.getAdditive() ? reduceAt(pattern, ofRaw, keys_) : spmmTransposed(pattern, ofRaw, query);
    of.value = spmmTransposed(pattern, drop(weights), incoming);
    of.keyBias = in_.keyBias ? reduceAt(pattern, ofScores, keys_) : Value();
    of.bias = in_.bias ? ofScores : Value();
    SmallVector<Value> gradients = of.inputs();
    for (auto [gradient, input] : llvm::zip(gradients, in_.inputs()))
      gradient = convert(reshape(gradient, sizesOf(input)), elementOf(input.getType()));
    return gradients;
  }

private:
  /// A number for each query or each key, at the entries.
  Value spread(Value numbers, const SizeList &places) {
    return readAt(in_.pattern, reshape(numbers, places + heads_));
  }

  /// What a raw score is multiplied by.
  Value gainAt(Value raw) {
    Value one = constant(1.0, wide_);
    if (op_.getAdditive()) {
      Value isPositive =
          map<CompareOp>({raw, constant(0.0, wide_)}, getI1Type(), text("predicate", "gt"));
      return map<SelectOp>({isPositive, one, constant(op_.getSlope(), wide_)});
    }
    if (op_.getScale())
      return constant(*op_.getScale(), wide_);
    return map<RsqrtOp>(map<MaximumOp>({convert(count(sizes_.back()), wide_), one}));
  }

  Value addBiases(Value scores) {
    if (in_.keyBias)
      scores = map<AddOp>({scores, spread(convert(in_.keyBias, wide_), keys_)});
    if (in_.bias)
      scores = map<AddOp>(
          {scores, reshape(convert(in_.bias, wide_), SizeList{entriesOf(in_.pattern)} + heads_)});
    return scores;
  }

  Value drop(Value values) {
    if (!in_.seed)
      return values;
    return make<DropoutOp>(
        values.getType(), {values, in_.seed, in_.isDropping},
        {{"rate", getF64FloatAttr(op_.getRate())}, integer("stream", op_.getStream())});
  }

  AttendGradOp op_;
  /// With a pattern for the whole batch.
  AttendOperands in_;
  int headDims_;
  Type wide_;
  /// Of the queries.
  SizeList sizes_;
  SizeList heads_;
  /// The pattern's sizes, with a 1 for its columns and for its rows.
  SizeList queries_, keys_;
};

} // namespace

SmallVector<Value> unfusedGradients(Operation *gradients) {
  return Unfuser(cast<AttendGradOp>(gradients)).gradients();
}

void unfuseAttentionGradients(Operation *function) {
  forEachOp(function, [](Operation *op) {
    if (isa<AttendGradOp>(op)) {
      op->replaceAllUsesWith(unfusedGradients(op));
      op->erase();
    }
  });
}

SPARSE_GRADIENT_RULES(AttentionOps)

} // namespace sparse_mlir::compiler
