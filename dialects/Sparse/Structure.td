// Making sparse values and taking them apart.
include "Sparse/Dialect.td"

def FromCooOp : Sparse_ValueOp<"from_coo"> {
  let summary = "A sparse value from coordinates";
  let description = [{
    `coords` is `[sparse rank, nnz]`, in any order; duplicates add up. `shape` includes the dense
    dimensions.
  }];
  let arguments = (ins Indices:$coords, Dense:$values, Sizes:$shape);
  let results = (outs SparseValue:$result);
}

def FromCsrOp : Sparse_ValueOp<"from_csr"> {
  let summary = "A sparse value from compressed rows";
  let description = "Columns may be unsorted and repeat. A batch's `offsets` run once through all its rows.";
  let arguments = (ins Indices:$offsets, Indices:$columns, Dense:$values, Sizes:$shape);
  let results = (outs SparseValue:$result);
}

def FromRangesOp : Sparse_ValueOp<"from_ranges", [MakesPattern]> {
  let summary = "The pattern whose row `i` holds the columns from `starts[i]` to below `ends[i]`";
  let description = [{
    `starts` and `ends` broadcast to `[..., rows]`, and are clipped to the `columns`. With `several`,
    a further last dimension gives each row many ranges, which may overlap. `attention` can use the
    pattern without listing its entries.
  }];
  let arguments = (ins Indices:$starts, Indices:$ends, Count:$columns, UnitAttr:$several);
  let results = (outs Positions:$result);
}

def WindowMaskOp : Sparse_ValueOp<"window_mask", [FromSizes, MakesPattern]> {
  let summary = "The square pattern whose row `i` holds the columns from `i - before` to `i + after`";
  let description = [{
    A side without its attribute is unbounded, so `after = 0` alone gives a causal mask. Like
    `from_ranges`, it lists no entries.
  }];
  let arguments = (ins Count:$length, OptionalAttr<IntegerValue>:$before,
                       OptionalAttr<IntegerValue>:$after);
  let results = (outs Positions:$result);
}

def FromDenseOp : Sparse_ValueOp<"from_dense"> {
  let summary = "Stores the non-zeros, or for a hybrid the blocks that hold one";
  let arguments = (ins Dense:$input);
  let results = (outs SparseValue:$result);
}

def ToDenseOp : Sparse_ValueOp<"to_dense"> {
  let summary = "Fills in zeros";
  let arguments = (ins AnyValue:$input);
  let results = (outs Dense:$result);
}

def ConvertOp : Sparse_ValueOp<"convert"> {
  let summary = "Changes between COO and CSR";
  let arguments = (ins SparseOrPattern:$input);
  let results = (outs SparseOrPattern:$result);
}

def ValuesOp : Sparse_ValueOp<"values"> {
  let summary = "The stored values, `[nnz, dense dimensions...]`, in row-major order";
  let arguments = (ins SparseValue:$input);
  let results = (outs Dense:$result);
}

def IndicesOp : Sparse_ValueOp<"indices"> {
  let summary = "The stored positions, `[sparse rank, nnz]` of `i64`";
  let arguments = (ins SparseOrPattern:$input);
  let results = (outs Dense:$result);
}

def NnzOp : Sparse_ValueOp<"nnz"> {
  let summary = "The number of stored entries";
  let arguments = (ins SparseOrPattern:$input);
  let results = (outs Count:$result);
}

def PatternOp : Sparse_ValueOp<"pattern"> {
  let summary = "The stored positions, without the values";
  let arguments = (ins SparseOrPattern:$input);
  let results = (outs Positions:$result);
}

def WithValuesOp : Sparse_ValueOp<"with_values"> {
  let summary = "The pattern of `like` with new values";
  let arguments = (ins SparseOrPattern:$like, Dense:$values);
  let results = (outs SparseValue:$result);
}

def FullLikeOp : Sparse_ValueOp<"full_like"> {
  let summary = "The shape and pattern of `x`, with every stored value set";
  let description = "The rank-0 value is converted as by `cast`. A value of 0 keeps the pattern.";
  let takesNumbers = 1;
  let arguments = (ins Shaped:$like, Optional<Dense>:$value, OptionalAttr<ArrayAttr>:$literals);
}

def MaskAsOp : Sparse_ValueOp<"mask_as"> {
  let summary = "`x` read at the pattern of `like`";
  let description = "A dense `x` is broadcast to the result's shape.";
  let arguments = (ins AnyValue:$input, SparseOrPattern:$like);
}
