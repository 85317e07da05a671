#include "Dialect/Sparse/Transforms/Segments.h"
#include "Splitter.h"

namespace sparse_mlir::compiler {
namespace {

Value groupStrictly(Splitter &splitter, Value index, Value count) {
  return splitter.make<GroupOp>(GroupingType::get(splitter.getContext()), {index, count},
                                splitter.flag("strict"));
}

template <OneOf<sparse::SegmentReduceOp, sparse::SegmentSoftmaxOp> Op>
Parts split(Splitter &splitter, Op op) {
  Value index = splitter.dense(op.getIndex());
  Value rows = sparse::checkRows(splitter, splitter.dense(op.getValues()), index);
  sparse::Segments segments(splitter,
                            groupStrictly(splitter, index, splitter.dense(op.getCount())));
  if constexpr (std::same_as<Op, sparse::SegmentReduceOp>)
    return segments.reduce(rows, op.getReduce());
  else
    return segments.softmax(rows);
}

Parts split(Splitter &splitter, sparse::GroupedMatmulOp op) {
  Value weights = splitter.dense(op.getWeights());
  Value group = splitter.dense(op.getGroup());
  SizeList sizes = splitter.sizesOf(weights);
  Value rows =
      splitter.checkShape(splitter.dense(op.getInput()), {splitter.sizesOf(group)[0], sizes[1]},
                          "the rows (as many as group numbers, as long as a matrix is high)");
  Value plan = groupStrictly(splitter, group, splitter.count(sizes[0]));
  return splitter.make<GroupedGemmOp>(rows.getType(), {plan, rows, weights});
}

} // namespace

SPARSE_SPLIT_RULES(sparse::SegmentOps)

} // namespace sparse_mlir::compiler
