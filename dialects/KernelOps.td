// Work on values, each op a hand-written kernel. The `values` of a pattern are a tensor
// `[nnz, dense dimensions...]`; an op fails if their count is not the pattern's. An axis is never
// negative here.
include "Base.td"

class Sparse_KernelOp<string mnemonic, string rule> : Sparse_LoweredOp<mnemonic, rule> {
  let results = (outs Dense:$result);
}

def RealignOp : Sparse_KernelOp<"realign", "f.alike({1})"> {
  let summary = "Reads the values of one pattern at another";
  let description = [{
    From the plan's `from` to its `to`, or back with `reverse`. An entry with no match gets 0.
  }];
  let arguments = (ins Alignment:$plan, Dense:$values, UnitAttr:$reverse);
}

def MergeAddOp : Sparse_KernelOp<"merge_add", "f.alike({2, 3})"> {
  let summary = "Adds the values of two patterns at a third";
  let description = [{
    `realign(lhsPlan, lhs) + realign(rhsPlan, rhs)` in one pass, or `-` with `subtract`. Both plans
    lead to the same pattern, and the dense dimensions of both operands are equal.
  }];
  let arguments = (ins Alignment:$lhsPlan, Alignment:$rhsPlan, Dense:$lhs, Dense:$rhs,
                       UnitAttr:$subtract);
}

def MergeSplitOp : Sparse_KernelOp<"merge_split", "f.alike({2})"> {
  let summary = "The gradient of `merge_add`";
  let description = "A reverse `realign` by each plan, in one pass. An unused result is not computed.";
  let arguments = (ins Alignment:$lhsPlan, Alignment:$rhsPlan, Dense:$values);
  let results = (outs Dense:$lhs, Dense:$rhs);
}

def GroupSumOp : Sparse_KernelOp<"group_sum",
    "f.share({1, 2}) && f.hasAxisBelow(f.out()) && f.out() <= f.in(1) + 1"> {
  let summary = "Adds up the items of each group";
  let description = [{
    `[outer..., items..., inner...]` to `[outer..., groups, inner...]`, where `axis` is the number
    of outer dimensions. An empty group gives 0. With `base`, of the result's shape, the sums are
    added to it, in place if nothing else needs it.
  }];
  let arguments = (ins Grouping:$plan, Dense:$values, Optional<Dense>:$base, Integer<0>:$axis);
}

def GroupSpreadOp : Sparse_KernelOp<"group_spread",
    "f.share({1}) && f.hasAxisBelow(f.in(1)) && f.in(1) <= f.out() + 1"> {
  let summary = "Gives each item its group's value: the gradient of `group_sum`";
  let description = [{
    `[outer..., groups, inner...]` to `[outer..., items..., inner...]`. An item in no group gets 0.
  }];
  let arguments = (ins Grouping:$plan, Dense:$values, Integer<0>:$axis);
}

def ReadAtOp : Sparse_KernelOp<"read_at",
    "f.share({1}) && f.out() >= 1 && f.out() == f.in(1) - f.in(0) + 1"> {
  let summary = "Reads a tensor at a pattern's positions";
  let description = [{
    The leading dimensions of `dense`, one for each of the pattern's, have the pattern's size or
    are 1 and broadcast. The rest become the dense dimensions of the result.
  }];
  let arguments = (ins Positions:$pattern, Dense:$dense);
}

def DensifyOp : Sparse_KernelOp<"densify",
    "f.share({1}) && f.in(1) >= 1 && f.out() == f.in(0) + f.in(1) - 1"> {
  let summary = "Fills in zeros around stored values";
  let arguments = (ins Positions:$pattern, Dense:$values);
}

def AddAtOp : Sparse_KernelOp<"add_at",
    "f.share({1}) && f.alike({2}) && f.in(1) >= 1 && f.out() == f.in(0) + f.in(1) - 1"> {
  let summary = "Adds stored values to a tensor";
  let description = [{
    `base` has the shape that `densify` would give. If nothing else needs it, it is updated in
    place, at the cost of the stored entries.
  }];
  let arguments = (ins Positions:$pattern, Dense:$values, Dense:$base);
}

def ReduceAtOp : Sparse_KernelOp<"reduce_at",
    "f.share({1}) && f.in(1) >= 1 && f.out() == f.in(0) + f.in(1) - 1"> {
  let summary = "Reduces stored values along sparse dimensions: the gradient of `read_at`";
  let description = [{
    `shape` has one size for each dimension of the pattern: the pattern's, or 1 to reduce along it.
    The result has that shape, then the dense dimensions. A slice with no entries gives 0; a NaN
    wins `max` and `min`.
  }];
  let arguments = (ins Positions:$pattern, Dense:$values, Sizes:$shape,
                       Choice<["sum", "max", "min"]>:$reduce);
}

