// Common subexpressions. Unlike MLIR's own pass, this one also drops a check that has been made,
// and tells loops and branches apart by their bodies' hashes rather than by comparing every pair.
#include "sparse-mlir/Dialect/Plan/IR/GraphBuilder.h"
#include "sparse-mlir/Dialect/Plan/Transforms/Transforms.h"

#include <unordered_map>

namespace sparse_mlir::compiler::plan {
namespace {

/// Whether a second `op` on the same operands adds nothing to the first.
bool isIdempotent(Operation *op) {
  return !op->walk([](Operation *inner) {
              bool isHarmless = inner->hasTrait<OpTrait::HasRecursiveMemoryEffects>() ||
                                inner->hasTrait<Assertion>() || isMemoryEffectFree(inner);
              return isHarmless ? WalkResult::advance() : WalkResult::interrupt();
            }).wasInterrupted();
}

/// Whether `op` passes or fails alike in whatever order it has its operands.
bool isSymmetricCheck(Operation *op) {
  auto check = dyn_cast<CheckSizesOp>(op);
  return check && (check.getRule() == "patterns" || check.getRule() == "elementwise");
}

size_t hashOf(Operation *op) {
  size_t hash = 0;
  op->walk([&](Operation *inner) {
    hash = llvm::hash_combine(hash, inner->getName(), inner->hashProperties());
    // A sum, which is the same in any order.
    for (Value operand : inner->getOperands())
      if (!op->isAncestor(operand.getParentRegion()->getParentOp()))
        hash += mlir::hash_value(operand) * (isSymmetricCheck(inner) ? 1 : hash | 1);
  });
  return hash;
}

bool areEqual(Operation *a, Operation *b) {
  if (isSymmetricCheck(a) && a->getName() == b->getName())
    return a->getAttrDictionary() == b->getAttrDictionary() &&
           std::ranges::is_permutation(llvm::to_vector(a->getOperands()),
                                       llvm::to_vector(b->getOperands()));
  return OperationEquivalence::isEquivalentTo(a, b, OperationEquivalence::IgnoreLocations);
}

/// The ops that always come before the present one, by their hashes.
using Known = std::unordered_map<size_t, SmallVector<Operation *, 1>>;

void share(Block &block, Known &known) {
  SmallVector<size_t> added;
  for (Operation &op : llvm::make_early_inc_range(block)) {
    Known isolated;
    for (Region &region : op.getRegions())
      for (Block &inner : region)
        share(inner, op.hasTrait<OpTrait::IsIsolatedFromAbove>() ? isolated : known);
    if (op.hasTrait<OpTrait::IsTerminator>() || !isIdempotent(&op))
      continue;
    size_t hash = hashOf(&op);
    SmallVector<Operation *, 1> &alike = known[hash];
    auto *earlier = llvm::find_if(alike, [&](Operation *other) { return areEqual(other, &op); });
    if (earlier == alike.end()) {
      alike.push_back(&op);
      added.push_back(hash);
    } else {
      op.replaceAllUsesWith(*earlier);
      op.erase();
    }
  }
  for (size_t hash : added)
    known[hash].pop_back();
}

} // namespace

void shareEqualOps(func::FuncOp function) {
  Known known;
  for (Block &block : function.getBody())
    share(block, known);
}

} // namespace sparse_mlir::compiler::plan
