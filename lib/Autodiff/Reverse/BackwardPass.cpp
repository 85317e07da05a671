#include "Autodiff/Derivatives.h"
#include "Pullback.h"
#include "Segments.h"
#include "sparse-mlir/Dialect/Sparse/IR/Ops.h"
#include "sparse-mlir/Support/Error.h"

#include "mlir/Dialect/SCF/IR/SCF.h"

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

Value gradientOf(Pullback &pullback, Value argument, Type type) {
  Value cotangent = pullback.cotangentOrZeros(argument);
  if (!pullback.isTable(argument))
    return pullback.toWhole(cotangent, argument, type);
  return isSparse(type) ? pullback.make<sparse::ConvertOp>(type, cotangent)
                        : pullback.make<sparse::ToDenseOp>(type, cotangent);
}

} // namespace

LogicalResult appendBackwardPass(func::FuncOp function, Operation *op, SymbolTable &symbols) {
  function.walk(cutIntoSegments);
  function.walk(rotate);
  Block &body = function.front();
  auto inputs = llvm::map_to_vector(
      differentiatedArguments(op), [&](int64_t index) -> Value { return body.getArgument(index); });
  auto results = llvm::to_vector(body.back().getOperands());
  auto outputs =
      llvm::filter_to_vector(results, [](Value result) { return isInexact(result.getType()); });
  if (isa<sparse::GradOp>(op))
    outputs.truncate(1);
  Pullback pullback(function, inputs, outputs, symbols);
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
      pullback.add(output, [&] { return pullback.fromWhole(given, output, "a cotangent"); });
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

} // namespace sparse_mlir::compiler
