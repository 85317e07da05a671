#include "Picking.h"

namespace sparse_mlir::compiler {
namespace {

template <class Op, class Source>
Parts draw(Splitter &splitter, Source op) {
  Value shape = splitter.shape(splitter.requestedSizes(op, op.getSizes()));
  return splitter.lower<Op>(op, eraseSizes(op.getType()), {splitter.dense(op.getSeed()), shape})
      ->getResult(0);
}

Parts split(Splitter &splitter, sparse::RandomUniformOp op) {
  return draw<RandomUniformOp>(splitter, op);
}

Parts split(Splitter &splitter, sparse::RandomNormalOp op) {
  return draw<RandomNormalOp>(splitter, op);
}

Parts split(Splitter &splitter, sparse::DropoutOp op) {
  auto operands =
      llvm::map_to_vector(op->getOperands(), [&](Value x) { return splitter.dense(x); });
  return {splitter.parts(op.getInput()).pattern,
          splitter.lower<DropoutOp>(op, operands[0].getType(), operands)->getResult(0)};
}

Parts split(Splitter &splitter, sparse::FoldSeedOp op) {
  Type i64 = splitter.getI64Type();
  Value value = op.getValue() ? splitter.dense(op.getValue())
                              : splitter.constant(cast<Attribute>(writtenOperands(op)[1]), i64);
  value = splitter.convert(isObject(value.getType()) ? value : splitter.box(value), i64);
  return splitter.make<FoldSeedOp>(value.getType(), {splitter.dense(op.getSeed()), value});
}

Splitter::Results split(Splitter &splitter, sparse::SampleNeighborsOp op) {
  Parts graph = splitter.parts(op.getA());
  Operation *sample = splitter.lower<SampleNeighborsOp>(
      op,
      {PlanType::get(splitter.getContext(), "picks"), splitter.patternType(2),
       splitter.tensorType(1, splitter.getI64Type())},
      {graph.pattern, splitter.dense(op.getNodes()), splitter.dense(op.getSeed())});
  Planned block{sample->getResult(0), sample->getResult(1)};
  return {graph.values ? pick(splitter, block, graph.values) : Parts(block.pattern, {}),
          sample->getResult(2)};
}

} // namespace

SPARSE_SPLIT_RULES(sparse::RandomOps)

} // namespace sparse_mlir::compiler
