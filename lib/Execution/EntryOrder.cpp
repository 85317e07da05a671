#include "sparse-mlir/Execution/EntryOrder.h"

#include "Frontend.h"
#include "sparse-mlir/Conversion/PlanToRuntime.h"
#include "sparse-mlir/Dialect/Sparse/IR/Ops.h"
#include "sparse-mlir/Dialect/Utils/Channels.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"

#include <map>

namespace sparse_mlir {
namespace compiler::sparse {
namespace {

/// What a value may be, as a set of bits.
using Order = uint8_t;
/// Sparse, with the argument's pattern.
constexpr Order kItsPattern = 1;
/// Dense, with something for each of the argument's entries, in row-major order.
constexpr Order kByEntry = 2;
/// Dense, in the order of a dense argument.
constexpr Order kByCaller = 4;

using Orders = std::vector<Order>;

bool isList(Value value) { return isDense(value.getType()) && rankOf(value) > 0; }

/// The result of these has a pattern that no caller has listed.
bool makesPattern(Operation *op) {
  if (isa<ConvOp>(op))
    return !op->hasAttr("submanifold");
  if (auto concat = dyn_cast<ConcatOp>(op)) {
    ValueType joined = describe(concat.getResult());
    return resolveAxis(concat.getAxis(), joined.shape.rank()) < joined.sparseRank();
  }
  return op->hasTrait<MakesPattern>();
}

/// Whether `operand` serves all of `entries` alike, as a bias or a matrix of weights does.
bool isSharedByEntries(Operation *op, Value operand, Value entries) {
  if (isa<MatmulOp>(op))
    return entries == op->getOperand(0) && rankOf(entries) > 1;
  if (isa<BatchNormOp, LayerNormOp>(op))
    return true;
  if (!op->hasTrait<Elementwise>())
    return false;
  bool isAligned = rankOf(operand) == rankOf(entries) || axisOf(op, -1) == 0;
  return !isAligned || describe(operand).shape[0] == 1;
}

class EntryOrderAnalysis {
public:
  /// The orders of a function's results. Each set of the arguments' orders is followed once.
  Orders follow(func::FuncOp function, const Orders &arguments) {
    // A call of a function that is being followed, or a very deep one, may give anything it took.
    constexpr int kDeepestCall = 200;
    Order any = 0;
    for (Order order : arguments)
      any |= order;
    auto [summary, isNew] =
        summaries_.try_emplace({function.getOperation(), arguments}, function.getNumResults(), any);
    if (!isNew || depth_ == kDeepestCall)
      return summary->second;
    ++depth_;
    Facts facts;
    for (auto [argument, order] : llvm::zip(function.getArguments(), arguments))
      facts.add(argument, order);
    do {
      facts.hasChanged = false;
      function.walk([&](Operation *op) { visit(op, facts); });
    } while (facts.hasChanged);
    --depth_;
    return summary->second = facts.of(function.front().getTerminator()->getOperands());
  }

  /// The first op that was found to pair entries with a dense argument.
  Operation *pairing() const { return pairing_; }

private:
  struct Facts {
    Order of(Value value) const { return orders.lookup(value); }
    Orders of(ValueRange values) const {
      Orders found;
      for (Value value : values)
        found.push_back(of(value));
      return found;
    }
    void add(Value value, Order order) {
      if (isList(value))
        order &= kByEntry | kByCaller;
      else
        order &= isSparse(value.getType()) || isPattern(value.getType()) ? kItsPattern : 0;
      hasChanged |= (order & ~of(value)) != 0;
      orders[value] |= order;
    }

    DenseMap<Value, Order> orders;
    bool hasChanged = false;
  };

  void pair(Operation *op, Order entries, Order other) {
    if (!pairing_ && (entries & (kItsPattern | kByEntry)) != 0 && (other & kByCaller) != 0)
      pairing_ = op;
  }

  void visit(Operation *op, Facts &facts) {
    if (isControlFlow(op)) {
      for (const auto &[sources, targets] : channelsOf(op))
        for (OpOperand *source : sources)
          for (Value target : targets)
            facts.add(target, facts.of(source->get()));
    } else if (isa<func::CallOp>(op) || isDerivative(op)) {
      visitCall(op, facts);
    } else if (op->getNumResults() > 0) {
      Order order = infer(op, facts);
      for (Value result : op->getResults())
        facts.add(result, order);
    }
  }

