#include "AttentionScores.h"
#include "sparse-mlir/Dialect/Plan/Transforms/Transforms.h"

namespace sparse_mlir::compiler::plan {

namespace {

/// Whether `product` is a plain sum in which each weight serves one member of the batch.
bool isWeightedSum(SpmmOp product) {
  return product.getReduce() == "sum" && !product.getBias() && !product.getRelu() &&
         isFloat(describe(product.getResult()).dtype) &&
         rankOf(product.getDense()) < rankOf(product.getPattern()) + rankOf(product.getValues());
}

/// Replaces the uses of `product`, if its weights are a softmax of scores that `attend` knows.
bool fuseInto(SpmmOp product, SizeAnalysis &sizes) {
  Block *block = product->getBlock();
  Operation *producer = soleProducer(product.getValues(), block);
  auto dropout = dyn_cast_or_null<DropoutOp>(producer);
  auto softmax =
      dyn_cast_or_null<RowSoftmaxOp>(dropout ? soleProducer(dropout.getInput(), block) : producer);
  Value pattern = product.getPattern();
  if (!softmax || softmax.getLog() || unchecked(softmax.getPattern()) != unchecked(pattern) ||
      !isWeightedSum(product))
    return false;

  GraphBuilder builder(product);
  AttendOperands operands{pattern};
  int headDims = rankOf(product.getValues()) - 1;
  SmallVector<NamedAttribute> attributes = {builder.integer("head_dims", headDims)};
  if (!matchScores(builder, sizes, softmax, operands, attributes))
    return false;
  SizeList batch(ArrayRef(builder.sizesOf(pattern)).drop_back(2));
  operands.value = builder.broadcast(
      product.getDense(),
      batch + ArrayRef(builder.sizesOf(product.getDense())).take_back(headDims + 2));
  if (dropout) {
    operands.seed = dropout.getSeed();
    operands.isDropping =
        dropout.getEnabled() ? dropout.getEnabled() : builder.constant(1.0, builder.getI1Type());
    attributes.append({builder.flag("dropout"),
                       {"rate", builder.getF64FloatAttr(dropout.getRate())},
                       builder.integer("stream", dropout.getStream())});
  }
  // Copies of one pattern share its plans, and number their entries as its repetition does.
  if (auto repeated = unchecked(pattern).getDefiningOp<RepeatOp>(); repeated && !operands.bias)
    operands.pattern = repeated.getPattern();
  product.replaceAllUsesWith(
      builder.build<AttendOp>(operands.resultTypes(), operands.all(), attributes)->getResult(0));
  return true;
}

} // namespace

void fuseAttention(func::FuncOp function) {
  SmallVector<SpmmOp> products;
  forEachOp(function, [&](Operation *op) {
    if (auto product = dyn_cast<SpmmOp>(op))
      products.push_back(product);
  });
  if (products.empty())
    return;
  SizeAnalysis sizes;
  sizes.analyze(function);
  bool changed = false;
  for (SpmmOp product : products)
    changed |= fuseInto(product, sizes);
  if (changed)
    simplify(function);
}

} // namespace sparse_mlir::compiler::plan
