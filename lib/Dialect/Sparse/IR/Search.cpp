#include "Inference.h"

namespace sparse_mlir::compiler::sparse {
namespace {

ValueType graphOf(Value points, Value batch) {
  requireRank(points, 2, "points");
  requireDomain(describe(points).dtype, Domain::Floats);
  int64_t count = describe(points).shape[0];
  if (batch)
    requireShape(describe(batch).shape, {count}, "its batch");
  return {Layout::Csr, DType::I1, {count, count}, 0, true};
}

ValueType infer(RadiusGraphOp op) {
  ValueType graph = graphOf(op.getPoints(), op.getBatch());
  requireRank(op.getRadius(), 0, "a radius");
  requireSameElements({op.getPoints(), op.getRadius()});
  return graph;
}

ValueType infer(KnnGraphOp op) {
  if (op.getK() < 0)
    fail("needs k to be 0 or more, but it is ", op.getK());
  return graphOf(op.getPoints(), op.getBatch());
}

} // namespace

SPARSE_ADD_FAMILY(SparseDialect, SearchOps)

} // namespace sparse_mlir::compiler::sparse

#define GET_OP_CLASSES
#include "sparse-mlir/Dialect/Sparse/IR/Search.cpp.inc"
