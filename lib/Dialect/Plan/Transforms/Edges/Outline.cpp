#include "Outline.h"

#include "sparse-mlir/Kernels/Edges/Ports.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/IRMapping.h"

namespace sparse_mlir::compiler::plan {
namespace {

using kernels::EdgeRole;

class Outliner : GraphBuilder {
public:
  Outliner(const EdgeKernel &kernel, EdgeValues &values, const EdgePlans &plans)
      : GraphBuilder(kernel.roots.front()), roots_(kernel.roots), expression_(kernel.expression),
        values_(values), plans_(plans), space_(values.sizes.of(values.valueOf(roots_.front()))) {}

  void run() {
    location = values_.makerOf(roots_.front())->getLoc();
    // SDDMM sorts by its first plan, and that of a segment op is sorted anyway.
    auto isOfSegments = [&](Operation *gather) {
      auto plan = plans_.at(gather).getDefiningOp<GroupOp>();
      return plan && plan.getStrict();
    };
    for (bool isFirst : {true, false})
      for (Operation *gather : expression_.gathers)
        if (isOfSegments(gather) == isFirst)
          addRead(gather->getResult(0), dataOf(gather).get(), plans_.at(gather));
    for (Value stored : expression_.stored)
      addRead(stored, stored, {});
    llvm::for_each(roots_, [&](Operation *root) { addWrite(root); });
    for (Operation *op : expression_.ops)
      if (values_.stepOf(op) == EdgeStep::Pass && !isa<BroadcastOp>(op))
        assumeEqual(values_.sizes.of(op->getResult(0)), values_.sizes.of(dataOf(op).get()));

    Value space = SizeAnalysis::materialize(*this, space_, 1);
    auto types = llvm::map_to_vector(roots_, [](Operation *op) { return op->getResultTypes()[0]; });
    auto branch = scf::IfOp::create(*this, location, types, buildTest(space), true, true);
    setInsertionPointToStart(branch.thenBlock());
    scf::YieldOp::create(*this, location, buildKernel(space));
    setInsertionPointToStart(branch.elseBlock());
    scf::YieldOp::create(*this, location, cloneOps());
    for (auto [root, result] : llvm::zip(roots_, branch.getResults()))
      root->getResult(0).replaceAllUsesWith(result);
  }

private:
  /// A value that is listed twice is two inputs, so that the runtime never overwrites it.
  int64_t addInput(Value value) {
    if (value)
      inputs_.push_back(value);
    return value ? std::ssize(inputs_) - 1 : -1;
  }

  void addPort(EdgeRole role, Value operand, Value plan) {
    ports_.append({static_cast<int64_t>(role), addInput(operand), addInput(plan), -1});
  }

  bool hasOneFeature(Value value) {
    return rankOf(value) == 0 || values_.sizes.of(value).back().is(1);
  }

  void addRead(Value value, Value tensor, Value plan) {
    addPort(hasOneFeature(value) ? EdgeRole::ReadScalar : EdgeRole::Read, tensor, plan);
    reads_.push_back(value);
  }

  void addWrite(Operation *root) {
    assumeEqual(values_.sizes.of(values_.valueOf(root)), space_);
    if (values_.isWritten(root))
      return addPort(EdgeRole::Write, {}, {});
    if (auto sum = dyn_cast<ReduceToOp>(root))
      return addPort(hasOneFeature(sum) ? EdgeRole::SumScalar : EdgeRole::Sum, sum.getShape(), {});
    StringRef reduce = "sum";
    if (auto extreme = dyn_cast<GroupExtremeOp>(root))
      reduce = extreme.getReduce();
    else if (auto atPattern = dyn_cast<ReduceAtOp>(root))
      reduce = atPattern.getReduce();
    EdgeRole extreme = reduce == "max" ? EdgeRole::Max : EdgeRole::Min;
    addPort(reduce == "sum" ? EdgeRole::Sum : extreme, {}, plans_.at(root));
    if (auto sum = dyn_cast<GroupSumOp>(root); sum && sum.getBase())
      bases_.push_back(ports_.back() = addInput(sum.getBase()));
  }

  void assumeEqual(const Extents &a, const Extents &b) {
    for (auto [first, second] : llvm::zip(a, b))
      if (!(first == second) && !llvm::is_contained(equal_, std::pair(first, second)))
        equal_.emplace_back(first, second);
  }

