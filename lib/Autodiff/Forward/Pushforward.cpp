// Forward mode. Each tangent is computed right behind its value, and loops and branches carry the
// two side by side, so nothing is kept for later.
//
// No op needs a rule of its own for that. A gradient rule builds a linear map from the cotangents
// of the results to those of the operands, and its transpose takes tangents the other way. Reverse
// mode finds that transpose. A multilinear op takes a shorter way: its tangent is the op itself.
#include "Autodiff/Derivatives.h"
#include "Autodiff/Reverse/Pullback.h"
#include "Autodiff/Rules/Attention.h"
#include "sparse-mlir/Dialect/Sparse/IR/Ops.h"
#include "sparse-mlir/Support/Error.h"

#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "llvm/Support/SaveAndRestore.h"

namespace sparse_mlir::compiler {
namespace {

bool isMultilinear(Operation *op) {
  auto reduce = op->getAttrOfType<StringAttr>("reduce");
  auto bias = [](auto product) { return product && (product.getBias() || product.getRelu()); };
  return op->hasTrait<Multilinear>() && (!reduce || reduce == "sum" || reduce == "mean") &&
         !bias(dyn_cast<GemmOp>(op)) && !bias(dyn_cast<SpmmOp>(op));
}

/// A tangent has the form of a cotangent; see `Pullback`.
class Pushforward : public Pullback {
public:
  using Pullback::Pullback;

  void setTangent(Value value, Value tangent) {
    if (tangent)
      tangents_[value] = tangent;
  }
  Value tangentOrZeros(Value value) {
    Value known = tangents_.lookup(value);
    return known ? known : cotangentOrZeros(value);
  }

  void forward(ArrayRef<Operation *> ops) {
    for (Operation *op : ops) {
      location = op->getLoc();
      if (isControlFlow(op)) {
        forwardControlFlow(op);
      } else if (llvm::any_of(op->getResults(), [&](Value result) { return wants(result); }) &&
                 llvm::any_of(op->getOperands(), [&](Value x) { return tangents_.contains(x); })) {
        setInsertionPointAfter(op);
        forward(op);
      }
    }
  }

  static SmallVector<Operation *> opsOf(Block &block) {
    return llvm::to_vector(llvm::make_pointer_range(block.without_terminator()));
  }

private:
  void forward(Operation *op) {
    if (isMultilinear(op))
      setTangent(op->getResult(0), productRule(op));
    else if (isa<TapePushOp, TapePopOp>(op))
      forwardTape(op);
    else if (auto call = dyn_cast<func::CallOp>(op))
      forwardCall(call);
    else if (auto extract = dyn_cast<tensor::ExtractOp>(op))
      setTangent(extract, box(unbox(tangents_.at(extract.getTensor()), extract.getType(),
                                    extract.getIndices())));
    else
      transposeRule(op);
  }

  Value productRule(Operation *op) {
    Value sum;
    for (OpOperand &factor : op->getOpOperands())
      if (Value tangent = tangents_.lookup(factor.get())) {
        Operation *term = clone(*op);
        term->setOperand(factor.getOperandNumber(), tangent);
        sum = sum ? map<AddOp>({sum, term->getResult(0)}) : term->getResult(0);
      }
    return sum;
  }

  /// The tangent of a tape is a tape of the tangents.
  void forwardTape(Operation *op) {
    auto differentiable = [](ValueRange values) {
      return llvm::filter_to_vector(values, [](Value x) { return isDifferentiable(x.getType()); });
    };
    SmallVector<Value> results = differentiable(op->getResults());
    auto operands = llvm::map_to_vector(differentiable(op->getOperands()),
                                        [&](Value x) { return tangentOrZeros(x); });
    auto types = llvm::map_to_vector(results, [&](Value x) { return cotangentType(x); });
    Operation *same = build(op->getName().getStringRef(), types, operands);
    for (auto [result, tangent] : llvm::zip(results, same->getResults()))
      setTangent(result, tangent);
  }

  /// A custom rule is linear in the cotangents, so its `vjp` for those is its transpose.
  void forwardCall(func::CallOp call) {
    func::FuncOp rule = customRuleOf(call);
    SmallVector<Value> operands = operandsOfRule(call);
    auto wrt = llvm::to_vector(
        llvm::seq<int64_t>(call.getNumOperands() + call.getNumResults(), std::ssize(operands)));
    auto types = llvm::to_vector(rule.getResultTypes());
    llvm::append_range(types, rule.getArgumentTypes().take_back(wrt.size()));
    for (Value argument : call.getOperands())
      if (isInexact(argument.getType()))
        operands.push_back(toWhole(tangentOrZeros(argument), argument, argument.getType()));
    Operation *transpose = build<sparse::VjpOp>(
        types, operands, {{"callee", FlatSymbolRefAttr::get(rule)}, integers("wrt", wrt)});
    auto tangents = transpose->getResults().take_back(wrt.size()).begin();
    for (Value result : call.getResults())
      if (isInexact(result.getType()))
        setTangent(result, fromWhole(*tangents++, result, "a tangent"));
  }