  void visitCall(Operation *op, Facts &facts) {
    auto callee = symbols_.lookupNearestSymbolFrom<func::FuncOp>(
        op, op->getAttrOfType<FlatSymbolRefAttr>("callee"));
    if (callee.isExternal())
      return;
    Orders orders =
        follow(callee, facts.of(op->getOperands().take_front(callee.getNumArguments())));
    unsigned cotangent = callee.getNumArguments();
    for (auto [type, order] : llvm::zip(callee.getResultTypes(), orders))
      if (isa<VjpOp>(op) && isInexact(type))
        pair(op, order, facts.of(op->getOperand(cotangent++)) & (isDense(type) ? kByCaller : 0));
    if (isa<JvpOp>(op)) {
      for (int64_t index : differentiatedArguments(op)) {
        Value argument = op->getOperand(index);
        Order tangent = facts.of(op->getOperand(cotangent++));
        pair(op, facts.of(argument), tangent & (isDense(argument.getType()) ? kByCaller : 0));
      }
      for (auto [type, order] : llvm::zip(callee.getResultTypes(), Orders(orders)))
        if (isInexact(type))
          orders.push_back(order);
    } else if (isDerivative(op) && !isa<JacobianOp>(op)) {
      for (int64_t index : differentiatedArguments(op))
        orders.push_back(facts.of(op->getOperand(index)));
    }
    for (auto [result, order] : llvm::zip(op->getResults(), orders))
      facts.add(result, order);
  }

  Order infer(Operation *op, const Facts &facts) {
    auto operand = [&](unsigned index) { return facts.of(op->getOperand(index)); };
    if (isa<ValuesOp, IndicesOp>(op))
      return (operand(0) & kItsPattern) != 0 ? kByEntry : 0;
    if (isa<WithValuesOp>(op)) {
      pair(op, operand(0), operand(1));
      return operand(0);
    }
    if (op->hasTrait<FromSizes>())
      return 0;
    if (isa<FullLikeOp>(op))
      return operand(0) & ~kByCaller;
    if (isa<MaskAsOp>(op))
      return operand(1);
    if (isa<ConvTransposeOp>(op))
      return operand(2);
    if (isa<GatherOp>(op) && isList(op->getOperand(0))) {
      pair(op, operand(0), operand(1));
      return ((operand(0) | operand(1)) & kByEntry) != 0 ? kByEntry : operand(0) | operand(1);
    }
    if (isa<ScatterAddOp, GatherGradOp>(op)) {
      pair(op, operand(1), operand(2));
      pair(op, operand(2) & kByEntry, operand(1));
      return operand(0);
    }
    if (op->hasTrait<Reducing>() && isList(op->getOperand(0)) && reducedAxes(op)[0])
      return operand(0) & kByCaller;
    return inferFromOperands(op, facts);
  }

  Order inferFromOperands(Operation *op, const Facts &facts) {
    ValueRange operands = op->getOperands();
    // Sizes list nothing.
    if (isa<ReshapeOp, BroadcastOp>(op))
      operands = operands.take_front();
    else if (isa<FromCooOp, FromCsrOp>(op))
      operands = operands.drop_back();
    Order any = 0;
    for (Value entries : operands) {
      any |= facts.of(entries);
      if ((facts.of(entries) & kByEntry) != 0)
        for (Value other : operands)
          if (other != entries && isList(other) && !isSharedByEntries(op, other, entries))
            pair(op, kByEntry, facts.of(other));
    }
    if ((any & kByEntry) != 0)
      any &= ~kByCaller;
    return makesPattern(op) ? any & ~kItsPattern : any;
  }

  SymbolTableCollection symbols_;
  std::map<std::pair<Operation *, Orders>, Orders> summaries_;
  Operation *pairing_ = nullptr;
  int depth_ = 0;
};

} // namespace
} // namespace compiler::sparse

EntryOrderUse findEntryOrderUse(std::string_view graph, const std::string &file,
                                const std::string &function, unsigned argument) {
  using namespace compiler;
  using namespace compiler::sparse;
  ParsedGraph parsed(graph, file);
  auto entry = parsed.module().lookupSymbol<func::FuncOp>(function);
  // A lowered graph does not say what its ops were.
  if (!entry || entry->hasAttr(kSplit))
    return {};
  Orders arguments(entry.getNumArguments(), kByCaller);
  arguments.at(argument) = kItsPattern;
  EntryOrderAnalysis analysis;
  Orders results = analysis.follow(entry, arguments);
  return {analysis.pairing() ? describeLocation(analysis.pairing()->getLoc()) : "",
          llvm::any_of(results, [](Order order) { return (order & kByEntry) != 0; })};
}

} // namespace sparse_mlir
