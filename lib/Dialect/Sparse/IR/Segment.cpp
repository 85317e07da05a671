#include "Inference.h"

namespace sparse_mlir::compiler::sparse {
namespace {

ValueType checkedValues(Value values, Value index, Domain domain) {
  ValueType type = describe(values);
  requireDomain(type.dtype, domain);
  requireRank(index, 1, "an index");
  if (type.shape.rank() == 0)
    fail("needs values with a row for each index, but has ", type);
  requireShape(type.shape, describe(index).shape + type.shape.from(1), "its values");
  return type;
}

ValueType infer(SegmentReduceOp op) {
  Domain domain = op.getReduce() == "mean" ? Domain::Numbers : Domain::Ordered;
  ValueType values =
      checkedValues(op.getValues(), op.getIndex(), op.getReduce() == "sum" ? Domain::All : domain);
  return tensorOf(values.dtype, Shape{kAnySize} + values.shape.from(1));
}

ValueType infer(SegmentSoftmaxOp op) {
  return checkedValues(op.getValues(), op.getIndex(), Domain::Floats);
}

ValueType infer(GroupedMatmulOp op) {
  requireSameElements({op.getInput(), op.getWeights()});
  requireRank(op.getInput(), 2, "rows");
  requireRank(op.getWeights(), 3, "weights");
  requireRank(op.getGroup(), 1, "groups");
  ValueType input = describe(op.getInput());
  Shape weights = describe(op.getWeights()).shape;
  int64_t rows = describe(op.getGroup()).shape[0];
  requireShape(input.shape, {rows, weights[1]}, "its rows");
  return tensorOf(input.dtype, {std::max(rows, input.shape[0]), weights[2]});
}

} // namespace

SPARSE_ADD_FAMILY(SparseDialect, SegmentOps)

} // namespace sparse_mlir::compiler::sparse

#define GET_OP_CLASSES
#include "sparse-mlir/Dialect/Sparse/IR/Segment.cpp.inc"
