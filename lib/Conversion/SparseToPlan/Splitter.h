// Rewrites a function from `sparse` to `plan`, op by op. Each family has a file of rules.
#pragma once

#include "sparse-mlir/Dialect/Plan/IR/GraphBuilder.h"
#include "sparse-mlir/Dialect/Sparse/IR/Ops.h"
#include "sparse-mlir/Dialect/Utils/Rules.h"

namespace sparse_mlir::compiler {

/// What a value splits into. A tensor or a scalar has only `values`, and a pattern only `pattern`.
struct Parts {
  Parts() = default;
  Parts(Value values) : values(values) {}
  Parts(Value pattern, Value values) : pattern(pattern), values(values) {}

  bool isSparse() const { return pattern != nullptr; }
  int sparseRank() const { return rankOf(pattern); }
  int denseDims() const { return values ? rankOf(values) - 1 : 0; }
  int rank() const { return isSparse() ? sparseRank() + denseDims() : rankOf(values); }
  Type element() const { return elementOf(values.getType()); }

  Value pattern;
  Value values;
};

class MaskedProducts;

class Splitter : public GraphBuilder {
public:
  /// One for each result. A sparse one is filled in if the result's type is dense.
  using Results = SmallVector<Parts, 2>;

  using GraphBuilder::GraphBuilder;

  /// Replaces the body of `function`, and keeps its signature.
  void rewrite(Operation *function);

  /// Of a value of the original body.
  Parts parts(Value original) const { return parts_.at(original); }
  Value dense(Value original) const { return parts(original).values; }
  /// All sizes, or only those of the dense dimensions of a sparse value.
  SizeList sizesOf(const Parts &parts);
  SizeList denseSizesOf(const Parts &parts);
  using GraphBuilder::sizesOf;
  /// The shape that an op's `sizes` operands give its result.
  SizeList requestedSizes(Operation *op, ValueRange sizes);

  Value toDense(const Parts &parts);
  /// Values that broadcast to `[nnz, dense dimensions...]` and are `parts` at `pattern`.
  Value readAt(const Parts &parts, Value pattern, int denseDims);
  using GraphBuilder::readAt;
  /// A whole value of `type`, for an op that takes one.
  Value assemble(const Parts &parts, Type type);
  /// An op of `plan` with the attributes of `op`.
  template <class Op>
  Operation *lower(Operation *op, TypeRange types, ValueRange operands) {
    return build<Op>(types, operands, op->getAttrDictionary().getValue());
  }
  /// Splits `op` as if some of its operands had other parts.
  Results rewriteOpWith(Operation *op, ArrayRef<std::pair<Value, Parts>> operands);
  /// `parts` in the layout of `original`, if they have the sizes that its type declares.
  Parts conformed(Value original, Parts parts);

private:
  void rewriteOps(Block &block);
  Results rewriteOp(Operation *op);
  Results rewriteControlFlow(Operation *op);
  Results rewriteBoundary(Operation *op);
  Operation *copy(Operation *op, TypeRange types, ValueRange operands);
  Parts disassemble(Value whole);
  void define(Value original, Parts parts) { parts_[original] = conformed(original, parts); }
  SmallVector<Value> flatten(ValueRange originals);
  SmallVector<Type> flatten(TypeRange types);
  Results unflatten(TypeRange types, ValueRange flat);

  DenseMap<Value, Parts> parts_;
  MaskedProducts *maskedProducts_ = nullptr;
};

inline Type resultElement(Operation *op) { return elementOf(eraseSizes(op->getResultTypes()[0])); }

/// Each op that is not composite has a `split(Splitter &, Op)` in its family's file, which gives
/// `Parts` or `Results`.
template <class Op, class Rule>
struct SplitModel : SplittableOp::ExternalModel<SplitModel<Op, Rule>, Op> {
  static constexpr bool kApplies =
      !OpWith<Op, sparse::CompositeOp::Trait> && !OpWith<Op, WholeValues>;
  void split(Operation *op, Splitter &splitter, SmallVectorImpl<Parts> &results) const {
    results = Splitter::Results{Rule()(splitter, cast<Op>(op))};
  }
};

template <class Family>
void attachSplitRules(Family family, MLIRContext &context);

/// Attaches the rules of a family, and of any further ops.
#define SPARSE_SPLIT_RULES(Family, ...)                                                            \
  template <>                                                                                      \
  void attachSplitRules(Family family, MLIRContext &context) {                                     \
    auto rule = [](Splitter &splitter, auto op) { return split(splitter, op); };                   \
    attachModels<SplitModel>(family, context, rule);                                               \
    attachModels<SplitModel>(OpList<__VA_ARGS__>(), context, rule);                                \
  }

} // namespace sparse_mlir::compiler
