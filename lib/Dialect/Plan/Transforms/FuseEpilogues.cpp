#include "sparse-mlir/Dialect/Plan/Transforms/SizeAnalysis.h"
#include "sparse-mlir/Dialect/Plan/Transforms/Transforms.h"

namespace sparse_mlir::compiler::plan {

namespace {

/// The product that only `consumer` reads as `value`, if it has no relu yet.
Operation *openProduct(Value value, Operation *consumer) {
  Operation *product = value.getDefiningOp();
  // A half type would be rounded once less than without the fold.
  bool isOpen = isa_and_nonnull<SpmmOp, GemmOp>(product) && value.hasOneUse() &&
                product->getBlock() == consumer->getBlock() && !product->hasAttr("relu") &&
                (describe(value).dtype == DType::F32 || describe(value).dtype == DType::F64);
  return isOpen ? product : nullptr;
}

void absorb(Operation *product, Operation *consumer) {
  product->moveBefore(consumer);
  consumer->replaceAllUsesWith(product);
  consumer->dropAllReferences();
}

/// Whether `bias` is one row, of no higher rank than `product`.
bool isRow(Value bias, Value product, SizeAnalysis &sizes) {
  Extents extents = sizes.of(bias);
  return !extents.empty() && rankOf(bias) <= rankOf(product) &&
         llvm::all_of(ArrayRef(extents).drop_back(), [](const Extent &size) { return size.is(1); });
}

bool foldBias(AddOp add, SizeAnalysis &sizes) {
  for (unsigned side : {0U, 1U}) {
    Operation *product = openProduct(add->getOperand(side), add);
    Value bias = add->getOperand(1 - side);
    unsigned factors = isa_and_nonnull<SpmmOp>(product) ? 3 : 2;
    if (!product || product->getNumOperands() > factors ||
        !isRow(bias, product->getResult(0), sizes))
      continue;
    // Either width may turn out to be 1. Otherwise these broadcasts do nothing.
    GraphBuilder builder(add);
    OpOperand &factor = product->getOpOperand(factors - 1);
    SizeList factorSizes = builder.sizesOf(factor.get());
    Size &columns = factorSizes[factorSizes.size() - (product->hasAttr("transpose_rhs") ? 2 : 1)];
    Size length = builder.sizesOf(bias).back();
    columns = builder.join(columns, length)[0];
    factor.set(builder.broadcast(factor.get(), factorSizes));
    product->insertOperands(factors, builder.broadcast(builder.reshape(bias, length), columns));
    absorb(product, add);
    return true;
  }
  return false;
}

bool foldRelu(ReluOp relu) {
  Operation *product = openProduct(relu->getOperand(0), relu);
  if (product) {
    product->setAttr("relu", UnitAttr::get(relu.getContext()));
    absorb(product, relu);
  }
  return product != nullptr;
}

} // namespace

void fuseEpilogues(func::FuncOp function) {
  SizeAnalysis sizes;
  sizes.analyze(function);
  SmallVector<Operation *> folded;
  forEachOp(function, [&](Operation *op) {
    if ((isa<AddOp>(op) && foldBias(cast<AddOp>(op), sizes)) ||
        (isa<ReluOp>(op) && foldRelu(cast<ReluOp>(op))))
      folded.push_back(op);
  });
  for (Operation *op : folded)
    op->erase();
  if (!folded.empty())
    simplify(function);
}
} // namespace sparse_mlir::compiler::plan
