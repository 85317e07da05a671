// Forward mode, for which no op needs a rule of its own. A gradient rule builds a linear map from
// the cotangents of the results to those of the operands, and its transpose takes tangents the
// other way. Reverse mode finds that transpose. A multilinear op takes a shorter way: its tangent
// is the op itself.
#include "Autodiff/Derivatives.h"
#include "Autodiff/Rules/Attention.h"
#include "ForwardPass.h"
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
class Pushforward final : public ForwardPass {
public:
  using ForwardPass::ForwardPass;

private:
  Type tangentType(Value value) override { return cotangentType(value); }
  Value zerosFor(Value value) override { return cotangentOrZeros(value); }

  void push(Operation *op) override {
    if (isMultilinear(op))
      setTangent(op->getResult(0), productRule(op));
    else if (isa<JoinOp, WriteRangeOp>(op))
      setTangent(op->getResult(0), onAllTangents(op));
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

  /// For an op that is linear in all its operands together. Its transposed rule would fill the
  /// whole result once for each.
  Value onAllTangents(Operation *op) {
    auto operands = llvm::map_to_vector(
        op->getOperands(), [&](Value x) { return isInexact(x.getType()) ? tangentOrZeros(x) : x; });
    Operation *same = clone(*op);
    same->setOperands(operands);
    return same->getResult(0);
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
    if (Value tangent = op->hasTrait<Elementwise>() ? tangents_.lookup(op->getResult(0)) : Value())
      setTangent(op->getResult(0), broadcastLast(tangent, op));
  }

  /// The transpose of a rule first broadcasts each operand's tangent, which would cut a fused
  /// kernel in two. Elementwise ops do that themselves, so this does it at most once, at the end.
  Value broadcastLast(Value tangent, Operation *op) {
    DenseMap<Value, Value> narrowed;
    auto narrow = [&](Value value) {
      auto stretched = value.getDefiningOp<BroadcastOp>();
      value = stretched ? stretched.getInput() : value;
      return narrowed.lookup_or(value, value);
    };
    for (Operation *step : opsAfter(op))
      if (auto operands = llvm::map_to_vector(step->getOperands(), narrow);
          step->hasTrait<Elementwise>() && !llvm::equal(operands, step->getOperands()))
        narrowed[step->getResult(0)] =
            map(step->getName().getStringRef(), operands, elementOf(step->getResultTypes()[0]),
                step->getAttrDictionary().getValue());
    Value last = narrow(tangent);
    return last == tangent ? tangent : broadcast(last, sizesOf(op->getResult(0)));
  }

  /// Up to the insertion point.
  SmallVector<Operation *> opsAfter(Operation *op) {
    return llvm::to_vector(llvm::make_pointer_range(
        llvm::make_range(std::next(op->getIterator()), getInsertionPoint())));
  }

  /// `attend_grad` has no rule, so others take its place in `ends`.
  SmallVector<Operation *> differentiableOpsAfter(Operation *before, Cotangents &ends) {
    for (Operation *op : opsAfter(before))
      if (isa<AttendGradOp>(op))
        for (auto [fused, unfused] : llvm::zip(op->getResults(), unfusedGradients(op))) {
          fused.replaceAllUsesWith(unfused);
          for (Value &end : llvm::make_second_range(ends))
            end = end == fused ? unfused : end;
        }
    return opsAfter(before);
  }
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
