#include "sparse-mlir/Transforms/Passes.h"
#include "sparse-mlir/Transforms/SizeAnalysis.h"

namespace sparse_mlir::compiler {

#define GEN_PASS_DEF_SPARSEFUSEEPILOGUES
#include "sparse-mlir/Dialect/Passes.h.inc"

namespace {

/// The product that only `consumer` reads as `value`, if it has no relu yet.
Operation *openProduct(Value value, Operation *consumer) {
  Operation *product = value.getDefiningOp();
  // A half type would be rounded once less than without the fold.
  bool isOpen = isa_and_nonnull<SpmmOp, GemmOp>(product) && value.hasOneUse() &&
                product->getBlock() == consumer->getBlock() && !product->hasAttr("relu") &&
                product->hasAttr(kSpeculative) == consumer->hasAttr(kSpeculative) &&
                (describe(value).dtype == DType::F32 || describe(value).dtype == DType::F64);
  return isOpen ? product : nullptr;
}

void absorb(Operation *product, Operation *consumer) {
  product->moveBefore(consumer);
  consumer->replaceAllUsesWith(product);
  consumer->dropAllReferences();
}

bool foldBias(AddOp add, SizeAnalysis &sizes) {
  for (unsigned side : {0U, 1U}) {
    Operation *product = openProduct(add->getOperand(side), add);
    Value bias = add->getOperand(1 - side);
    if (!product || product->getNumOperands() > (isa<SpmmOp>(product) ? 3 : 2) ||
        rankOf(bias) != 1 || !(sizes.of(bias)[0] == sizes.of(product->getResult(0)).back()))
      continue;
    product->insertOperands(product->getNumOperands(), bias);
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

struct FuseEpiloguesPass : impl::SparseFuseEpiloguesBase<FuseEpiloguesPass> {
  void runOnOperation() override {
    if (failed(splitPatterns(getOperation())))
      return signalPassFailure();
    SizeAnalysis sizes;
    sizes.analyze(getOperation());
    SmallVector<Operation *> folded;
    forEachOp(getOperation(), [&](Operation *op) {
      if ((isa<AddOp>(op) && foldBias(cast<AddOp>(op), sizes)) ||
          (isa<ReluOp>(op) && foldRelu(cast<ReluOp>(op))))
        folded.push_back(op);
    });
    for (Operation *op : folded)
      op->erase();
  }
};

} // namespace
} // namespace sparse_mlir::compiler
