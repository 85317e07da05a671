#include "AttentionScores.h"
#include "Invariance.h"
#include "sparse-mlir/Dialect/Plan/Transforms/SizeAnalysis.h"
#include "sparse-mlir/Dialect/Plan/Transforms/Transforms.h"

#include "mlir/IR/Matchers.h"
#include "llvm/ADT/TypeSwitch.h"

namespace sparse_mlir::compiler::plan {

namespace {

/// Whether `value` takes memory anyway, so that no later fusion loses by one more reader.
bool isStored(Value value) {
  if (llvm::any_of(value.getUsers(), llvm::IsaPred<GemmOp, GemmWithOp, func::ReturnOp>))
    return true;
  Operation *op = value.getDefiningOp();
  if (op && (op->hasTrait<ChecksOperand>() || isa<ReduceToOp>(op)))
    return isStored(op->getOperand(0));
  return !op ||
         !(op->hasTrait<Elementwise>() || isa<BroadcastOp, GatherOp, GroupSpreadOp, ReadAtOp>(op));
}

bool isZero(Value value) {
  auto constant = value.getDefiningOp<ConstantOp>();
  return constant && rankOf(value) == 0 && matchPattern(constant.getValue(), m_PosZeroFloat());
}

class EpilogueFuser {
public:
  explicit EpilogueFuser(func::FuncOp function) : invariance_(function) {
    sizes_.analyze(function);
  }

  /// If so, nothing uses `op` any more.
  bool fold(Operation *op) {
    return TypeSwitch<Operation *, bool>(op)
        .Case([&](AddOp add) { return foldBias(add) || foldRange(add) || foldAddend(add); })
        .Case([&](ReluOp relu) { return foldRelu(relu); })
        .Case([&](SelectOp select) { return foldGate(select); })
        .Default(false);
  }

private:
  /// The product that only `consumer` reads as `value`, if it ends in a sum.
  static Operation *openProduct(Value value, Operation *consumer) {
    Operation *product = value.getDefiningOp();
    DType dtype = describe(value).dtype;
    // A GPU leaves dense products of half types to cuBLAS, and would need a further pass anyway.
    bool isOpen = isa_and_nonnull<SpmmOp, GemmOp, GemmWithOp>(product) && value.hasOneUse() &&
                  product->getBlock() == consumer->getBlock() && !product->hasAttr("relu") &&
                  !product->hasAttr("gates") && isFloat(dtype) &&
                  (!isHalf(dtype) || isa<SpmmOp>(product));
    return isOpen ? product : nullptr;
  }

  static void absorb(Operation *product, Operation *consumer) {
    product->moveBefore(consumer);
    consumer->replaceAllUsesWith(product);
    consumer->dropAllReferences();
  }

  /// Whether `bias` is one row, of no higher rank than `product`.
  bool isRow(Value bias, Value product) {
    Extents extents = sizes_.of(bias);
    return !extents.empty() && rankOf(bias) <= rankOf(product) &&
           llvm::all_of(ArrayRef(extents).drop_back(), [](const Extent &x) { return x.is(1); });
  }

