#include "Inference.h"

namespace sparse_mlir::compiler::sparse {
namespace {

ValueType infer(RandomUniformOp op) {
  requireDomain(neededResult(op).dtype, Domain::Ordered);
  if (!(op.getLow() < op.getHigh()))
    fail("needs low to be below high");
  requireSizes(op, op.getSizes());
  return neededResult(op);
}

ValueType infer(RandomNormalOp op) {
  requireDomain(neededResult(op).dtype, Domain::Floats);
  requireSizes(op, op.getSizes());
  return neededResult(op);
}

ValueType infer(FoldSeedOp op) {
  SmallVector<OpFoldResult> written = writtenOperands(op);
  bool isWhole = written.size() == 2 && isa<Value>(written[0]);
  if (isWhole && op.getValue())
    isWhole = rankOf(op.getValue()) == 0 && isInteger(describe(op.getValue()).dtype);
  else if (isWhole)
    isWhole = isa<IntegerAttr>(cast<Attribute>(written[1]));
  if (!isWhole)
    fail("takes a seed, then an integer, an index or a rank-0 integer tensor");
  return tensorOf(DType::I64, {});
}

ValueType infer(DropoutOp op) {
  ValueType input = describe(op.getInput());
  requireDomain(input.dtype, Domain::Inexact);
  if (!(op.getRate() >= 0 && op.getRate() <= 1))
    fail("needs a rate from 0 to 1");
  if (Value enabled = op.getEnabled())
    if (rankOf(enabled) != 0 || describe(enabled).dtype != DType::I1)
      fail("needs tensor<i1> to turn it on or off, but has ", describe(enabled));
  return input;
}

ResultTypes infer(SampleNeighborsOp op) {
  ValueType block = describe(op.getA());
  if (block.sparseRank() != 2 || !mayEqual({block.shape[0]}, {block.shape[1]}))
    fail("needs a square matrix, but has ", block);
  requireRank(op.getNodes(), 1, "nodes");
  if (op.getK() < 0)
    fail("needs k to be 0 or more, but it is ", op.getK(),
         "; for all neighbours, give a k that no row exceeds");
  block.shape[0] = describe(op.getNodes()).shape[0];
  block.shape[1] = kAnySize;
  return {block, tensorOf(DType::I64, {kAnySize})};
}

} // namespace

SPARSE_ADD_FAMILY(SparseDialect, RandomOps)

} // namespace sparse_mlir::compiler::sparse

#define GET_OP_CLASSES
#include "sparse-mlir/Dialect/Sparse/IR/Random.cpp.inc"
