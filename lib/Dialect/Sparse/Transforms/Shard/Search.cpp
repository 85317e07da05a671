#include "Sharder.h"

namespace sparse_mlir::compiler::sparse {
namespace {

Placed shard(Sharder &, OneOf<RadiusGraphOp, KnnGraphOp> auto) {
  refuse("a point's neighbours may be on any rank; leave the points and the batch unmarked");
}

} // namespace

SPARSE_SHARD_RULES(SearchOps)

} // namespace sparse_mlir::compiler::sparse