  bool foldBias(AddOp add) {
    for (unsigned side : {0U, 1U}) {
      Operation *product = openProduct(add->getOperand(side), add);
      Value bias = add->getOperand(1 - side);
      unsigned factors = isa_and_nonnull<GemmOp>(product) ? 2 : 3;
      if (!product || product->getNumOperands() > factors || !isRow(bias, product->getResult(0)))
        continue;
      // Either width may turn out to be 1. Otherwise these broadcasts do nothing.
      GraphBuilder builder(add);
      OpOperand &factor = product->getOpOperand(isa<SpmmOp>(product) ? 2 : 1);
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

  static bool foldRelu(ReluOp relu) {
    Operation *product = openProduct(relu->getOperand(0), relu);
    if (product) {
      product->setAttr("relu", UnitAttr::get(relu.getContext()));
      absorb(product, relu);
    }
    return product != nullptr;
  }

  /// Puts a `gemm_with` for `consumer`, if `value` is a product that can meet `other`.
  bool meet(Value value, Value other, Operation *consumer, bool gates) {
    auto product = dyn_cast_or_null<GemmOp>(openProduct(value, consumer));
    if (!product || product.getTransposeLhs() || rankOf(value) != 2 ||
        other.getType() != value.getType() || !isStored(other) ||
        invariance_.loopOf(product) != invariance_.loopOf(consumer))
      return false;
    if (llvm::any_of(llvm::zip(sizes_.of(value), sizes_.of(other)),
                     [](auto pair) { return std::get<0>(pair).is(1) != std::get<1>(pair).is(1); }))
      return false;
    GraphBuilder builder(product);
    SmallVector<Value> operands = product->getOperands();
    operands.insert(operands.begin() + 2, other);
    NamedAttrList attributes(product->getAttrDictionary());
    if (gates)
      attributes.append("gates", builder.getUnitAttr());
    absorb(builder.build<GemmWithOp>(value.getType(), operands, attributes), consumer);
    return true;
  }

  bool foldAddend(AddOp add) {
    Value first = add->getOperand(0), second = add->getOperand(1);
    // The later product has less far to move.
    Operation *a = openProduct(first, add), *b = openProduct(second, add);
    if (a && b && b->isBeforeInBlock(a))
      std::swap(first, second);
    return meet(second, first, add, false) || meet(first, second, add, false);
  }

  /// Whether the matrix `product` surely has `count` rows. A transposed product has as many as any
  /// factor that the pattern itself is multiplied by.
  bool hasRows(Operation *product, const Extent &count) {
    if (sizes_.of(product->getResult(0))[0] == count)
      return true;
    auto transpose = product->getOperand(0).getDefiningOp<TransposePatternOp>();
    if (!transpose || toIntegers(transpose.getPermutationAttr()) != swappingLast(2))
      return false;
    return llvm::any_of(transpose.getPattern().getUsers(), [&](Operation *user) {
      auto forward = dyn_cast<SpmmOp>(user);
      return forward && forward->getBlock() == product->getBlock() &&
             rankOf(forward.getDense()) == 2 && sizes_.of(forward.getDense())[0] == count;
    });
  }

  /// The gradient of a slice of rows joins a product in place, and not as a matrix of mostly zeros.
  bool foldRange(AddOp add) {
    for (unsigned side : {0U, 1U}) {
      auto filled = add->getOperand(side).getDefiningOp<FillRangeOp>();
      Value base = add->getOperand(1 - side);
      Operation *product = openProduct(base, add);
      if (!filled || !product || !filled->hasOneUse() || filled.getAxis() != 0 ||
          rankOf(filled) != 2 || rankOf(base) != 2 || !hasRows(product, sizes_.of(filled)[0]))
        continue;
      // Either width may turn out to be 1. Otherwise these broadcasts do nothing.
      GraphBuilder builder(add);
      Size width = builder.join(builder.sizesOf(base)[1], builder.sizesOf(filled.getInput())[1])[0];
      auto widened = [&](Value x) { return builder.broadcast(x, {builder.sizesOf(x)[0], width}); };
      absorb(builder.build<AddRangeOp>(
                 base.getType(), {widened(base), widened(filled.getInput()), filled.getRange()},
                 filled->getAttrDictionary().getValue()),
             add);
      return true;
    }
    return false;
  }

  /// The gradient of a `relu`.
  bool foldGate(SelectOp select) {
    auto test = select->getOperand(0).getDefiningOp<CompareOp>();
    return test && test.getPredicate() == "le" && isZero(test->getOperand(1)) &&
           isZero(select->getOperand(1)) &&
           meet(select->getOperand(2), test->getOperand(0), select, true);
  }

  SizeAnalysis sizes_;
  Invariance invariance_;
};

} // namespace

void fuseEpilogues(func::FuncOp function) {
  EpilogueFuser fuser(function);
  SmallVector<Operation *> folded;
  forEachOp(function, [&](Operation *op) {
    if (fuser.fold(op))
      folded.push_back(op);
  });
  for (Operation *op : folded)
    op->erase();
  if (!folded.empty())
    simplify(function);
}

} // namespace sparse_mlir::compiler::plan
