// Products of rows with the matrix of their group. The plans are those of `plan.group`.
include "Plan/Dialect.td"

def GroupSizesOp : Plan_PlanningOp<"group_sizes", "f.out() == 1 && f.has(op.getResult(), DType::I64)",
                                   "Extents{s.side(op.getPlan(), 0)}"> {
  let summary = "How many items each group has";
  let arguments = (ins Grouping:$plan);
  let results = (outs Dense:$result);
}

def GroupedGemmOp : Plan_KernelOp<"grouped_gemm",
    "f.share({1, 2}) && f.in(1) == 2 && f.in(2) == 3 && f.out() == 2",
    "Extents{op.getRows() ? s.side(op.getRows(), 1) : s.of(op.getInput())[0], " #
    "s.of(op.getWeights())[op.getTransposeWeights() ? 1 : 2]}",
    [Multilinear, MayRoundToTf32]> {
  let summary = "Each row times the matrix of its group";
  let description = [{
    `[items, K]` and `[groups, K, N]` give `[items, N]`. The flag swaps the last two dimensions of
    the weights, without conjugating. With `rows`, which only comes after differentiation, `input`
    is a table that is read as by `group_spread`.
  }];
  let arguments = (ins Grouping:$plan, Dense:$input, Dense:$weights, Optional<Grouping>:$rows,
                       UnitAttr:$transpose_weights);
}

def GroupedOuterOp : Plan_KernelOp<"grouped_outer",
    "f.share({1, 2}) && f.in(1) == 2 && f.in(2) == 2 && f.out() == 3",
    "Extents{s.side(op.getPlan(), 0), s.of(op.getLhs())[1], s.of(op.getRhs())[1]}",
    [Multilinear, MayRoundToTf32]> {
  let summary = "Adds up the outer products of each group's rows: the gradient of the weights";
  let description = [{
    `[items, K]` and `[items, N]` give `[groups, K, N]`. Nothing is conjugated. `rows` is for `lhs`,
    as in `grouped_gemm`.
  }];
  let arguments = (ins Grouping:$plan, Dense:$lhs, Dense:$rhs, Optional<Grouping>:$rows);
}
