// Work on structure, which `--sparse-split` parts from the work on values. After that pass every
// size in a type is `?` and every pattern is written as COO; layouts matter only at a function's
// boundary.
include "Base.td"

def PlanUnionOp : Sparse_PlanOp<"union", "f.in(0) == f.out() && f.in(1) == f.out()"> {
  let summary = "The positions stored in either pattern";
  let description = [{
    Fails, giving both shapes, unless they are equal. A result equal to an operand is that same
    object. The alignments of both operands to the result come out of the same merge, and wait in
    the plan cache for `plan.align`.
  }];
  let arguments = (ins Positions:$lhs, Positions:$rhs);
  let results = (outs Positions:$result);
}

def PlanIntersectOp : Sparse_PlanOp<"intersect", "f.in(0) == f.out() && f.in(1) == f.out()"> {
  let summary = "The positions stored in both patterns";
  let description = "In all else like `plan.union`.";
  let arguments = (ins Positions:$lhs, Positions:$rhs);
  let results = (outs Positions:$result);
}

def PlanAlignOp : Sparse_PlanOp<"align", "f.in(0) == f.in(1)"> {
  let summary = "Matches the entries of two patterns";
  let description = "Neither need contain the other. Fails, giving both shapes, unless they are equal.";
  let arguments = (ins Positions:$from, Positions:$to);
  let results = (outs Alignment:$plan);
}

def PlanTransposeOp : Sparse_PlanOp<"transpose",
    "f.in(0) == f.out(1) && std::ranges::is_permutation(toIntegers(op.getPermutation()), "
    "permutationOf(op))"> {
  let summary = "Permutes the dimensions of a pattern";
  let description = [{
    Dimension `i` of the result is dimension `permutation[i]` of the operand. The plan's items are
    the operand's entries and its groups are the result's, one item each.
  }];
  let arguments = (ins Positions:$pattern, I64ArrayAttr:$permutation);
  let results = (outs Grouping:$plan, Positions:$result);
}

def PlanRepeatOp : Sparse_PlanOp<"repeat", "f.out() > f.in(0)"> {
  let summary = "One pattern for each member of a batch";
  let description = "The result's shape is `batch`, then the pattern's.";
  let arguments = (ins Positions:$pattern, Sizes:$batch);
  let results = (outs Positions:$result);
}

def PlanFromCooOp : Sparse_PlanOp<"from_coo", "f.in(0) == 2"> {
  let summary = "Sorts coordinates and finds their repeats";
  let description = [{
    `coords` is `[rank, count]`. Fails on a coordinate outside `shape`. The plan's items are the
    `count` coordinates and its groups are the result's entries.
  }];
  let arguments = (ins Indices:$coords, Sizes:$shape);
  let results = (outs Grouping:$plan, Positions:$result);
}

def PlanFromCsrOp : Sparse_PlanOp<"from_csr", "f.in(0) == 1 && f.in(1) == 1 && f.out(1) >= 2"> {
  let summary = "Checks compressed rows, sorts them and finds their repeats";
  let description = [{
    `offsets` starts at 0, never falls, ends at the length of `columns` and runs once through all
    rows of a batch. In all else like `plan.from_coo`.
  }];
  let arguments = (ins Indices:$offsets, Indices:$columns, Sizes:$shape);
  let results = (outs Grouping:$plan, Positions:$result);
}

def PlanNonzerosOp : Sparse_PlanOp<"nonzeros", "f.out() <= f.in(0)"> {
  let summary = "Where a tensor is not zero";
  let description = [{
    The result has the tensor's leading dimensions, and stores a position if any element of the
    block there is not zero. NaN is not zero; -0.0 is.
  }];
  let arguments = (ins Dense:$dense);
  let results = (outs Positions:$result);
}

def PlanGroupOp : Sparse_PlanOp<"group", "true"> {
  let summary = "Sorts an index by the place it points to";
  let description = [{
    The items are the elements of `index`, in its shape, and there are `size` groups. An index
    wraps or fails as in `gather`.
  }];
  let arguments = (ins Indices:$index, Count:$size);
  let results = (outs Grouping:$plan);
}

def PlanWinnersOp : Sparse_PlanOp<"winners",
    "f.in(0) >= 2 && f.in(1) >= 1 && f.in(2) > f.in(1) && f.share({2}, op.getValues())"> {
  let summary = "Which product each element of a `max` or `min` `spmm` comes from";
  let description = [{
    The first of equal products wins. The items of both plans are the elements of the `spmm`'s
    result, in its shape; their groups are the elements of `values` and of `dense`, in row-major
    order. An element of an empty row is in no group.
  }];
  let arguments = (ins Positions:$pattern, Dense:$values, Dense:$dense,
                       Choice<["max", "min"]>:$reduce);
  let results = (outs Grouping:$byValue, Grouping:$byDense);
}
