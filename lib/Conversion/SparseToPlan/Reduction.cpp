#include "Picking.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

namespace sparse_mlir::compiler {
namespace {

/// Sizes with the reduced dimensions set to 1, and without them.
struct ReducedSizes {
  ReducedSizes(ArrayRef<Size> sizes, ArrayRef<bool> reduced) {
    for (auto [size, isReduced] : llvm::zip(sizes, reduced)) {
      kept.push_back(isReduced ? Size(1) : size);
      (isReduced ? gone : left).push_back(size);
    }
  }
  const SizeList &result(Operation *op) const { return op->hasAttr("keep_dims") ? kept : left; }

  SizeList kept, left, gone;
};

/// The result broadcasts like `sizes.kept`.
Value reduce(Splitter &splitter, const Parts &input, const ReducedSizes &sizes,
             ArrayRef<bool> reduced, StringRef kind) {
  ArrayRef<Size> kept = sizes.kept;
  size_t leading = llvm::find(reduced, false) - reduced.begin();
  if (!input.isSparse())
    return splitter.reduceTo(input.values, kept.drop_front(leading), kind);
  int sparseRank = input.sparseRank();
  if (kind == "sum" && std::cmp_greater_equal(leading, sparseRank))
    return splitter.reduceTo(input.values, kept.drop_front(leading));
  Value values = splitter.reduceTo(
      input.values, SizeList{splitter.entriesOf(input.pattern)} + kept.drop_front(sparseRank),
      kind);
  return splitter.reduceAt(input.pattern, values, kept.take_front(sparseRank), kind);
}

/// Reduces values like those of the operand: "sum", "max" or "min".
using Reducer = function_ref<Value(Value values, StringRef kind)>;

/// How many elements each sum of a mean holds; at least 1 for a sparse operand.
Value countOf(Splitter &splitter, const Parts &input, const ReducedSizes &sizes, Reducer reducer) {
  Value one = splitter.constant(1.0, splitter.getI64Type());
  if (!input.isSparse())
    return splitter.make<CountElementsOp>(one.getType(), splitter.shape(sizes.gone));
  return splitter.map<MaximumOp>(
      {reducer(splitter.broadcast(one, splitter.sizesOf(input.values)), "sum"), one});
}

/// What `op` makes of `input`, in the shape that `reducer` gives.
Value applyReduction(Splitter &splitter, Operation *op, const Parts &input,
                     const ReducedSizes &sizes, Reducer reducer) {
  bool isMean = isa<sparse::MeanOp>(op);
  DType dtype = describe(op->getResult(0)).dtype;
  // A mean, and a sum within a hybrid's blocks, take two steps but must round only once.
  SmallVector<bool> reduced = reducedAxes(op);
  bool addsInBlocks = isa<sparse::SumOp>(op) && input.isSparse() &&
                      llvm::is_contained(ArrayRef(reduced).take_back(input.denseDims()), true);
  Type wide = elementType(op->getContext(), isMean || addsInBlocks ? accumulatorOf(dtype) : dtype);
  Value result =
      reducer(splitter.convert(input.values, wide), isMean ? "sum" : op->getName().stripDialect());
  if (isMean) {
    // A count need not fit a narrow integer type.
    Type divided = isInteger(dtype) ? splitter.getI64Type() : wide;
    Value count = splitter.convert(countOf(splitter, input, sizes, reducer), divided);
    result = splitter.map<DivideOp>({splitter.convert(result, divided), count});
  }
  return splitter.convert(result, elementType(op->getContext(), dtype));
}

/// One block for each entry of `groups.pattern`, though perhaps with a dimension of 1 after it.
Value reduceGroups(Splitter &splitter, const Planned &groups, Value values, StringRef kind) {
  if (kind == "sum")
    return splitter.groupSum(groups.plan, values);
  Value members = splitter.make<MembersOp>(splitter.patternType(2), groups.plan);
  return splitter.reduceAt(members, splitter.readAt(members, splitter.pad(values, 1, 0)),
                           {splitter.entriesOf(groups.pattern), Size(1)}, kind);
}

/// Stores a position for each slice that has an entry.
Parts reduceToSparse(Splitter &splitter, Operation *op, const Parts &input,
                     const ReducedSizes &sizes, ArrayRef<bool> reduced) {
  auto axes = llvm::filter_to_vector(llvm::seq<int64_t>(input.sparseRank()),
                                     [&](int64_t axis) { return reduced[axis]; });
  Planned groups{{}, input.pattern};
  if (!axes.empty())
    groups = planGroups<CollapseOp>(splitter, input.pattern, splitter.integers("axes", axes));
  SizeList blocks =
      blocksOf(splitter, input.pattern, ArrayRef(sizes.kept).take_back(input.denseDims()));
  Value values = applyReduction(splitter, op, input, sizes, [&](Value stored, StringRef kind) {
    stored = splitter.reduceTo(stored, blocks, kind);
    return groups.plan ? reduceGroups(splitter, groups, stored, kind) : stored;
  });
  ArrayRef<Size> result = sizes.result(op);
  int sparseRank = describe(op->getResult(0)).sparseRank();
  Value pattern = sparseRank == input.sparseRank()
                      ? groups.pattern
                      : reshapePattern(splitter, groups.pattern, result.take_front(sparseRank));
  return {pattern,
          splitter.reshape(values, blocksOf(splitter, pattern, result.drop_front(sparseRank)))};
}

Parts splitReduction(Splitter &splitter, Operation *op) {
  Parts input = splitter.parts(op->getOperand(0));
  SmallVector<bool> reduced = reducedAxes(op);
  ReducedSizes sizes(splitter.sizesOf(input), reduced);
  if (isSparse(op->getResultTypes()[0]))
    return reduceToSparse(splitter, op, input, sizes, reduced);
  Value result = applyReduction(splitter, op, input, sizes, [&](Value values, StringRef kind) {
    return reduce(splitter, {input.pattern, values}, sizes, reduced, kind);
  });
  return splitter.reshape(result, sizes.result(op));
}

Parts split(Splitter &splitter, OpWith<Reducing> auto op) { return splitReduction(splitter, op); }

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
