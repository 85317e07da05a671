#include "Splitter.h"

namespace sparse_mlir::compiler {
namespace {

Parts split(Splitter &splitter, sparse::LayerNormOp op) {
  Parts input = splitter.parts(op.getInput());
  // An absent row is one of zeros, which gives the bias.
  if (isDense(op.getType()))
    input = splitter.toDense(input);
  Size width = splitter.sizesOf(input.values).back();
  Value scale = splitter.checkShape(splitter.dense(op.getScale()), width, "the scale");
  Value bias = splitter.checkShape(splitter.dense(op.getBias()), width, "the bias");
  NamedAttribute epsilon("epsilon", splitter.getF64FloatAttr(op.getEpsilon()));
  return {input.pattern,
          splitter.make<LayerNormOp>(input.values.getType(), {input.values, scale, bias}, epsilon)};
}

} // namespace

SPARSE_SPLIT_RULES(sparse::NormalizationOps)

} // namespace sparse_mlir::compiler
