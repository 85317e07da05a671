// Products with a dense factor.
include "Plan/Dialect.td"

def SpmmOp : Plan_KernelOp<"spmm",
    "f.share({1, 2, 3}) && f.in(0) >= 2 && f.in(1) >= 1 && f.in(2) > f.in(1)", "infer(op, s)",
    [Multilinear, MayRoundToTf32]> {
  let summary = "Sparse times dense";
  let description = [{
    A pattern `[batch..., n, m]` with values `[nnz, heads...]`, times `[batch..., m, heads..., F]`,
    gives `[batch..., n, heads..., F]`. The batches are aligned at their ends. That of `dense`
    broadcasts, and may have more dimensions, all of which the same sparse batch serves; a sparse
    dimension is never stretched. `reduce` is over stored entries, and an empty row gives 0.

    Then `bias`, of shape `[F]`, is added if it is there, and `relu` applied if it is set.
  }];
  let arguments = (ins Positions:$pattern, Dense:$values, Dense:$dense, Optional<Dense>:$bias,
                       Choice<["sum", "mean", "max", "min"]>:$reduce, UnitAttr:$relu);
  let condition = "conditionOf(op, s)";
}

def SddmmOp : Plan_KernelOp<"sddmm",
    "f.share({1, 2}) && f.in(0) >= 2 && f.out() >= 1 && std::min(f.in(1), f.in(2)) > f.out()",
    "infer(op, s)",
    [Multilinear, MayRoundToTf32]> {
  let summary = "Dot products of rows, at a pattern's positions";
  let description = [{
    For a pattern `[batch..., n, m]`, `lhs` is `[batch..., n, heads..., F]`, `rhs` is
    `[batch..., m, heads..., F]` and the result is `[nnz, heads...]`. Nothing is conjugated. Batches
    are as in `spmm`; the result is summed over the batch dimensions that the pattern lacks.
  }];
  let arguments = (ins Positions:$pattern, Dense:$lhs, Dense:$rhs);
  let condition = "conditionOf(op, s)";
}

def GemmOp
    : Plan_KernelOp<"gemm", "f.share({0, 1, 2}) && std::min(f.in(0), f.in(1)) >= 2", "infer(op, s)",
    [Multilinear, MayRoundToTf32]> {
  let summary = "Dense times dense";
  let description = [{
    Both operands have rank 2 or more, and their batches broadcast. A flag swaps an operand's last
    two dimensions, without conjugating. `bias` and `relu` are as in `spmm`.
  }];
  let arguments = (ins Dense:$lhs, Dense:$rhs, Optional<Dense>:$bias, UnitAttr:$transpose_lhs,
                       UnitAttr:$transpose_rhs, UnitAttr:$relu);
  let condition = "conditionOf(op, s)";
}

def GemmWithOp : Plan_PureOp<"gemm_with",
    "f.share({0, 1, 2, 3}) && f.in(0) == 2 && f.in(1) == 2 && f.in(2) == 2", "infer(op, s)",
    [MayRoundToTf32]> {
  let summary = "A product of two matrices that meets a third before it is stored";
  let description = [{
    `other` broadcasts with the product, and is added to it. With `gates` it is instead the result
    of a `relu`, whose gradient the product is: where it is 0 or less, the result is 0. The rest is
    as in `gemm`. It comes only after differentiation.
  }];
  let arguments = (ins Dense:$lhs, Dense:$rhs, Dense:$other, Optional<Dense>:$bias,
                       UnitAttr:$transpose_rhs, UnitAttr:$relu, UnitAttr:$gates);
  let results = (outs Dense:$result);
}

def RowLengthsOp : Plan_PlanningOp<"row_lengths",
    "f.out() == f.in(0) && f.has(op.getResult(), DType::I64)",
    "withAxis(s.of(op.getPattern()), rank - 1, Extent{1})"> {
  let summary = "How many entries each row has, with a size of 1 for the columns";
  let arguments = (ins Positions:$pattern);
  let results = (outs Dense:$result);
}

def GatherColumnsOp : Plan_PlanningOp<"gather_columns", "f.in(0) == 2 && f.out() == 2",
    "Extents{s.of(op.getPattern())[0], s.side(op.getPlan(), 0)}", [KeepsEntries]> {
  let summary = "The entries of a matrix, each with the group of its column for a column";
  let description = [{
    A product with it reads a table in place, where one with the operand would read the table's
    `group_spread`. Its columns may be unsorted and repeat, so only `spmm` and `sddmm` may take it.
    It comes only after differentiation.
  }];
  let arguments = (ins Positions:$pattern, Grouping:$plan);
  let results = (outs Positions:$result);
}

def WinnersOp : Plan_PlanningOp<"winners",
    "f.in(0) >= 2 && f.in(1) >= 1 && f.in(2) > f.in(1) && f.share({2}, op.getValues())", None> {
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

def CheckFactorsOp : Plan_KernelOp<"check_factors", "f.alike({0})", "s.of(op.getInput())"> {
  let summary = "The tensor, if a dense and a sparse value of these shapes can be multiplied";
  let description = "That product is computed transposed; this fails first, with the user's shapes.";
  let arguments = (ins DenseAnywhere:$input, Sizes:$dense, Sizes:$sparse);
}
