// Every structured op of `linalg`, named or generic, is a nest of loops with maps and a body.
#include "Reduction.h"
#include "Rules.h"
#include "sparse-mlir/Conversion/UpstreamToSparse.h"

#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/Complex/IR/Complex.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/SparseTensor/IR/SparseTensor.h"

namespace sparse_mlir::compiler::upstream {
namespace {

/// The size of each loop, from an operand along which it runs.
Extents loopExtents(Emitter &emit, linalg::LinalgOp op) {
  Extents extents(op.getNumLoops());
  for (OpOperand &operand : op->getOpOperands()) {
    Extents sizes = emit.extentsOf(imported(operand.get()));
    for (auto [index, size] : llvm::zip(op.getMatchingIndexingMap(&operand).getResults(), sizes))
      if (auto loop = dyn_cast<AffineDimExpr>(index))
        if (Value &extent = extents[loop.getPosition()]; !extent || knownCount(size))
          extent = size;
  }
  if (llvm::is_contained(extents, Value()))
    fail("cannot be imported with a loop that runs along no operand");
  return extents;
}

class Structured {
public:
  Structured(Emitter &emit, linalg::LinalgOp op)
      : emit_(emit), op_(op), nest_(emit, loopExtents(emit, op)) {}

  Results results();

private:
  Accumulation describeOutput(OpOperand &init);
  /// With `outputs` in place of the op's own.
  Body bodyFor(ValueRange outputs);
  Value store(const Field &field, const Accumulation &output, Value init);
  Results runOneByOne(ArrayRef<Accumulation> outputs, ValueRange inits);

  Emitter &emit_;
  linalg::LinalgOp op_;
  LoopNest nest_;
};

Accumulation Structured::describeOutput(OpOperand &init) {
  AffineMap map = op_.getMatchingIndexingMap(&init);
  Accumulation output;
  Block *block = output.block = op_.getBlock();
  if (init.getOperandNumber() >= block->getNumArguments())
    fail("cannot be imported without an argument for its output");
  output.before = block->getArgument(init.getOperandNumber());
  output.after =
      block->getTerminator()->getOperand(init.getOperandNumber() - op_.getNumDpsInputs());
  output.isSparse = isSparse(imported(init.get()).getType());
  for (auto [index, size] : llvm::zip(map.getResults(), op_.getShape(&init))) {
    auto loop = dyn_cast<AffineDimExpr>(index);
    if (loop && !llvm::is_contained(output.kept, loop.getPosition()))
      output.kept.push_back(loop.getPosition());
    else if (!(index == 0 && size == 1))
      fail("cannot be imported with the output map ", spelled(map),
           "; each dimension needs a loop of its own");
  }
  for (unsigned loop : nest_.allLoops())
    if (!llvm::is_contained(output.kept, loop))
      output.reduced.push_back(loop);
  return output;
}

Body Structured::bodyFor(ValueRange outputs) {
  Body body(nest_, *op_.getBlock());
  for (auto [operand, argument] : llvm::zip(op_->getOpOperands(), op_.getBlock()->getArguments())) {
    if (argument.use_empty())
      continue;
    int64_t output = int64_t{operand.getOperandNumber()} - op_.getNumDpsInputs();
    Value value = output < 0 ? imported(operand.get()) : outputs[output];
    if (isDense(value.getType()) && output >= 0 && holdsZeros(value))
      value = emit_.integer(0, argument.getType());
    body.define(argument, nest_.read(value, op_.getMatchingIndexingMap(&operand)));
  }
  return body;
}

Value Structured::store(const Field &field, const Accumulation &output, Value init) {
  // As upstream does, a kernel of dense inputs stores only what is not 0.
  bool hasPattern =
      field.isSparse() || isZero(field.constant) ||
      llvm::any_of(op_.getDpsInputs(), [](Value x) { return isEncoded(x.getType()); });
  Value value = nest_.whole(field, output.kept, output.isSparse && hasPattern);
  return rankOf(value) == rankOf(init) ? value : emit_.reshape(value, emit_.extentsOf(init));
}

Results Structured::runOneByOne(ArrayRef<Accumulation> outputs, ValueRange inits) {
  const Loops &reduced = outputs[0].reduced;
  for (const Accumulation &output : outputs)
    if (output.isSparse || output.reduced != reduced)
      fail("cannot be imported: a reduction that is not a sum, a product, an extreme or a ",
           "sparse_tensor.reduce needs dense outputs that reduce the same loops");
  Extents extents = nest_.extentsOf(reduced);
  auto index = [&](Value count) { return emit_.unbox(count, emit_.getIndexType()); };
  auto loop = scf::ForOp::create(emit_, emit_.location, index(emit_.count(0)),
                                 index(emit_.product(extents)), index(emit_.count(1)), inits);
  OpBuilder::InsertionGuard guard(emit_);
  emit_.setInsertionPointToStart(loop.getBody());
  Value rest = emit_.box(loop.getInductionVar());
  for (auto [pinned, extent] : llvm::zip(llvm::reverse(reduced), llvm::reverse(extents))) {
    Value outer = emit_.apply("divide", {rest, extent});
    nest_.pin(pinned, emit_.apply("subtract", {rest, emit_.apply("multiply", {outer, extent})}));
    rest = outer;
  }
  Body body = bodyFor(loop.getRegionIterArgs());
  SmallVector<Value> next;
  for (auto [output, init] : llvm::zip(outputs, inits))
    next.push_back(emit_.castTo(init.getType(), store(body.fieldOf(output.after), output, init)));
  scf::YieldOp::create(emit_, emit_.location, next);
  return llvm::to_vector_of<Value, 1>(loop.getResults());
}

Results Structured::results() {
  SmallVector<Accumulation, 1> outputs;
  SmallVector<Value> inits;
  for (OpOperand &init : op_.getDpsInitsMutable()) {
    outputs.push_back(describeOutput(init));
    inits.push_back(imported(init.get()));
  }
  for (const Accumulation &output : outputs)
    for (const Accumulation &other : outputs)
      if (&other != &output && !other.reduced.empty() &&
          dependentsOf(other.before).contains(output.after))
        return runOneByOne(outputs, inits);
  Body body = bodyFor(inits);
  Results stored;
  for (auto [output, init] : llvm::zip(outputs, inits)) {
    if (!output.before.use_empty())
      output.initial = body.fieldOf(output.before);
    std::optional<Field> field = accumulate(body, output);
    if (!field)
      return runOneByOne(outputs, inits);
    stored.push_back(store(*field, output, init));
  }
  return stored;
}

} // namespace

Results importLinalg(Emitter &emit, Operation *op) {
  if (llvm::any_of(op->getOperandTypes(), llvm::IsaPred<BaseMemRefType>))
    fail("cannot be imported on memrefs; use tensors");
  if (auto softmax = dyn_cast<linalg::SoftmaxOp>(op))
    return {emit.apply("softmax", emit.dense(imported(softmax.getInput())),
                       emit.axis(static_cast<int64_t>(softmax.getDimension())))};
  auto structured = dyn_cast<linalg::LinalgOp>(op);
  if (!structured)
    fail("cannot be imported: it is not a structured op");
  return Structured(emit, structured).results();
}

} // namespace sparse_mlir::compiler::upstream

// Here, because this file has the slowest of these headers anyway.
void sparse_mlir::compiler::registerUpstreamDialects(mlir::DialectRegistry &registry) {
  registry.insert<bufferization::BufferizationDialect, complex::ComplexDialect,
                  linalg::LinalgDialect, math::MathDialect, sparse_tensor::SparseTensorDialect>();
}
