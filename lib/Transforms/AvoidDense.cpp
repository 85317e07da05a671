#include "sparse-mlir/Dialect/SpgemmOps.h"
#include "sparse-mlir/Transforms/Passes.h"
#include "sparse-mlir/Transforms/SizeAnalysis.h"

namespace sparse_mlir::compiler {

#define GEN_PASS_DEF_SPARSEAVOIDDENSE
#include "sparse-mlir/Dialect/Passes.h.inc"

namespace {

/// Moves each `read_at` up through a dense value that is only ever read at patterns.
class MaskPusher {
public:
  /// Whether anything changed.
  bool run(func::FuncOp function) {
    sizes_.analyze(function);
    SmallVector<Operation *> ops;
    forEachOp(function, [&](Operation *op) { ops.push_back(op); });
    for (Operation *op : llvm::reverse(ops))
      if (isOnlyMasked(op))
        onlyMasked_.insert(op);
    bool changed = false;
    for (Operation *op : ops)
      if (auto read = dyn_cast<ReadAtOp>(op);
          read && isAvoidable(read.getDense(), read.getPattern())) {
        GraphBuilder builder(op);
        read_.clear();
        read.replaceAllUsesWith(readAt(builder, read.getPattern(), read.getDense()));
        changed = true;
      }
    return changed;
  }

private:
  bool isOnlyMasked(Operation *op) {
    auto product = dyn_cast<GemmOp>(op);
    return (op->hasTrait<Elementwise>() || isa<BroadcastOp, TransposeOp, DensifyOp>(op) ||
            (product && !product.getBias() && !product.getRelu())) &&
           llvm::all_of(op->getUsers(), [&](Operation *user) { return masks(user); });
  }

  bool masks(Operation *user) const {
    return isa<ReadAtOp>(user) || (onlyMasked_.contains(user) && !isa<GemmOp, DensifyOp>(user));
  }

  /// A value that is smaller than the pattern's shape is cheaper to compute as it is.
  bool isAvoidable(Value dense, Value pattern) {
    Operation *op = dense.getDefiningOp();
    int rank = rankOf(pattern);
    if (!onlyMasked_.contains(op) || rank < 2 || rankOf(dense) < rank)
      return false;
    Extents extents = sizes_.of(dense);
    if (llvm::any_of(ArrayRef(extents).take_front(rank),
                     [](const Extent &size) { return size.is(1); }))
      return false;
    if (auto filled = dyn_cast<DensifyOp>(op))
      return sizes_.of(filled.getPattern()) == sizes_.of(pattern);
    return !isa<GemmOp, TransposeOp>(op) || rankOf(dense) == rank;
  }

  Value readAt(GraphBuilder &builder, Value pattern, Value dense) {
    if (Value known = read_.lookup({pattern, dense}))
      return known;
    Value values = isAvoidable(dense, pattern) ? push(builder, pattern, dense.getDefiningOp())
                                               : builder.readAt(pattern, dense);
    return read_[{pattern, dense}] = values;
  }

  /// `operand` of an op whose result has `rank`.
  Value readOperand(GraphBuilder &builder, Value pattern, Value operand, int rank) {
    if (rankOf(operand) <= rank - rankOf(pattern))
      return operand;
    return readAt(builder, pattern, builder.pad(operand, rank - rankOf(operand), 0));
  }

  Value push(GraphBuilder &builder, Value pattern, Operation *op) {
    GraphBuilder here = builder;
    here.location = op->getLoc();
    int rank = rankOf(op->getResult(0));
    if (auto product = dyn_cast<GemmOp>(op))
      return maskedProduct(here, pattern, product);
    if (auto filled = dyn_cast<DensifyOp>(op))
      return here.make<RealignOp>(filled.getValues().getType(),
                                  {here.align(filled.getPattern(), pattern), filled.getValues()});
    if (auto transpose = dyn_cast<TransposeOp>(op)) {
      auto [plan, transposed] =
          here.transposePattern(pattern, inverseOf(toIntegers(transpose.getPermutationAttr())));
      return here.groupSpread(plan, readAt(here, transposed, transpose.getInput()));
    }
    if (isa<BroadcastOp>(op)) {
      SizeList sizes = GraphBuilder::elementsOf(op->getOperand(1), rank);
      return here.broadcast(readOperand(here, pattern, op->getOperand(0), rank),
                            SizeList{here.entriesOf(pattern)} +
                                ArrayRef(sizes).drop_front(rankOf(pattern)));
    }
    auto operands = llvm::map_to_vector(op->getOperands(), [&](Value operand) {
      return readOperand(here, pattern, operand, rank);
    });
    return here.map(op->getName().getStringRef(), operands, elementOf(op->getResultTypes()[0]),
                    op->getAttrDictionary().getValue());
  }

