#include "Splitter.h"
#include "sparse-mlir/Dialect/SelectionOps.h"
#include "sparse-mlir/Transforms/SizeAnalysis.h"

namespace sparse_mlir::compiler {
namespace {

Parts splitSlice(Splitter &splitter, SliceOp op) {
  Parts input = splitter.parts(op.getInput());
  int axis = resolveAxis(op.getAxis(), input.rank());
  SmallVector<Value> bounds = {splitter.count(splitter.sizesOf(input)[axis])};
  SmallVector<OpFoldResult> written = writtenOperands(op);
  for (OpFoldResult bound : llvm::drop_begin(written))
    bounds.push_back(isa<Value>(bound)
                         ? splitter.dense(cast<Value>(bound))
                         : splitter.constant(cast<Attribute>(bound), splitter.getI64Type()));
  NamedAttribute step = splitter.integer("step", op.getStep());
  Value range = splitter.make<SliceRangeOp>(splitter.tensorType(1, bounds[0]), bounds, step);
  return splitter.make<ReadRangeOp>(input.values.getType(), {input.values, range},
                                    {splitter.integer("axis", axis), step});
}

Value join(Splitter &splitter, SmallVector<Value> parts, int axis) {
  auto sizes = llvm::map_to_vector(
      parts, [&](Value part) { return splitter.count(splitter.sizesOf(part)[axis]); });
  parts.insert(parts.begin(), splitter.make<AddSizesOp>(sizes[0].getType(), sizes));
  return splitter.make<JoinOp>(parts.back().getType(), parts, splitter.integer("axis", axis));
}

Parts splitConcat(Splitter &splitter, ConcatOp op) {
  return join(splitter,
              llvm::map_to_vector(op.getInputs(), [&](Value x) { return splitter.dense(x); }),
              resolveAxis(op.getAxis(), rankOf(op.getResult())));
}

Extents withExtent(Extents extents, int64_t axis, const Extent &extent) {
  extents[axis] = extent;
  return extents;
}

} // namespace

void addSelectionRules() {
  Splitter::addRule<SliceOp>(splitSlice);
  Splitter::addRule<ConcatOp>(splitConcat);
  SizeAnalysis::addRule<ReadRangeOp>([](SizeAnalysis &sizes, ReadRangeOp op, unsigned) {
    return withExtent(sizes.of(op.getInput()), op.getAxis(), sizes.contents(op.getRange(), 2)[1]);
  });
  SizeAnalysis::addRule<FillRangeOp, JoinOp>([](SizeAnalysis &sizes, auto op, unsigned) {
    Value part = op->getOperand(isa<JoinOp>(op) ? 1 : 0);
    return withExtent(sizes.of(part), op.getAxis(), sizes.contents(op.getSize(), 1)[0]);
  });
}

} // namespace sparse_mlir::compiler
