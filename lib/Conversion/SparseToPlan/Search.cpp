#include "Splitter.h"

namespace sparse_mlir::compiler {
namespace {

template <class Plan, class Op>
Parts search(Splitter &splitter, Op op) {
  auto operands = llvm::map_to_vector(op->getOperands(),
                                      [&](Value operand) { return splitter.dense(operand); });
  if (op.getBatch())
    operands.back() =
        splitter.checkShape(operands.back(), splitter.sizesOf(operands[0])[0], "the batch");
  return {splitter.lower<Plan>(op, splitter.patternType(2), operands)->getResult(0), {}};
}

Parts split(Splitter &splitter, sparse::RadiusGraphOp op) {
  return search<RadiusGraphOp>(splitter, op);
}

Parts split(Splitter &splitter, sparse::KnnGraphOp op) { return search<KnnGraphOp>(splitter, op); }

} // namespace

SPARSE_SPLIT_RULES(sparse::SearchOps)

} // namespace sparse_mlir::compiler
