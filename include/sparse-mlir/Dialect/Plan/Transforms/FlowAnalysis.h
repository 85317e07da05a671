#pragma once

#include "sparse-mlir/Dialect/Plan/IR/GraphBuilder.h"
#include "sparse-mlir/Dialect/Utils/Channels.h"

namespace sparse_mlir::compiler::plan {

/// Finds a fact about each value on demand. For a loop it is optimistic: it assumes that carried
/// values keep the facts they start with, and withdraws what an iteration does not uphold.
///
/// Facts are remembered by value, so no op may be erased while an analysis is in use.
template <class Fact>
class FlowAnalysis {
public:
  virtual ~FlowAnalysis() = default;

  Fact factOf(Value value) {
    if (auto known = facts_.find(value); known != facts_.end())
      return known->second;
    Operation *owner = ownerOf(value);
    if (isControlFlow(owner) && tracks(value.getType()) && channelInto(value)) {
      solve(owner);
      return facts_.find(value)->second;
    }
    Fact fact = infer(value);
    return facts_[value] = fact;
  }

  /// For a value that takes the place of `original`.
  void inherit(Value value, Value original) {
    if (auto known = facts_.find(original); known != facts_.end())
      facts_.try_emplace(value, Fact(known->second));
  }

  /// Finds all facts in order, so that no query recurses far, and before anything is changed.
  void analyze(Operation *root) {
    forEachOp(root, [&](Operation *op) {
      for (ValueRange values : {ValueRange(op->getOperands()), ValueRange(op->getResults())})
        for (Value value : values)
          if (tracks(value.getType()))
            factOf(value);
    });
  }

protected:
  virtual bool tracks(Type type) const = 0;
  virtual Fact infer(Value value) = 0;
  /// What holds of `target` if it may be a value with either fact, inside or after `owner`.
  virtual Fact merge(const Fact &a, const Fact &b, Value target, Operation *owner) = 0;
  /// The fact that says nothing but that `value` is itself.
  virtual Fact opaque(Value value) = 0;

private:
  void solve(Operation *op) {
    // Each level of nested loops may be solved again for every try of the level around it.
    constexpr int kMostSolves = 20000;
    bool givesUp = ++solves_ > kMostSolves;
    auto channels = llvm::filter_to_vector(channelsOf(op), [&](const Channel &channel) {
      return tracks(channel.targets[0].getType());
    });
    SmallVector<Fact> assumed;
    for (const Channel &channel : channels) {
      Value target = channel.targets[0];
      Fact first = givesUp ? opaque(target) : factOf(channel.sources[0]->get());
      assumed.push_back(merge(first, first, target, op));
      facts_[target] = assumed.back();
    }
    for (bool changed = !givesUp; changed;) {
      changed = false;
      analyze(op);
      for (auto [channel, fact] : llvm::zip(channels, assumed))
        for (OpOperand *source : channel.sources) {
          Fact merged = merge(fact, factOf(source->get()), channel.targets[0], op);
          changed |= !(merged == std::exchange(fact, merged));
        }
      if (changed)
        forgetInside(op);
      for (auto [channel, fact] : llvm::zip(channels, assumed))
        facts_[channel.targets[0]] = fact;
    }
    for (auto [channel, fact] : llvm::zip(channels, assumed))
      for (Value target : ArrayRef(channel.targets).drop_front())
        facts_[target] = merge(fact, fact, target, op);
  }

  void forgetInside(Operation *op) {
    op->walk([&](Block *block) {
      for (Value argument : block->getArguments())
        facts_.erase(argument);
      for (Operation &inner : *block)
        for (Value result : inner.getResults())
          facts_.erase(result);
    });
  }

  DenseMap<Value, Fact> facts_;
  int solves_ = 0;
};

} // namespace sparse_mlir::compiler::plan
