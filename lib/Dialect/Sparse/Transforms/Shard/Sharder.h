// Rewrites a function, op by op, into what each rank does. It runs before differentiation, where
// ops are few and errors can name the user's; the collectives have gradients of their own.
#pragma once

#include "RankBuilder.h"
#include "sparse-mlir/Dialect/Sparse/Transforms/Shard.h"
#include "sparse-mlir/Dialect/Utils/Rules.h"
#include "sparse-mlir/Support/Error.h"

#include <map>

namespace sparse_mlir::compiler::sparse {

/// For each value, its split axis or `Placed::kReplicated`.
using Axes = std::vector<int>;

/// A function for operands that are split in one way. After its own arguments and results it has
/// the divisions of the split ones.
struct Specialized {
  func::FuncOp function;
  Axes results;
};

/// What the sharders of a module share.
struct ShardState {
  SymbolTable symbols;
  /// Null while the function is being rewritten.
  std::map<std::pair<Operation *, Axes>, Specialized> specialized = {};
  /// Whether any function so far has called `Sharder::storedEntriesOf`.
  bool splitsValues = false;
};

class Sharder : public RankBuilder {
public:
  using Results = SmallVector<Placed, 2>;

  Sharder(func::FuncOp function, ShardState &state) : RankBuilder(function), state_(state) {}

  /// A copy of `function` for a rank. That of an entry point has no divisions in its type.
  Specialized rewrite(func::FuncOp function, const Axes &arguments, bool isEntry);

  /// Of a value of the original function.
  Placed placed(Value original) const { return placed_.at(original); }
  Value whole(Value original) const;
  /// The original split along `axis`, if it is or can be.
  Placed split(Value original, int axis, Value division);
  /// The same, by the original's own size.
  Placed split(Value original, int axis);
  /// `entriesOf`, for values that become a tensor of their own, or come from one.
  Share storedEntriesOf(const Placed &sparse) {
    state_.splitsValues = true;
    return entriesOf(sparse);
  }
  /// The shape that the `sizes` operands of `op` ask for.
  SizeList requestedSizes(Operation *op, ValueRange sizes);
  /// For the random numbers that one process would draw for this share, whose rows are `block`s.
  Value continuedSeed(Value seed, const Share &share, ArrayRef<Size> block);

  /// A copy of `op` on other operands, with one result.
  Value copy(Operation *op, Type type, ValueRange operands);
  /// The same, for a result that is split along `axis`.
  Placed apply(Operation *op, ValueRange operands, int axis, Value division) {
    return {copy(op, localType(op->getResultTypes()[0], axis), operands), axis, division};
  }

private:
  /// How the values that flow through a loop or a branch are split.
  struct Flow {
    DenseMap<OpOperand *, int> sources;
    DenseMap<Value, int> targets;
    bool isSettled = true;
  };

  void rewriteOps(Block &block, Flow *flow);
  Results rewriteOp(Operation *op);
  Results rewriteControlFlow(Operation *op);
  Results rewriteCall(Operation *op);
  Results rewriteCheckpoint(Operation *op);
  Operation *copyWithFlow(Operation *op, Flow &flow);
  Results unflatten(ValueRange originals, ValueRange flat, const Flow &flow);
  Specialized specialize(func::FuncOp callee, const Axes &arguments);
  /// Makes only this rank's share of what `op` makes from sizes; null if it is no such op.
  Value generate(Operation *op, int axis, Value division);

  ShardState &state_;
  DenseMap<Value, Placed> placed_;
};

template <class... Parts>
[[noreturn]] void refuse(const Parts &...reason) {
  fail("cannot be split over ranks: ", reason...);
}

/// For an op that treats each slice of its first operand along the split axis on its own.
Placed shardLocally(Sharder &sharder, Operation *op);
void requireOtherAxis(int axis, const Placed &input);

/// An op takes split operands if its family's file has a `shard(Sharder &, Op)` for it, which gives
/// `Placed` or `Results`.
template <class Op, class Rule>
struct ShardModel : ShardableOp::ExternalModel<ShardModel<Op, Rule>, Op> {
  static constexpr bool kApplies = std::is_invocable_v<Rule, Sharder &, Op>;
  void shard(Operation *op, Sharder &sharder, SmallVectorImpl<Placed> &results) const {
    results = Sharder::Results{Rule()(sharder, cast<Op>(op))};
  }
};

template <class Family>
void attachShardRules(Family family, MLIRContext &context);

/// Attaches the rules of a family, and of any further ops.
#define SPARSE_SHARD_RULES(Family, ...)                                                            \
  template <>                                                                                      \
  void attachShardRules(Family family, MLIRContext &context) {                                     \
    auto rule = [](Sharder &sharder, auto op) -> decltype(shard(sharder, op)) {                    \
      return shard(sharder, op);                                                                   \
    };                                                                                             \
    attachModels<ShardModel>(family, context, rule);                                               \
    attachModels<ShardModel>(OpList<__VA_ARGS__>(), context, rule);                                \
  }

} // namespace sparse_mlir::compiler::sparse
