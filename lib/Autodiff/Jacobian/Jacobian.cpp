// A sparse Jacobian by colouring (Curtis, Powell and Reid, 1974). Columns that share no row have
// one colour, and one `jvp` along their sum gives them all:
//
//   pattern = recall(digest), or else found from the graph and remembered
//   for each colour of columns: keep jvp(the columns of that colour)
//   for each colour of very long rows: keep vjp(the rows of that colour)
//   values = what was kept, in the pattern's order
//
// These are ordinary ops, so the result has derivatives of its own.
#include "Autodiff/Derivatives.h"
#include "Dependence.h"
#include "sparse-mlir/Dialect/Sparse/IR/Ops.h"
#include "sparse-mlir/Dialect/Utils/Channels.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

namespace sparse_mlir::compiler {
namespace {

using Function = OwningOpRef<func::FuncOp>;

/// A copy without checks and prints, for a function that has run once already.
Function silentCopy(func::FuncOp function) {
  Function copy = function.clone();
  forEachOp(*copy, [](Operation *op) {
    if (isa<PlanDialect>(op->getDialect()) && op->getNumResults() == 0)
      op->erase();
  });
  return copy;
}

/// Whether each element of the result is one of the first operand's. A gather of rows does not
/// count, as a kernel on edges reads those without storing them.
bool onlyMoves(Operation *op) {
  if (auto gather = dyn_cast<GatherOp>(op))
    return rankOf(gather.getInput()) == 1 || rankOf(gather.getIndex()) != 1;
  return op->hasTrait<ChecksOperand>() || isa<ReshapeOp, ReadRangeOp, TransposeOp>(op);
}

class JacobianBuilder : GraphBuilder {
public:
  JacobianBuilder(func::FuncOp function, Operation *op, SymbolTable &symbols,
                  function_ref<LogicalResult(func::FuncOp)> finish)
      : GraphBuilder(function.front().getTerminator()), function_(function), op_(op),
        symbols_(symbols), finish_(finish),
        unknowns_(function.getArgument(differentiatedArguments(op)[0])),
        equations_(function.front().back().getOperand(0)) {
    location = namedLocation(op);
  }

  LogicalResult run() {
    // A backward pass gives the conjugate, and only of a holomorphic function.
    bool byRows = isFloat(describe(unknowns_).dtype) && isFloat(describe(equations_).dtype);
    Function forward = derive<sparse::JvpOp>(unknowns_, equations_, addTangents);
    Function backward = forward && byRows
                            ? derive<sparse::VjpOp>(equations_, unknowns_, appendBackwardPass)
                            : nullptr;
    Value pattern = forward && (backward || !byRows) ? findPattern(*forward) : Value();
    if (!pattern)
      return failure();

    Type number = tensorType(0, getI64Type());
    Type colours = tensorType(1, getI32Type());
    auto plan =
        cast<ColourOp>(build<ColourOp>({PlanType::get(context, "colouring"), colours, colours,
                                        number, number, number, GroupingType::get(context)},
                                       pattern, flag("by_rows", byRows)));
    Value kept = broadcast(constant(0.0, elementOf(equations_.getType())), Size(plan.getSize(), 0));
    kept = keepProducts(*forward, plan, plan.getOfColumns(), count(0), plan.getColumnCount(), kept);
    if (byRows)
      kept = keepProducts(*backward, plan, plan.getOfRows(), plan.getColumnCount(), plan.getCount(),
                          kept);
    Type type = op_->getResults().back().getType();
    Value matrix =
        make<WithValuesOp>(type, {refine(pattern, pattern.getType(), describe(type).shape),
                                  groupSpread(plan.getOrder(), kept)});
    Operation &end = function_.front().back();
    end.insertOperands(end.getNumOperands(), matrix);
    return success();
  }

private:
  /// A function of the arguments and a seed like `from`, whose last result is like `to`.
  template <class Op>
  Function derive(Value from, Value to, decltype(addTangents) differentiate) {
    Function copy = silentCopy(function_);
    Block &body = copy->front();
    body.back().setOperands(body.back().getOperand(0));
    SmallVector<Value> operands(function_.getArguments());
    operands.push_back(from);
    Operation *asked = build<Op>({equations_.getType(), to.getType()}, operands,
                                 op_->getAttrDictionary().getValue());
    LogicalResult outcome = differentiate(*copy, asked, symbols_);
    asked->erase();
    copy->setType(getFunctionType(body.getArgumentTypes(), body.back().getOperandTypes()));
    return succeeded(outcome) && succeeded(finish_(*copy)) ? std::move(copy) : nullptr;
  }

  Value call(func::FuncOp linear, Value seed) {
    Type type = linear.getArgumentTypes().back();
    SmallVector<Value> arguments(function_.getArguments());
    arguments.push_back(refine(seed, type, describe(type).shape));
    return cloneBody(*this, linear.front(), arguments).back();
  }