  static Value maskedProduct(GraphBuilder &builder, Value pattern, GemmOp product) {
    SizeList sizes = builder.sizesOf(pattern);
    // The product might have had one row or column, and been broadcast by the mask.
    auto rows = [&](Value factor, bool isTransposed, Size count) {
      if (isTransposed)
        factor = builder.transpose(factor, swappingLast(rankOf(factor)));
      SizeList own = builder.sizesOf(factor);
      own[own.size() - 2] = count;
      return builder.broadcast(factor, own);
    };
    return builder.sddmm(pattern,
                         rows(product.getLhs(), product.getTransposeLhs(), sizes[sizes.size() - 2]),
                         rows(product.getRhs(), !product.getTransposeRhs(), sizes.back()), 0);
  }

  SizeAnalysis sizes_;
  DenseSet<Operation *> onlyMasked_;
  DenseMap<std::pair<Value, Value>, Value> read_;
};

Value shapeAsFactor(GraphBuilder &builder, Value matrix, bool isTransposed) {
  SizeList sizes = builder.sizesOf(matrix);
  if (isTransposed)
    std::swap(sizes[sizes.size() - 2], sizes.back());
  return builder.shape(sizes);
}

/// A product with a filled-in matrix, as a sparse one: an absent factor gives 0 in either.
Value sparseProduct(GemmOp op) {
  for (unsigned side : {0U, 1U}) {
    auto filled = op->getOperand(side).getDefiningOp<DensifyOp>();
    if (!filled || rankOf(filled.getPattern()) != 2 || rankOf(filled.getValues()) != 1 ||
        op.getBias() || op.getRelu())
      continue;
    GraphBuilder builder(op);
    // On the right, a b = (b^T a^T)^T.
    auto flips = [&](unsigned operand) {
      return (operand == 0 ? op.getTransposeLhs() : op.getTransposeRhs()) != (side == 1);
    };
    auto flipped = [&](Value matrix, bool flip) {
      return flip ? builder.transpose(matrix, swappingLast(rankOf(matrix))) : matrix;
    };
    Value dense = flipped(op->getOperand(1 - side), flips(1 - side));
    if (side == 1)
      dense = builder.make<CheckFactorsOp>(
          dense.getType(), {dense, shapeAsFactor(builder, op.getLhs(), op.getTransposeLhs()),
                            shapeAsFactor(builder, filled.getPattern(), op.getTransposeRhs())});
    return flipped(flips(side)
                       ? builder.spmmTransposed(filled.getPattern(), filled.getValues(), dense)
                       : builder.spmm(filled.getPattern(), filled.getValues(), dense),
                   side == 1);
  }
  return {};
}

struct AvoidDensePass : impl::SparseAvoidDenseBase<AvoidDensePass> {
  void runOnOperation() override {
    if (failed(splitPatterns(getOperation())))
      return signalPassFailure();
    avoidDense(getOperation());
  }
};

} // namespace

void avoidDense(func::FuncOp function) {
  if (MaskPusher().run(function))
    simplify(function);
  bool changed = false;
  forEachOp(function, [&](Operation *op) {
    if (auto product = dyn_cast<GemmOp>(op))
      if (Value sparse = sparseProduct(product)) {
        product.replaceAllUsesWith(sparse);
        changed = true;
      }
  });
  if (changed)
    simplify(function);
}

} // namespace sparse_mlir::compiler
