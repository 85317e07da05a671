#include "Slices.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "llvm/ADT/TypeSwitch.h"

namespace sparse_mlir::compiler {
namespace {

/// How many elements each sum of a mean holds; at least 1 for a sparse operand.
Value countOf(Splitter &splitter, const Slices &slices) {
  Value one = splitter.constant(1.0, splitter.getI64Type());
  if (!slices.input.isSparse())
    return splitter.make<CountElementsOp>(one.getType(), splitter.shape(slices.sizes.gone));
  Value ones = splitter.broadcast(one, splitter.sizesOf(slices.input.values));
  return splitter.map<MaximumOp>({slices.reduce(ones, "sum"), one});
}

Value meanOf(Splitter &splitter, const Slices &slices, Value values) {
  // A count need not fit a narrow integer type.
  Type divided = isInexact(values.getType()) ? elementOf(values.getType()) : splitter.getI64Type();
  Value sum = splitter.convert(slices.reduce(values, "sum"), divided);
  return splitter.map<DivideOp>({sum, splitter.convert(countOf(splitter, slices), divided)});
}

/// Whether the op is a single kernel, which itself rounds only its result to a half type.
bool isOneStep(Operation *op, const Slices &slices) {
  return isa<sparse::MaxOp, sparse::MinOp>(op) ||
         (isa<sparse::SumOp>(op) &&
          !(slices.input.isSparse() &&
            llvm::is_contained(ArrayRef(slices.reduced).take_back(slices.input.denseDims()),
                               true)));
}

Parts splitReduction(Splitter &splitter, Operation *op) {
  Slices slices(splitter, op);
  DType dtype = describe(isa<sparse::NormOp>(op) ? op->getOperand(0) : op->getResult(0)).dtype;
  Value values = splitter.convert(
      slices.input.values,
      elementType(op->getContext(), isOneStep(op, slices) ? dtype : accumulatorOf(dtype)));
  Value reduced =
      TypeSwitch<Operation *, Value>(op)
          .Case([&](sparse::MeanOp) { return meanOf(splitter, slices, values); })
          .Case([&](sparse::NormOp) { return normOf(splitter, slices, values); })
          .Case([&](sparse::LogSumExpOp) { return logSumExpOf(splitter, slices, values); })
          .Case([&](sparse::ProdOp) { return slices.multiply(values); })
          .Default(
              [&](Operation *) { return slices.reduce(values, op->getName().stripDialect()); });
  return slices.finish(splitter.convert(reduced, resultElement(op)));
}

Parts split(Splitter &splitter, OpWith<Reducing> auto op) { return splitReduction(splitter, op); }

Parts split(Splitter &splitter, sparse::CumsumOp op) {
  Value values = splitter.convert(splitter.dense(op.getInput()), resultElement(op));
  return splitter.make<CumsumOp>(
      values.getType(), values,
      splitter.integer("axis", resolveAxis(op.getAxis(), rankOf(values))));
}

Value argmaxAlong(Splitter &splitter, Parts input, int axis) {
  Type i64 = splitter.getI64Type();
  auto ofTensor = [&](Value tensor, int along) {
    return splitter.make<ArgmaxOp>(splitter.tensorType(rankOf(tensor) - 1, i64), tensor,
                                   splitter.integer("axis", along));
  };
  if (!input.isSparse())
    return ofTensor(input.values, axis);
  int sparseRank = input.sparseRank();
  if (axis >= sparseRank)
    return splitter.densify(input.pattern, ofTensor(input.values, axis - sparseRank + 1));
  if (axis != sparseRank - 1) {
    auto [plan, pattern] = splitter.transposePattern(input.pattern, movingLast(sparseRank, axis));
    input = {pattern, splitter.groupSum(plan, input.values)};
  }
  return splitter.make<ArgmaxAtOp>(splitter.tensorType(input.rank() - 1, i64),
                                   {input.pattern, input.values});
}

/// The position in row-major order. A hybrid's is that of the first block with the largest element,
/// and then of the first such element in it; an absent block is all zeros.
Value argmaxOfAll(Splitter &splitter, const Parts &input) {
  if (!input.isSparse())
    return argmaxAlong(splitter, splitter.reshape(input.values, Size(-1)), 0);
  Type i64 = splitter.getI64Type();
  auto countElements = [&](ArrayRef<Size> sizes) {
    return splitter.make<CountElementsOp>(splitter.tensorType(0, i64), splitter.shape(sizes));
  };
  Value blockCount = countElements(splitter.sizesOf(input.pattern));
  Value line = reshapePattern(splitter, input.pattern, Size(blockCount, 0));
  if (input.denseDims() == 0)
    return argmaxAlong(splitter, {line, input.values}, 0);

  Size entries = splitter.entriesOf(input.pattern);
  Value blocks = splitter.reshape(input.values,
                                  {entries, Size(countElements(splitter.denseSizesOf(input)), 0)});
  Value maxima = splitter.reshape(splitter.reduceTo(blocks, {entries, Size(1)}, "max"), entries);
  Value block = argmaxAlong(splitter, {line, maxima}, 0);
  Value places = splitter.make<IndicesOp>(splitter.tensorType(2, i64), line);
  Value isWinner = splitter.map<CompareOp>({places, block}, splitter.getI1Type());
  Value inBlock =
      splitter.reduceTo(splitter.map<SelectOp>({isWinner, argmaxAlong(splitter, blocks, 1),
                                                splitter.constant(0.0, i64)}),
                        {});
  // Counting all elements refuses a shape whose positions do not fit.
  Value blockSize =
      splitter.map<DivideOp>({countElements(splitter.sizesOf(input)),
                              splitter.map<MaximumOp>({blockCount, splitter.constant(1.0, i64)})});
  return splitter.map<AddOp>({splitter.map<MultiplyOp>({block, blockSize}), inBlock});
}

/// Fails unless `positions`, which count through `sizes`, fit 32 bits. They are read only if the
/// sizes leave that open, as a GPU would have to be waited for.
void requireNarrow(Splitter &splitter, Value positions, ArrayRef<Size> sizes) {
  Type i64 = splitter.getI64Type();
  auto isAtMost = [&](Value count, int64_t most) -> Value {
    return arith::CmpIOp::create(
        splitter, splitter.location, arith::CmpIPredicate::sle, splitter.unbox(count, i64),
        arith::ConstantIntOp::create(splitter, splitter.location, i64, most));
  };
  Value count = splitter.make<CountElementsOp>(splitter.tensorType(0, i64), splitter.shape(sizes));
  auto branch = scf::IfOp::create(splitter, splitter.location, isAtMost(count, INT32_MAX), true);
  OpBuilder::InsertionGuard guard(splitter);
  splitter.setInsertionPoint(branch.elseYield());
  Value areWide = splitter.map<CompareOp>({positions, splitter.constant(double{INT32_MAX}, i64)},
                                          splitter.getI1Type(), splitter.text("predicate", "gt"));
  Value wide = splitter.reduceTo(splitter.convert(areWide, i64), {});
  splitter.build<RequireOp>(
      {}, isAtMost(wide, 0),
      splitter.text("message", "a position does not fit i32; declare the result as i64"));
}

Parts split(Splitter &splitter, sparse::ArgmaxOp op) {
  Parts input = splitter.parts(op.getInput());
  SmallVector<bool> reduced(input.rank(), !op.getAxis());
  int axis = 0;
  if (op.getAxis()) {
    axis = resolveAxis(axisOf(op, 0), input.rank());
    reduced[axis] = true;
  }
  ReducedSizes sizes(splitter.sizesOf(input), reduced);
  Value positions = op.getAxis() || input.rank() == 1 ? argmaxAlong(splitter, input, axis)
                                                      : argmaxOfAll(splitter, input);
  if (elementOf(op.getType()).isInteger(32) && !op->use_empty())
    requireNarrow(splitter, positions, sizes.gone);
  positions = splitter.reshape(positions, sizes.result(op));
  return splitter.convert(positions, elementOf(eraseSizes(op.getType())));
}

} // namespace

SPARSE_SPLIT_RULES(sparse::ReductionOps)

} // namespace sparse_mlir::compiler
