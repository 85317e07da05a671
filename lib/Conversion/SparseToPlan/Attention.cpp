#include "Splitter.h"
#include "sparse-mlir/Dialect/AttentionOps.h"
#include "sparse-mlir/Dialect/Plan/Transforms/SizeAnalysis.h"

namespace sparse_mlir::compiler {
namespace {

/// `bias` at the entries of `pattern`, as `[copies..., nnz]`.
Value biasAtEntries(Splitter &splitter, const Parts &bias, Value pattern, ArrayRef<Size> copies) {
  int ownCopies = std::max(bias.rank() - rankOf(pattern), 0);
  SizeList own(ArrayRef(splitter.sizesOf(bias)).take_front(ownCopies));
  Value repeated = pattern;
  if (ownCopies > 0)
    repeated = splitter.make<PlanRepeatOp>(splitter.patternType(bias.rank()),
                                           {pattern, splitter.shape(own)});
  Value values = splitter.readAt(bias, repeated, 0);
  Size entries = splitter.entriesOf(pattern);
  if (ownCopies > 0)
    values = splitter.reshape(values, own + entries);
  return splitter.broadcast(values, SizeList(copies) + entries);
}

Parts splitAttention(Splitter &splitter, AttentionOp op) {
  AttendOperands in{splitter.parts(op.getMask()).pattern, splitter.dense(op.getQ()),
                    splitter.dense(op.getK()), splitter.dense(op.getV())};
  SizeList batch;
  auto joinBatch = [&](ArrayRef<Size> sizes, size_t trailing) {
    if (sizes.size() > trailing)
      batch = splitter.join(batch, sizes.drop_back(trailing));
  };
  for (Value matrices : in.all())
    joinBatch(splitter.sizesOf(matrices), 2);
  if (op.getKeyBias())
    joinBatch(splitter.sizesOf(splitter.parts(op.getBiases().front())), 1);
  if (op.getBias())
    joinBatch(splitter.sizesOf(splitter.parts(op.getBiases().back())), 2);

  for (Value *matrices : {&in.query, &in.key, &in.value})
    *matrices =
        splitter.broadcast(*matrices, batch + ArrayRef(splitter.sizesOf(*matrices)).take_back(2));
  if (op.getKeyBias())
    in.keyBias = splitter.broadcast(splitter.dense(op.getBiases().front()),
                                    batch + splitter.sizesOf(in.pattern).back());
  if (op.getBias())
    in.bias = biasAtEntries(splitter, splitter.parts(op.getBiases().back()), in.pattern,
                            ArrayRef(batch).drop_back(rankOf(in.pattern) - 2));
  return splitter.build<AttendOp>(in.resultTypes(), in.all(), op->getAttrDictionary().getValue())
      ->getResult(0);
}

} // namespace

void addAttentionRules() {
  Splitter::addRule<AttentionOp>(splitAttention);
  SizeAnalysis::addRule<AttendOp>([](SizeAnalysis &sizes, AttendOp op, unsigned result) {
    AttendOperands in = AttendOperands::of(op);
    Extents extents = sizes.of(in.query);
    extents.back() = result == 0 ? sizes.of(in.value).back() : Extent{2};
    return extents;
  });
  SizeAnalysis::addRule<AttendGradOp>([](SizeAnalysis &sizes, AttendGradOp op, unsigned result) {
    return sizes.of(op.getTensors()[result]);
  });
}

} // namespace sparse_mlir::compiler
