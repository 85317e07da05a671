// Rewrites a function op by op. Each op family has a file of rules.
#pragma once

#include "sparse-mlir/Dialect/Sparse/IR/Axes.h"
#include "sparse-mlir/Dialect/Plan/IR/GraphBuilder.h"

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

  /// Makes `rule`, which returns `Parts` or `Results`, the rule for `Ops`.
  template <class... Ops, class Rule>
  static void addRule(Rule rule) {
    ((rules()[TypeID::get<Ops>()] = [rule](Splitter &splitter, Operation *op) -> Results {
       return {rule(splitter, cast<Ops>(op))};
     }),
     ...);
  }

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
  /// A copy of `op` on other operands.
  Operation *copy(Operation *op, TypeRange types, ValueRange operands);
  /// Splits `op` as if some of its operands had other parts.
  Results rewriteOpWith(Operation *op, ArrayRef<std::pair<Value, Parts>> operands);
  /// `parts` in the layout of `original`, if they have the sizes that its type declares.
  Parts conformed(Value original, Parts parts);

private:
  using RuleTable = DenseMap<TypeID, std::function<Results(Splitter &, Operation *)>>;
  static RuleTable &rules();

  void rewriteOps(Block &block);
  Results rewriteOp(Operation *op);
  Results rewriteControlFlow(Operation *op);
  Results rewriteBoundary(Operation *op);
  Parts disassemble(Value whole);
  void define(Value original, Parts parts) { parts_[original] = conformed(original, parts); }
  SmallVector<Value> flatten(ValueRange originals);
  SmallVector<Type> flatten(TypeRange types);
  Results unflatten(TypeRange types, ValueRange flat);

  DenseMap<Value, Parts> parts_;
  MaskedProducts *maskedProducts_ = nullptr;
};

void addElementwiseRules();
void addStructureRules();
void addReductionRules();
void addProductRules();
void addAttentionRules();
void addSpgemmRules();
void addSolveRules();
void addConvolutionRules();
void addSelectionRules();
void addUpstreamRules();

} // namespace sparse_mlir::compiler
