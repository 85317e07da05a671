// The backward pass of a function in `plan`. Patterns and plans are ordinary values there, with
// no cotangents, so a gradient has its operand's pattern by construction and shares its plans.
#pragma once

#include "Activity.h"
#include "sparse-mlir/Dialect/Plan/Transforms/SizeAnalysis.h"
#include "sparse-mlir/Dialect/Utils/Rules.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"

namespace sparse_mlir::compiler {

/// A cotangent is a tensor: for a sparse value that of its stored values, and for a
/// scalar one of rank 0. That of a tape is a tape, and that of a table a hybrid COO value (see
/// `keepRowsOf`). An absent cotangent is zero, and builds nothing.
class Pullback : public GraphBuilder {
public:
  /// Builds at the end of `function`, which it may change so as to keep what it needs.
  Pullback(Operation *function, ValueRange inputs, ValueRange outputs, SymbolTable &symbols);
  ~Pullback();

  /// Takes the cotangents of the function's results back to its arguments. Fails at an op with no
  /// rule, which `location` then names.
  void run() { reverse(function_->getRegion(0).front()); }

  /// Makes a table of the tensor `argument`: its cotangent holds only the rows that are gathered
  /// from it, and any other use that has a gradient fails.
  void keepRowsOf(Value argument);
  bool isTable(Value value) const { return tables_.contains(value); }
  Type cotangentType(Value value);

  bool wants(Value value) const { return active_.contains(value); }
  /// Null if there is none.
  Value cotangent(Value value) const { return cotangents_.lookup(value); }
  Value cotangentOrZeros(Value value);
  /// Adds what `build` gives, if `value` wants it.
  template <class Build>
  void add(Value value, Build build) {
    if (wants(value))
      accumulate(value, build());
  }
  /// The same for what has the shape of `result`, to which `value` was broadcast.
  template <class Build>
  void addBroadcast(Value value, Value result, Build build) {
    add(value, [&]() -> Value {
      Value full = build();
      return sizes_.of(value) == sizes_.of(result) ? full : reduceTo(full, sizesOf(value));
    });
  }
  /// Leaves a real tensor as it is.
  Value conjugate(Value tensor);

  /// `given`, of any layout and pattern, as a derivative of `primal`. `what` names it in errors.
  Value fromWhole(Value given, Value primal, StringRef what);
  /// The other way: a derivative of `primal` as a value of `type`.
  Value toWhole(Value derivative, Value primal, Type type);

protected:
  using Cotangents = DenseMap<Value, Value>;

  void accumulate(Value value, Value more);
  void reverse(Block &block);
  void reverse(ArrayRef<Operation *> ops);
  /// Computes the loop again where its backward pass starts, so that only its start is kept.
  void reverseSegment(Operation *loop);
  void reverseCall(func::CallOp call);
  /// Fails if the callee has none.
  func::FuncOp customRuleOf(func::CallOp call);
  /// The call's arguments, its results and their cotangents, all whole.
  SmallVector<Value> operandsOfRule(func::CallOp call);
  /// Read where `whole` is defined, as a tape holds only patterns and tensors.
  Value storedValuesOf(Value whole);
  /// A whole sparse value, put together again from such parts.
  Value reassembled(Value whole);
  void reverseLoop(Operation *loop);
  void reverseBranch(Operation *branch);
  /// The active values that the regions of `op` read from outside.
  SmallVector<Value> capturedBy(Operation *op) const;
  /// Gives a loop one more carried value; `next` builds its update at the end of the body.
  Value carry(Operation *&loop, Value initial, function_ref<Value(Value)> next);
  /// Replaces `op` by one whose results, of `types`, start with its own.
  Operation *widen(Operation *op, TypeRange types);
  /// The same for one further result.
  Value appendResult(Operation *&op, Type type);

  Operation *function_;
  SymbolTable &symbols_;
  DenseSet<Value> active_;
  DenseSet<Value> tables_;
  SizeAnalysis sizes_;
  Cotangents cotangents_;
  /// Kept until the end, so that no new value takes the address of one that the maps know.
  SmallVector<Operation *> replaced_;
};

/// Each op that is `Differentiable` has a `rule(Op, Pullback &)` in its family's file. That runs if
/// a result has a cotangent.
template <class Op, class Rule>
struct GradientModel : DifferentiableOp::ExternalModel<GradientModel<Op, Rule>, Op> {
  static constexpr bool kApplies =
      OpWith<Op, Differentiable> || !std::string_view(Op::getOperationName()).starts_with("plan.");
  void pullBack(Operation *op, Pullback &pullback) const { Rule()(cast<Op>(op), pullback); }
};

template <class Family>
void attachGradientRules(Family family, MLIRContext &context);

/// Attaches the rules of a family, and of any of MLIR's own ops.
#define SPARSE_GRADIENT_RULES(Family, ...)                                                         \
  template <>                                                                                      \
  void attachGradientRules(Family family, MLIRContext &context) {                                  \
    auto any = [](auto op, Pullback &pullback) { rule(op, pullback); };                            \
    attachModels<GradientModel>(family, context, any);                                             \
    attachModels<GradientModel>(OpList<__VA_ARGS__>(), context, any);                              \
  }

} // namespace sparse_mlir::compiler
