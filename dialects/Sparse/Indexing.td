// Reading and adding at an index.
include "Sparse/Dialect.td"

def GatherOp : Sparse_ValueOp<"gather", [MakesPattern]> {
  let summary = "NumPy's `take`";
  let description = [{
    An index in `[-size, 0)` wraps, and one outside `[-size, size)` is an error. An `[N, 1]` index
    counts as `[N]` if the result's rank says so. A sparse `x` gives the chosen rows or columns.
  }];
  let arguments = (ins AnyValue:$input, Indices:$index, Integer<0>:$axis);
}

class Sparse_ScatterOp<string mnemonic> : Sparse_ValueOp<mnemonic, [], "inferScatter(op)"> {
  let arguments = (ins AnyValue:$input, Indices:$index, AnyValue:$updates, Integer<0>:$axis);
}

def GatherGradOp : Sparse_ScatterOp<"gather_grad"> {
  let summary = "Adds the updates into zeros shaped like `x`, at the index";
  let description = [{
    A hybrid COO result holds only the touched rows (axis 0). For a sparse `x` the result has its
    pattern.
  }];
}

def ScatterAddOp : Sparse_ScatterOp<"scatter_add"> {
  let summary = "`x` plus the updates, which may broadcast, at the index";
}