  /// The seed is 1 where `colours` has `colour`. An op that only moves it moves the colours
  /// instead, which is the same work for every colour, and so is done once.
  Value callOnColour(func::FuncOp linear, Value colours, Value colour) {
    Type element = elementOf(linear.getArgumentTypes().back());
    auto seedOf = [&](GraphBuilder &builder, Value moved) {
      return builder.convert(builder.map<CompareOp>({moved, colour}, getI1Type()), element);
    };
    Value seed = seedOf(*this, colours);
    Value product = call(linear, seed);
    DenseMap<Value, Value> coloursOf = {{seed, colours}};
    for (Operation &op : llvm::make_early_inc_range(*getInsertionBlock())) {
      Value moved = op.getNumOperands() > 0 ? coloursOf.lookup(op.getOperand(0)) : Value();
      if (!moved || !onlyMoves(&op))
        continue;
      GraphBuilder builder(&op);
      Value result = op.getResult(0);
      if (!isa<RefineOp>(op)) {
        Operation *same = builder.clone(op);
        same->setOperand(0, moved);
        moved = same->getResult(0);
        moved.setType(tensorType(rankOf(result), colours));
      }
      if (!op.hasTrait<SharesMemory>()) {
        result = seedOf(builder, moved);
        op.getResult(0).replaceAllUsesWith(result);
      }
      coloursOf[result] = moved;
    }
    return product;
  }

  /// Null after an error.
  Value findPattern(func::FuncOp forward) {
    Function ofPattern = silentCopy(forward);
    eraseGradientMarks(*ofPattern);
    Function ofDigest = ofPattern->clone();
    if (failed(givePattern(*ofPattern, symbols_)) ||
        failed(giveDigestOfPattern(*ofDigest, symbols_)))
      return {};
    // Only its shape is read.
    Value seed = broadcast(constant(0.0, elementOf(unknowns_.getType())), sizesOf(unknowns_));
    Value digest = call(*ofDigest, seed);
    Type matrix = patternType(2);
    auto recall = cast<RecallOp>(build<RecallOp>(
        {PlanType::get(context, "slot"), tensorType(0, getI64Type()), matrix}, digest));
    Value isFound = arith::TruncIOp::create(*this, location, getI1Type(),
                                            unbox(recall.getFound(), getI64Type()));
    auto branch = scf::IfOp::create(*this, location, matrix, isFound, true, true);
    InsertionGuard guard(*this);
    setInsertionPointToEnd(branch.thenBlock());
    scf::YieldOp::create(*this, location, recall.getResult());
    setInsertionPointToEnd(branch.elseBlock());
    Value found = call(*ofPattern, seed);
    scf::YieldOp::create(*this, location,
                         make<RememberOp>(matrix, {recall.getSlot(), digest, found}));
    return branch.getResult(0);
  }

  /// Writes the products of `linear` for the colours in `[first, last)` into `kept`.
  Value keepProducts(func::FuncOp linear, ColourOp plan, Value colours, Value first, Value last,
                     Value kept) {
    Value begin = unbox(first, getIndexType());
    Value end = unbox(last, getIndexType());
    Value step = arith::ConstantIndexOp::create(*this, location, 1);
    auto loop = scf::ForOp::create(*this, location, begin, end, step, kept,
                                   [](OpBuilder &, Location, Value, ValueRange) {});
    InsertionGuard guard(*this);
    setInsertionPointToEnd(loop.getBody());
    Value colour =
        box(arith::IndexCastOp::create(*this, location, getI32Type(), loop.getInductionVar()));
    Value product = callOnColour(linear, colours, colour);
    product = refine(product, eraseSizes(product.getType()), {kAnySize});
    auto part = cast<ColourClassOp>(
        build<ColourClassOp>({GroupingType::get(context), tensorType(1, getI64Type())},
                             {plan.getPlan(), box(loop.getInductionVar())}));
    Value entries = convert(groupSpread(part.getKept(), product), elementOf(kept.getType()));
    scf::YieldOp::create(
        *this, location,
        make<WriteRangeOp>(kept.getType(), {loop.getRegionIterArg(0), entries, part.getRange()}));
    return loop.getResult(0);
  }

  func::FuncOp function_;
  Operation *op_;
  SymbolTable &symbols_;
  function_ref<LogicalResult(func::FuncOp)> finish_;
  Value unknowns_, equations_;
};

} // namespace

LogicalResult appendJacobian(func::FuncOp function, Operation *op, SymbolTable &symbols,
                             function_ref<LogicalResult(func::FuncOp)> finish) {
  return JacobianBuilder(function, op, symbols, finish).run();
}

} // namespace sparse_mlir::compiler