  NamedAttrList attributes() {
    return NamedAttrList({integer("rank", std::ssize(space_)), integers("ports", ports_)});
  }

  Value buildTest(Value space) {
    SmallVector<Value> operands = {space};
    operands.append(inputs_);
    SmallVector<int64_t> pairs;
    for (size_t first = 0; first < equal_.size(); first += Shape::kCapacity) {
      auto some = ArrayRef(equal_).drop_front(first).take_front(Shape::kCapacity);
      for (const Extents &side :
           {Extents(llvm::make_first_range(some)), Extents(llvm::make_second_range(some))}) {
        pairs.push_back(std::ssize(operands) - 1);
        operands.push_back(SizeAnalysis::materialize(*this, side, 1));
      }
    }
    NamedAttrList all = attributes();
    all.push_back(integers("equal", pairs));
    Value fits = make<EdgeMapFitsOp>(tensorType(0, getI64Type()), operands, all);
    return arith::TruncIOp::create(*this, location, getI1Type(), unbox(fits, getI64Type()));
  }

  /// 16-bit numbers are combined in `f32`.
  Type accumulatorFor(Value value) {
    return elementType(context, accumulatorOf(describe(value).dtype));
  }

  SmallVector<Value> buildKernel(Value space) {
    for (int64_t base : bases_)
      inputs_[base] = convert(inputs_[base], accumulatorFor(inputs_[base]));
    auto types = llvm::map_to_vector(roots_, [&](Operation *root) {
      Value result = root->getResult(0);
      int rank = isa<ReduceAtOp>(root) ? static_cast<int>(space_.size()) : rankOf(result);
      return values_.isWritten(root) ? result.getType() : tensorType(rank, accumulatorFor(result));
    });
    OperationState state(location, EdgeMapOp::getOperationName(), space, types, attributes());
    state.addOperands(inputs_);
    state.addRegion();
    Operation *map = create(state);
    buildBody(map);

    SmallVector<Value> results;
    for (auto [root, output] : llvm::zip(roots_, map->getResults())) {
      Value result = convert(output, elementOf(root->getResultTypes()[0]));
      if (auto atPattern = dyn_cast<ReduceAtOp>(root))
        result = reshape(
            result, elementsOf(atPattern.getShape(), rankOf(atPattern.getPattern())) +
                        ArrayRef(elementsOf(space, static_cast<int>(space_.size()))).drop_front());
      results.push_back(result);
    }
    return results;
  }

  void buildBody(Operation *map) {
    InsertionGuard guard(*this);
    Block *body = createBlock(&map->getRegion(0));
    IRMapping numbers;
    for (Value read : reads_)
      numbers.map(read, body->addArgument(tensorType(0, read), location));
    for (Operation *op : expression_.ops) {
      Value result = op->getResult(0);
      if (values_.stepOf(op) == EdgeStep::Pass)
        numbers.map(result, numbers.lookup(dataOf(op).get()));
      else if (values_.stepOf(op) != EdgeStep::Gather)
        clone(*op, numbers)->getResult(0).setType(tensorType(0, result));
    }
    SmallVector<Value> yielded;
    for (auto [root, output] : llvm::zip(roots_, map->getResults()))
      yielded.push_back(
          convert(numbers.lookup(values_.valueOf(root)), elementOf(output.getType())));
    build<YieldOp>({}, yielded);
  }

  SmallVector<Value> cloneOps() {
    IRMapping clones;
    for (Operation *op : expression_.ops)
      clone(*op, clones);
    return llvm::map_to_vector(roots_, [&](Operation *root) {
      if (!values_.isWritten(root))
        clone(*root, clones);
      return clones.lookup(root->getResult(0));
    });
  }

  ArrayRef<Operation *> roots_;
  const EdgeExpression &expression_;
  EdgeValues &values_;
  const EdgePlans &plans_;
  Extents space_;
  SmallVector<Value> inputs_;
  SmallVector<int64_t> ports_;
  /// Positions in `inputs_`.
  SmallVector<int64_t> bases_;
  /// What each argument of the body stands for.
  SmallVector<Value> reads_;
  SmallVector<std::pair<Extent, Extent>> equal_;
};

} // namespace

void outline(const EdgeKernel &kernel, EdgeValues &values, const EdgePlans &plans) {
  Outliner(kernel, values, plans).run();
}

} // namespace sparse_mlir::compiler::plan
