// Graphs of the points that lie near each other.
include "Sparse/Dialect.td"

def RadiusGraphOp : Sparse_ValueOp<"radius_graph", [MakesPattern]> {
  let summary = "The `[n, n]` pattern of the pairs of `[n, d]` points at most `radius` apart";
  let description = [{
    It is exact, and no row is capped. `batch` gives each point's cloud, in any order, and pairs stay
    within one. `loops` adds the diagonal.
  }];
  let arguments = (ins Dense:$points, Dense:$radius, Optional<Indices>:$batch, UnitAttr:$loops);
  let results = (outs Positions:$result);
}

def KnnGraphOp : Sparse_ValueOp<"knn_graph", [MakesPattern]> {
  let summary = "The `[n, n]` pattern whose row `i` holds the `k` points nearest to point `i`";
  let description = [{
    A row holds all if its cloud has fewer, and `i` itself counts only with `loops`. The lower index
    wins a tie. `batch` is as for `radius_graph`.
  }];
  let arguments = (ins Dense:$points, Optional<Indices>:$batch, IntegerValue:$k, UnitAttr:$loops);
  let results = (outs Positions:$result);
}
