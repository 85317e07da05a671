#include "sparse-mlir/Autodiff/Autodiff.h"

#include "Autodiff/Rules/Attention.h"
#include "Pullback.h"
#include "sparse-mlir/Conversion/SparseToPlan.h"
#include "sparse-mlir/Dialect/Plan/Transforms/StaticSizes.h"
#include "sparse-mlir/Dialect/Sparse/Transforms/Transforms.h"
#include "sparse-mlir/Support/Error.h"

namespace sparse_mlir::compiler {

namespace {

/// Moves the work of the first region to the end of the second, and once in front of the loop. Then
/// a `while` is a body that runs some number of times, as a `for` is.
void rotate(scf::WhileOp loop) {
  OpBuilder builder(loop);
  auto test = [&](ValueRange arguments) {
    return cloneBody(builder, *loop.getBeforeBody(), arguments);
  };
  SmallVector<Value> initials = test(loop.getInits());
  auto types = llvm::to_vector(ValueRange(initials).getTypes());
  auto rotated = scf::WhileOp::create(builder, loop.getLoc(), types, initials);
  scf::YieldOp yield = loop.getYieldOp();
  builder.setInsertionPoint(yield);
  yield->setOperands(test(yield.getOperands()));
  rotated.getAfter().takeBody(loop.getAfter());
  rotated.getAfter().insertArgument(0U, types[0], loop.getLoc());
  Block *head = builder.createBlock(&rotated.getBefore(), {}, types,
                                    SmallVector<Location>(types.size(), loop.getLoc()));
  scf::ConditionOp::create(builder, loop.getLoc(), head->getArgument(0), head->getArguments());
  loop.replaceAllUsesWith(rotated.getResults().drop_front());
  loop.erase();
}

/// `given`, of any layout and pattern, as a cotangent of `result`.
Value readCotangent(Pullback &pullback, Value given, Value result) {
  Type type = result.getType();
  if (isSparse(type)) {
    Value pattern =
        pullback.make<PatternOp>(pullback.patternType(describe(type).sparseRank()), result);
    if (isDense(given.getType()))
      pullback.build<CheckSizesOp>({}, {pullback.shapeOf(given), pullback.shapeOf(pattern)},
                                   pullback.text("rule", "read_at"));
    Value masked = pullback.make<sparse::MaskAsOp>(type, {given, result});
    return pullback.make<ValuesOp>(pullback.tensorType(1 + describe(type).denseDims, result),
                                   masked);
  }
  if (!isObject(given.getType()))
    return pullback.box(given);
  Value dense = pullback.make<sparse::ToDenseOp>(pullback.tensorType(rankOf(given), given), given);
  return isDense(type) ? pullback.checkShape(dense, pullback.sizesOf(result), "a cotangent")
                       : dense;
}

Value gradientOf(Pullback &pullback, Value argument, Type type) {
  Value cotangent = pullback.cotangentOrZeros(argument);
  if (pullback.isTable(argument))
    return isSparse(type) ? pullback.make<sparse::ConvertOp>(type, cotangent)
                          : pullback.make<sparse::ToDenseOp>(type, cotangent);
  if (isSparse(type))
    return pullback.make<sparse::WithValuesOp>(type, {argument, cotangent});
  if (!isDense(type))
    return pullback.unbox(cotangent, type);
  // The check tells later passes that an updated argument keeps its sizes.
  cotangent = pullback.checkShape(cotangent, pullback.sizesOf(argument), "a gradient");
  return pullback.refine(cotangent, type, describe(type).shape);
}

/// Makes `function`, a copy of the callee, take the operands of `op` and give its results.
LogicalResult appendBackwardPass(func::FuncOp function, Operation *op) {
  function.walk(rotate);
  Block &body = function.front();
  auto inputs = llvm::map_to_vector(
      differentiatedArguments(op), [&](int64_t index) -> Value { return body.getArgument(index); });
  auto results = llvm::to_vector(body.back().getOperands());
  auto outputs =
      llvm::filter_to_vector(results, [](Value result) { return isInexact(result.getType()); });
  if (isa<sparse::GradOp>(op))
    outputs.truncate(1);
  Pullback pullback(function, inputs, outputs);
  pullback.location = NameLoc::get(op->getName().getIdentifier(), op->getLoc());
  Location own = pullback.location;
  TypeRange gradientTypes = op->getResults().take_back(inputs.size()).getTypes();
  for (auto [input, type] : llvm::zip(inputs, gradientTypes))
    if (isDense(input.getType()) && isSparse(type))
      pullback.keepRowsOf(input);
  try {
    for (Value output : outputs) {
      Value given = isa<sparse::GradOp>(op)
                        ? pullback.constant(1.0, elementOf(output.getType()))
                        : body.addArgument(op->getOperand(body.getNumArguments()).getType(), own);
      pullback.add(output, [&] { return readCotangent(pullback, given, output); });
    }
    pullback.run();
  } catch (const Error &error) {
    return reportAt(pullback.location, error.what());
  }
  pullback.location = own;
  pullback.setInsertionPoint(&body.back());
  for (auto [input, type] : llvm::zip(inputs, gradientTypes))
    body.back().insertOperands(body.back().getNumOperands(), gradientOf(pullback, input, type));
  return success();
}

class Expander {
public:
  Expander(ModuleOp module, Preparation preparation)
      : symbols_(module), recursive_(sparse::findRecursiveFunctions(symbols_)),
        preparation_(preparation) {}

