#include "Form.h"

namespace sparse_mlir::compiler::plan {
namespace {

bool areObjects(TypeRange types) { return llvm::all_of(types, isObject); }

/// The constant sizes of what is put into the cache. Other sizes would name values out of reach.
Extents infer(CacheGetOp op, SizeSource &s, unsigned result) {
  Extents extents = unknown(rankOf(op.getResult(result)));
  for (Operation *user : op.getCache().getUsers()) {
    auto put = dyn_cast<CachePutOp>(user);
    if (!put || put.getValues().size() != op.getNumResults() || put->getBlock() == op->getBlock())
      continue;
    // In order, so that no query has to recurse far.
    for (Operation &work : *put->getBlock())
      for (Value made : work.getResults())
        if (isShaped(made.getType()))
          s.of(made);
    for (auto [extent, held] : llvm::zip(extents, s.of(put.getValues()[result])))
      extent = held.atoms.empty() ? held : extent;
  }
  return extents;
}

} // namespace

SPARSE_ADD_FAMILY(PlanDialect, ControlOps)

} // namespace sparse_mlir::compiler::plan

#define GET_OP_CLASSES
#include "sparse-mlir/Dialect/Plan/IR/Control.cpp.inc"