  void transposeRule(Operation *op) {
    // The rule runs on zeros. Only the shape of what it builds counts, and that dies later.
    Cotangents probes;
    for (Value result : op->getResults())
      if (wants(result))
        probes[result] = cotangentOrZeros(result);
    SetVector<Value> varying;
    varying.insert_range(
        llvm::make_filter_range(op->getOperands(), [&](Value x) { return tangents_.contains(x); }));
    llvm::SaveAndRestore active(active_, DenseSet<Value>(varying.begin(), varying.end()));
    llvm::SaveAndRestore cotangents(cotangents_, Cotangents(probes));
    Operation *before = &*std::prev(getInsertionPoint());
    reverse(op);
    Cotangents ends = std::exchange(cotangents_, Cotangents());
    SmallVector<Operation *> linearMap = differentiableOpsAfter(before, ends);

    active_.clear();
    active_.insert_range(llvm::make_second_range(probes));
    for (Operation *step : linearMap)
      if (llvm::any_of(step->getOperands(), [&](Value x) { return wants(x); }))
        for (Value result : step->getResults())
          if (isDifferentiable(result.getType()))
            active_.insert(result);
    for (Value operand : varying)
      if (Value end = ends.lookup(operand))
        accumulate(end, tangents_.at(operand));
    reverse(linearMap);
    for (Value result : op->getResults())
      if (Value probe = probes.lookup(result))
        setTangent(result, cotangent(probe));
  }

  /// Up to the insertion point. `attend_grad` has no rule, so others take its place in `ends`.
  SmallVector<Operation *> differentiableOpsAfter(Operation *before, Cotangents &ends) {
    auto built = [&] {
      return llvm::to_vector(llvm::make_pointer_range(
          llvm::make_range(std::next(before->getIterator()), getInsertionPoint())));
    };
    for (Operation *op : built())
      if (isa<AttendGradOp>(op))
        for (auto [fused, unfused] : llvm::zip(op->getResults(), unfusedGradients(op))) {
          fused.replaceAllUsesWith(unfused);
          for (Value &end : llvm::make_second_range(ends))
            end = end == fused ? unfused : end;
        }
    return built();
  }

  /// Each channel that matters gets a second one for its tangents.
  void forwardControlFlow(Operation *op) {
    auto channels = llvm::filter_to_vector(
        channelsOf(op), [&](const Channel &channel) { return wants(channel.targets[0]); });
    if (channels.empty())
      return;
    auto types = llvm::to_vector(op->getResultTypes());
    SmallVector<Value> initials;
    SmallVector<unsigned> results;
    SmallVector<std::pair<Operation *, unsigned>> yielded;
    setInsertionPoint(op);
    for (const Channel &channel : channels) {
      for (OpOperand *source : channel.sources)
        if (source->getOwner() == op)
          initials.push_back(tangentOrZeros(source->get()));
        else
          yielded.emplace_back(source->getOwner(), source->getOperandNumber());
      for (Value target : channel.targets)
        if (auto result = dyn_cast<OpResult>(target)) {
          results.push_back(result.getResultNumber());
          types.push_back(cotangentType(result));
        } else {
          setTangent(target, target.getParentBlock()->addArgument(cotangentType(target), location));
        }
    }
    op->insertOperands(op->getNumOperands(), initials);
    for (Region &region : op->getRegions())
      if (!region.empty())
        forward(opsOf(region.front()));
    for (auto [end, index] : yielded) {
      setInsertionPoint(end);
      end->insertOperands(end->getNumOperands(), tangentOrZeros(end->getOperand(index)));
    }
    Operation *wider = widen(op, types);
    for (auto [result, tangent] : llvm::zip(results, wider->getResults().take_back(results.size())))
      setTangent(wider->getResult(result), tangent);
  }

  DenseMap<Value, Value> tangents_;
};

} // namespace

LogicalResult addTangents(func::FuncOp function, Operation *op, SymbolTable &symbols) {
  Block &body = function.front();
  auto inputs = llvm::map_to_vector(
      differentiatedArguments(op), [&](int64_t index) -> Value { return body.getArgument(index); });
  Operation *end = body.getTerminator();
  auto outputs = [&] {
    return llvm::filter_to_vector(ValueRange(end->getOperands()),
                                  [](Value result) { return isInexact(result.getType()); });
  };
  SmallVector<Operation *> ops = Pushforward::opsOf(body);
  Pushforward pushforward(function, inputs, outputs(), symbols);
  Location own = pushforward.location = namedLocation(op);
  pushforward.setInsertionPointToStart(&body);
  for (Value input : inputs) {
    Value given = body.addArgument(op->getOperand(body.getNumArguments()).getType(), own);
    pushforward.setTangent(input, pushforward.fromWhole(given, input, "a tangent"));
  }
  try {
    pushforward.forward(ops);
  } catch (const Error &error) {
    return reportAt(pushforward.location, error.what());
  }
  pushforward.location = own;
  pushforward.setInsertionPoint(end);
  for (Value output : outputs())
    end->insertOperands(
        end->getNumOperands(),
        pushforward.toWhole(pushforward.tangentOrZeros(output), output, output.getType()));
  return success();
}

} // namespace sparse_mlir::compiler