  /// Leaves `function` split, and free of `grad` and `vjp`.
  LogicalResult expand(func::FuncOp function) {
    if (!isFinished_.try_emplace(function, false).second)
      return success();
    sparse::inlineCalls(function, symbols_, recursive_);
    if (failed(convertToPlan(function)))
      return failure();
    SmallVector<Operation *> derivatives;
    forEachOp(function, [&](Operation *op) {
      if (sparse::isDerivative(op))
        derivatives.push_back(op);
    });
    for (Operation *op : derivatives)
      if (failed(expand(op)))
        return failure();
    if (!derivatives.empty() && failed(splitAgain(function)))
      return failure();
    isFinished_[function] = true;
    return success();
  }

private:
  LogicalResult expand(Operation *op) {
    auto callee =
        symbols_.lookup<func::FuncOp>(op->getAttrOfType<FlatSymbolRefAttr>("callee").getAttr());
    if (failed(expand(callee)))
      return failure();
    if (!isFinished_[callee])
      return op->emitOpError("differentiates a function that leads back to it");
    OwningOpRef<func::FuncOp> copy = callee.clone();
    // Its function does not run, but for prints and the like, and so must not fail.
    if (op->use_empty())
      forEachOp(*copy, [](Operation *inner) {
        if (inner->hasTrait<Assertion>())
          inner->erase();
      });
    if (preparation_.avoidDense)
      avoidDense(*copy);
    if (preparation_.foldPatterns)
      foldPatterns(*copy);
    if (preparation_.fuseAttention)
      fuseAttention(*copy);
    unfuseAttentionGradients(*copy);
    if (failed(appendBackwardPass(*copy, op)))
      return failure();
    OpBuilder builder(op);
    op->replaceAllUsesWith(cloneBody(builder, copy->front(), op->getOperands()));
    op->erase();
    return success();
  }

  SymbolTable symbols_;
  DenseSet<Operation *> recursive_;
  Preparation preparation_;
  DenseMap<Operation *, bool> isFinished_;
};

} // namespace

LogicalResult differentiate(ModuleOp module, Preparation preparation) {
  sparse::removeUnusedFunctions(module);
  Expander expander(module, preparation);
  for (auto function : module.getOps<func::FuncOp>())
    if (failed(expander.expand(function)))
      return failure();
  sparse::removeUnusedFunctions(module);
  module.walk([](StopGradientOp op) {
    op.replaceAllUsesWith(op.getInput());
    op.erase();
  });
  llvm::for_each(module.getOps<func::FuncOp>(), writeStaticSizes);
  return success();
}

} // namespace sparse_mlir::compiler
