// Ops on the rows that an index puts into numbered segments, such as the edges into each node.
include "Sparse/Dialect.td"

class Sparse_SegmentOp<string mnemonic, dag attributes = (ins)> : Sparse_ValueOp<mnemonic> {
  let arguments = !con((ins Dense:$values, Indices:$index, Count:$count), attributes);
  let results = (outs Dense:$result);
}

def SegmentReduceOp : Sparse_SegmentOp<"segment_reduce",
                                       (ins Choice<["sum", "mean", "max", "min"]>:$reduce)> {
  let summary = "`[E, ...]` to `[count, ...]`: row `i` combines the rows whose index is `i`";
  let description = [{
    No rows give 0, and equal extremes share the gradient evenly. A mean of integers truncates. An
    index outside `[0, count)` is an error.
  }];
}

def SegmentSoftmaxOp : Sparse_SegmentOp<"segment_softmax"> {
  let summary = "A softmax over the rows of equal index, for each trailing position";
  let description = "A segment of only -Inf gives zeros. An index outside `[0, count)` is an error.";
}

def GroupedMatmulOp : Sparse_ValueOp<"grouped_matmul"> {
  let summary = "`[E, K]`, `[G, K, N]` and `[E]` to `[E, N]`: each row times its group's matrix";
  let description = "Groups may be in any order, or empty. One outside `[0, G)` is an error.";
  let arguments = (ins Dense:$input, Dense:$weights, Indices:$group);
  let results = (outs Dense:$result);
}