def ArgmaxAtOp : Sparse_KernelOp<"argmax_at",
    "f.in(1) >= 1 && f.out() == f.in(0) + f.in(1) - 2 && describe(op.getType()).dtype == "
    "DType::I64"> {
  let summary = "`argmax` along a pattern's last dimension, absent entries being 0";
  let description = "The result is `i64`, of the pattern's other dimensions and then the dense ones.";
  let arguments = (ins Positions:$pattern, Dense:$values);
}

def SpmmOp : Sparse_KernelOp<"spmm",
    "f.share({1, 2, 3}) && f.in(0) >= 2 && f.in(1) >= 1 && f.in(2) > f.in(1) && f.out() == "
    "std::max(f.in(0) + f.in(1) - 1, f.in(2))"> {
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
}

def SddmmOp : Sparse_KernelOp<"sddmm",
    "f.share({1, 2}) && f.in(0) >= 2 && f.out() >= 1 && std::min(f.in(1), f.in(2)) > f.out()"> {
  let summary = "Dot products of rows, at a pattern's positions";
  let description = [{
    For a pattern `[batch..., n, m]`, `lhs` is `[batch..., n, heads..., F]`, `rhs` is
    `[batch..., m, heads..., F]` and the result is `[nnz, heads...]`. Nothing is conjugated. Batches
    are as in `spmm`; the result is summed over the batch dimensions that the pattern lacks.
  }];
  let arguments = (ins Positions:$pattern, Dense:$lhs, Dense:$rhs);
}

def RowSoftmaxOp : Sparse_KernelOp<"row_softmax", "f.alike({1})"> {
  let summary = "`softmax`, or with `log` `log_softmax`, along a pattern's last dimension";
  let description = [{
    Each position of the dense dimensions is on its own. A row of only -Inf gives 0, or with `log`
    -Inf.
  }];
  let arguments = (ins Positions:$pattern, Dense:$values, UnitAttr:$log);
}

def RowSoftmaxGradOp : Sparse_KernelOp<"row_softmax_grad", "f.alike({1, 2})"> {
  let summary = "The gradient of `row_softmax`, from its result";
  let description = "`out * (dout - sum(dout * out))`, or with `log` `dout - exp(out) * sum(dout)`.";
  let arguments = (ins Positions:$pattern, Dense:$out, Dense:$dout, UnitAttr:$log);
}

def GemmOp : Sparse_KernelOp<"gemm",
    "f.share({0, 1, 2}) && std::min(f.in(0), f.in(1)) >= 2 && f.out() == std::max(f.in(0), "
    "f.in(1))"> {
  let summary = "Dense times dense";
  let description = [{
    Both operands have rank 2 or more, and their batches broadcast. A flag swaps an operand's last
    two dimensions, without conjugating. `bias` and `relu` are as in `spmm`.
  }];
  let arguments = (ins Dense:$lhs, Dense:$rhs, Optional<Dense>:$bias, UnitAttr:$transpose_lhs,
                       UnitAttr:$transpose_rhs, UnitAttr:$relu);
}

def ReduceToOp : Sparse_KernelOp<"reduce_to", "f.share({0}) && f.out() <= f.in(0)"> {
  let summary = "Reduces a tensor to a shape that broadcasts to its own";
  let description = [{
    With nothing to reduce, the result is the operand's own memory. A NaN wins `max` and `min`,
    which fail along a dimension of size 0.
  }];
  let arguments = (ins Dense:$input, Sizes:$shape, Choice<["sum", "max", "min"]>:$reduce);
}

def SoftmaxGradOp : Sparse_KernelOp<"softmax_grad", "f.alike({0, 1}) && f.hasAxisBelow(f.out())"> {
  let summary = "`row_softmax_grad` along an axis of a tensor";
  let arguments = (ins Dense:$out, Dense:$dout, Integer<0>:$axis, UnitAttr:$log);
}

def CrossEntropyGradOp : Sparse_KernelOp<"cross_entropy_grad",
    "f.alike({0}) && f.share({2}) && f.out() == 2 && f.in(1) == 1 && f.in(2) == 0"> {
  let summary = "The gradient of `cross_entropy`";
  let description = "`(softmax(logits) - one_hot(labels)) * dout / N`, with the same checks.";
  let arguments = (ins Dense:$logits, Indices:$labels, Dense:$dout);
}
