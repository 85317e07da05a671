// A product of sparse matrices can be far larger than its factors. If only a mask ever sees it,
// even through elementwise ops and transposes, it is computed within that mask.
#include "Spgemm.h"

#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "llvm/Support/SaveAndRestore.h"

namespace sparse_mlir::compiler {
namespace {

/// Each mask repeats the ops between itself and the product, so their number is bounded.
constexpr int kLongestWay = 256;

bool isSparseProduct(Operation *op) {
  return isa_and_nonnull<sparse::MatmulOp>(op) && llvm::all_of(op->getOperandTypes(), isSparse) &&
         rankOf(op->getResult(0)) > 0;
}

/// The operand whose pattern is all that the op of `use` sees of it; null if there is none.
Value maskOver(OpOperand &use) {
  Operation *op = use.getOwner();
  if (op->getNumOperands() != 2 || op->hasAttr("axis"))
    return {};
  unsigned side = use.getOperandNumber();
  Value other = op->getOperand(1 - side);
  bool masks = isa<sparse::MaskAsOp>(op) ? side == 0
               : isa<sparse::MultiplyOp>(op)
                   ? isSparse(other.getType())
                   : isa<sparse::DivideOp>(op) && side == 1 && isSparse(other.getType());
  return masks && other != use.get() && rankOf(other) == rankOf(use.get()) ? other : Value();
}

/// Whether each position of the result of `op` depends on one position of `operand` alone.
bool isPointwise(Operation *op, Value operand) {
  // A division of integers fails on the zeros that would stand in for what is left out.
  return ((op->hasTrait<Elementwise>() && isa<SparseDialect>(op->getDialect()) &&
           !isIntegerDivision(op)) ||
          isa<sparse::TransposeOp, sparse::ConvertOp, sparse::ToDenseOp, sparse::StopGradientOp,
              tensor::CastOp>(op)) &&
         rankOf(operand) == rankOf(op->getResult(0));
}

bool readsOnlySizes(Operation *op) {
  return isa<sparse::DimOp, sparse::ShapeOp, ShapeOp, tensor::DimOp>(op);
}

} // namespace

MaskedProducts::MaskedProducts(Operation *function) {
  SmallVector<Operation *> ops;
  forEachOp(function, [&](Operation *op) { ops.push_back(op); });
  if (llvm::none_of(ops, isSparseProduct))
    return;
  DenseSet<Operation *> onlyMasked;
  for (Operation *op : llvm::reverse(ops))
    if (op->getNumResults() == 1 && isShaped(op->getResultTypes()[0]) &&
        llvm::all_of(op->getUses(), [&](OpOperand &use) {
          Operation *user = use.getOwner();
          return readsOnlySizes(user) || maskOver(use) ||
                 (onlyMasked.contains(user) && isPointwise(user, use.get()));
        }))
      onlyMasked.insert(op);
  for (Operation *op : ops) {
    if (!onlyMasked.contains(op))
      continue;
    int length = isSparseProduct(op) ? 1 : 0;
    for (Value operand : op->getOperands())
      if (int before = ways_.lookup(operand); before > 0 && isPointwise(op, operand))
        length = std::max(length, before + 1);
    if (length > 0 && length <= kLongestWay)
      ways_[op->getResult(0)] = length;
  }
}

Splitter::Results MaskedProducts::split(Splitter &splitter, Operation *op) {
  SmallVector<std::pair<Value, Parts>> narrowed;
  for (OpOperand &use : op->getOpOperands()) {
    Value mask = ways_.contains(use.get()) ? maskOver(use) : Value();
    // Of two products that mask each other, one has to be whole.
    if (!mask || !narrowed.empty())
      continue;
    Value pattern = splitter.parts(mask).pattern;
    if (Operation *product = use.get().getDefiningOp();
        isa<sparse::MaskAsOp>(op) && isSparseProduct(product) && isSparse(use.get().getType()))
      return {Parts(pattern, productAt(splitter, product, pattern))};
    built_.clear();
    narrowed.emplace_back(use.get(), within(splitter, use.get(), {pattern}));
  }
  return splitter.rewriteOpWith(op, narrowed);
}

Value MaskedProducts::productAt(Splitter &splitter, Operation *product, Value mask) {
  Parts lhs = splitter.parts(product->getOperand(0));
  Parts rhs = splitter.parts(product->getOperand(1));
  // Factors that do not fit are still the product's fault.
  llvm::SaveAndRestore location(splitter.location, splitter.dense(product->getResult(0)).getLoc());
  return sparseProductAt(splitter, lhs, rhs, mask);
}

Parts MaskedProducts::within(Splitter &splitter, Value original, const Mask &mask) {
  auto key = std::pair(original.getAsOpaquePointer(), mask.permutation);
  if (auto known = built_.find(key); known != built_.end())
    return known->second;
  Operation *op = original.getDefiningOp();
  llvm::SaveAndRestore location(splitter.location, splitter.dense(original).getLoc());
  if (isSparseProduct(op)) {
    Parts lhs = splitter.parts(op->getOperand(0));
    Parts rhs = splitter.parts(op->getOperand(1));
    if (rankOf(original) - lhs.denseDims() != rankOf(mask.pattern))
      return splitter.parts(original);
    Value pattern = mask.pattern;
    ArrayRef<int64_t> order = ArrayRef(mask.permutation).take_front(rankOf(pattern));
    if (llvm::any_of(order, [&](int64_t axis) { return axis >= rankOf(pattern); }))
      return splitter.parts(original);
    if (!llvm::is_sorted(order))
      pattern = splitter.transposePattern(pattern, order).pattern;
    return built_[key] = splitter.conformed(original, sparseProduct(splitter, lhs, rhs, pattern));
  }
  Mask ofOperands = mask;
  if (auto transpose = dyn_cast<sparse::TransposeOp>(op)) {
    ofOperands.permutation = inverseOf(permutationOf(transpose));
    if (!mask.permutation.empty())
      for (int64_t &axis : ofOperands.permutation)
        axis = mask.permutation[axis];
  }
  SmallVector<std::pair<Value, Parts>> narrowed;
  for (Value operand : op->getOperands())
    if (ways_.contains(operand) && isPointwise(op, operand))
      narrowed.emplace_back(operand, within(splitter, operand, ofOperands));
  return built_[key] = splitter.conformed(original, splitter.rewriteOpWith(op, narrowed)[0]);
}

} // namespace sparse_mlir::compiler
