// Only trivial ops really move out of a loop. Other invariant work stays where it is, runs the
// first time that it is reached, and is then served by a cache:
//
//   %cache = cache.new
//   scf.for ... {
//     %r = scf.if (cache.has %cache) { cache.get %cache } else { work; cache.put %cache, ... }
//
// So work that is never reached costs nothing and cannot fail, and the runtime can bound the
// memory.
#include "Invariance.h"
#include "sparse-mlir/Dialect/Plan/Transforms/SizeChecks.h"
#include "sparse-mlir/Dialect/Plan/Transforms/Transforms.h"

namespace sparse_mlir::compiler::plan {

namespace {

/// A cache cannot tell what memory tapes and whole sparse values hold, and they cost nothing to
/// make.
bool isCacheable(Operation *op) {
  return isa<PlanDialect>(op->getDialect()) && llvm::none_of(op->getResultTypes(), [](Type type) {
           return isSparse(type) || isa<TapeType>(type);
         });
}

/// See `runtime::LoopCache::Keep`.
StringRef keepingOf(ArrayRef<Operation *> ops) {
  if (llvm::any_of(ops, [](Operation *op) { return op->hasTrait<OfRanks>(); }))
    return "always";
  auto isCostly = llvm::IsaPred<FactorOp, RecallFactorsOp, FactorAugmentedOp, PreconditionOp>;
  return llvm::any_of(ops, isCostly) ? "until_full" : "in_budget";
}

/// Makes `ops`, which are consecutive, run once during `loop`. Only the last is used by others.
void cache(ArrayRef<Operation *> ops, Operation *loop) {
  Operation *last = ops.back();
  GraphBuilder builder(loop);
  builder.location = last->getLoc();
  Value cache = builder.make<CacheNewOp>(PlanType::get(builder.getContext(), "cache"), {},
                                         builder.text("keep", keepingOf(ops)));
  auto results = llvm::filter_to_vector(ValueRange(last->getResults()),
                                        [](Value result) { return !result.use_empty(); });
  auto types = llvm::to_vector(ValueRange(results).getTypes());
  builder.setInsertionPointAfter(last);
  auto branch = scf::IfOp::create(builder, last->getLoc(), types,
                                  builder.make<CacheHasOp>(builder.getI1Type(), cache), true, true);
  for (auto [result, cached] : llvm::zip(results, branch.getResults()))
    result.replaceAllUsesWith(cached);

  builder.setInsertionPointToEnd(branch.thenBlock());
  scf::YieldOp::create(builder, last->getLoc(),
                       types.empty() ? ValueRange()
                                     : builder.build<CacheGetOp>(types, cache)->getResults());
  builder.setInsertionPointToEnd(branch.elseBlock());
  Operation *put = builder.build<CachePutOp>({}, cache);
  put->insertOperands(1, results);
  scf::YieldOp::create(builder, last->getLoc(), results);
  for (Operation *op : ops)
    op->moveBefore(put);
}

/// Each value that other work reads gets a cache of its own, so that it is made no sooner than the
/// graph says and can be dropped alone. What only leads up to it is not kept.
void cacheInvariantWork(Block &block, const Invariance &invariance) {
  SetVector<Operation *> work;
  auto finish = [&] {
    auto ops = llvm::to_vector(llvm::reverse(work.takeVector()));
    if (!ops.empty())
      cache(ops, invariance.loopOf(ops[0]));
  };
  for (Operation *op : llvm::to_vector(llvm::make_pointer_range(llvm::reverse(block)))) {
    Operation *loop = invariance.loopOf(op);
    bool isCached = loop && loop->isProperAncestor(op) && isCacheable(op);
    if (!isCached || (!work.empty() && loop != invariance.loopOf(work[0])) ||
        llvm::any_of(op->getUsers(), [&](Operation *user) { return !work.contains(user); }))
      finish();
    if (isCached)
      work.insert(op);
  }
  finish();
}

/// The value that makes `op` differ between iterations of its loop: a carried one, or the result of
/// an effect or of control flow.
Value sourceOfChange(Operation *op, Operation *loop, const Invariance &invariance) {
  for (;;) {
    auto operands = op->getOperands();
    auto changing = llvm::find_if(operands, [&](Value operand) {
      return isDefinedIn(operand, loop) && !invariance.loopOf(operand.getDefiningOp());
    });
    if (changing == operands.end() || !Invariance::isRepeatable(op))
      return op->getResult(0);
    op = (*changing).getDefiningOp();
    if (!op)
      return *changing;
  }
}

void explain(Operation *plan, const Invariance &invariance) {
  Operation *loop = plan->getParentOp();
  while (loop && !isLoop(loop))
    loop = loop->getParentOp();
  if (!loop || invariance.loopOf(plan))
    return;
  Value source = sourceOfChange(plan, loop, invariance);
  InFlightDiagnostic remark = emitRemark(plan->getLoc());
  remark << plan->getName().getStringRef() << " stays in its loop: it depends on ";
  if (Operation *op = source.getDefiningOp()) {
    remark << "the result of " << op->getName().getStringRef();
    if (auto place = op->getLoc()->findInstanceOf<FileLineColLoc>())
      remark << " in line " << place.getLine();
  } else if (!channelInto(source)) {
    remark << "the loop's counter";
  } else {
    remark << (isPattern(source.getType()) ? "a carried pattern" : "a carried value")
           << " that may change in each iteration";
  }
}

} // namespace

void hoist(func::FuncOp function, bool remarks) {
  Invariance invariance(function);
  SetVector<Block *> blocks;
  forEachOp(function, [&](Operation *op) {
    if (remarks && op->hasTrait<Planning>())
      explain(op, invariance);
    Operation *loop = invariance.loopOf(op);
    if (loop && isTrivial(op) &&
        llvm::none_of(op->getOperands(), [&](Value x) { return isDefinedIn(x, loop); }))
      op->moveBefore(loop);
    else if (loop)
      blocks.insert(op->getBlock());
  });
  for (Block *block : blocks)
    cacheInvariantWork(*block, invariance);
  shareEqualOps(function);
}
} // namespace sparse_mlir::compiler::plan
