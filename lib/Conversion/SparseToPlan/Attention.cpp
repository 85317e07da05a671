#include "Splitter.h"

namespace sparse_mlir::compiler {
namespace {

/// `bias` at the entries of `pattern`, as `[copies..., nnz]`.
Value biasAtEntries(Splitter &splitter, const Parts &bias, Value pattern, ArrayRef<Size> copies) {
  int ownCopies = std::max(bias.rank() - rankOf(pattern), 0);
  SizeList own(ArrayRef(splitter.sizesOf(bias)).take_front(ownCopies));
  Value repeated = pattern;
  if (ownCopies > 0)
    repeated =
        splitter.make<RepeatOp>(splitter.patternType(bias.rank()), {pattern, splitter.shape(own)});
  Value values = splitter.readAt(bias, repeated, 0);
  Size entries = splitter.entriesOf(pattern);
  if (ownCopies > 0)
    values = splitter.reshape(values, own + entries);
  return splitter.broadcast(values, SizeList(copies) + entries);
}

Parts split(Splitter &splitter, sparse::AttentionOp op) {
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
  return splitter.lower<AttendOp>(op, in.resultTypes(), in.all())->getResult(0);
}

} // namespace

SPARSE_SPLIT_RULES(sparse::AttentionOps)

} // namespace sparse_mlir::compiler
