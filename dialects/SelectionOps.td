// Choosing, joining and renumbering entries.
include "Base.td"

def SliceOp : Sparse_ValueOp<"slice"> {
  let summary = "Python's `x[start:stop:step]` along an axis";
  let description = [{
    Each bound is a `tensor<i64>` or an integer. A negative one counts from the end, and one beyond
    either end stops there.
  }];
  string operandNames = "%input, %start, %stop";
  let typedOperands = 1;
  let takesNumbers = 1;
  let arguments = (ins AnyValue:$input, Variadic<Count>:$bounds, Integer<0>:$axis, Integer<1>:$step,
                       OptionalAttr<ArrayAttr>:$literals);
}

def ConcatOp : Sparse_ValueOp<"concat"> {
  let summary = "Joins values along an axis";
  let description = [{
    A sparse result needs sparse operands, of any layouts. Along a dense dimension it has the union
    of their patterns.
  }];
  let arguments = (ins Variadic<AnyValue>:$inputs, Integer<0>:$axis);
}

def DiagonalOp : Sparse_ValueOp<"diagonal"> {
  let summary = "Reads a diagonal of a matrix, or builds the square matrix from one";
  let description = [{
    The result's rank says which. A positive `offset` lies above the main diagonal. Leading
    dimensions are a batch, and a hybrid's dense ones come along. A sparse result stores what a
    sparse operand does, or all of a tensor's diagonal.
  }];
  let arguments = (ins AnyValue:$input, Integer<0>:$offset);
}

def PruneOp : Sparse_ValueOp<"prune"> {
  let summary = "Drops the entries whose magnitude is at most `threshold`";
  let description = [{
    NaN stays, and so does a hybrid's block if any of its elements would. For floats the threshold
    is first rounded to their type. Every element of a tensor is an entry.
  }];
  let arguments = (ins AnyValue:$input, Number<"0.0">:$threshold);
}

def TopKOp : Sparse_ValueOp<"top_k"> {
  let summary = "Keeps the `k` largest entries of each line along an axis, in their places";
  let description = [{
    It compares stored values, or with `magnitude` their magnitudes. NaN is the largest, the first
    of equals wins, and a hybrid's block counts as its largest element. The default axis is the last
    sparse one. Every element of a tensor is an entry.
  }];
  let arguments = (ins AnyValue:$input, IntegerValue:$k, OptionalAttr<IntegerValue>:$axis,
                       UnitAttr:$magnitude);
}

// Sizes are worked out on the host by ops of their own, so that they leave loops in which values
// change.

def SliceRangeOp : Sparse_LoweredOp<"slice_range", "op.getStep() != 0"> {
  let summary = "The first position and the length of a Python slice of `size` positions";
  let arguments = (ins Count:$size, Count:$start, Count:$stop, IntegerValue:$step);
  let results = (outs Sizes:$range);
}

def AddSizesOp : Sparse_LoweredOp<"add_sizes", "true"> {
  let summary = "The sum of sizes";
  let arguments = (ins Variadic<Count>:$sizes);
  let results = (outs Count:$result);
}

def InferSizesOp : Sparse_LoweredOp<"infer_sizes", "true"> {
  let summary = "The shape that `reshape` to `sizes`, one of which may be -1, gives `shape`";
  let arguments = (ins Sizes:$shape, Sizes:$sizes);
  let results = (outs Sizes:$result);
}

def DiagonalShapeOp : Sparse_LoweredOp<"diagonal_shape", "true"> {
  let summary = "The shape of the diagonals of matrices, or with `inverse` of the square matrices";
  let arguments = (ins Sizes:$shape, Integer<0>:$offset, UnitAttr:$inverse);
  let results = (outs Sizes:$result);
}

class Sparse_AlongAxisOp<string mnemonic, string rule>
    : Sparse_LoweredOp<mnemonic, rule # " && f.hasAxisBelow(f.out())"> {
  let results = (outs Dense:$result);
}

def ReadRangeOp : Sparse_AlongAxisOp<"read_range", "f.alike({0})"> {
  let summary = "The slices of a tensor at a range, which is a first position and a length";
  let arguments = (ins Dense:$input, Sizes:$range, Integer<0>:$axis, IntegerValue:$step);
}

def FillRangeOp : Sparse_AlongAxisOp<"fill_range", "f.alike({0})"> {
  let summary = "Puts a tensor at a range among `size` slices of zeros: the gradient of `read_range`";
  let arguments = (ins Dense:$input, Sizes:$range, Count:$size, Integer<0>:$axis,
                       IntegerValue:$step);
}

def JoinOp : Sparse_AlongAxisOp<"join", "hasAlikeParts(op)"> {
  let summary = "`concat` of tensors, whose sizes along the axis add up to `size`";
  let arguments = (ins Count:$size, Variadic<Dense>:$parts, Integer<0>:$axis);
}

defvar Picks = Plan<"picks">;

def PickOp : Sparse_LoweredOp<"pick", "f.alike({1})"> {
  let summary = "Gives each entry of a plan's result the value of the entry that it comes from";
  let arguments = (ins Picks:$plan, Dense:$values);
  let results = (outs Dense:$result);
}

def UnpickOp : Sparse_LoweredOp<"unpick", "f.alike({1})"> {
  let summary = "The gradient of `pick`: repeats add up, and an entry that was left out gets 0";
  let arguments = (ins Picks:$plan, Dense:$values);
  let results = (outs Dense:$result);
}

class Sparse_PickingOp<string mnemonic, string rule> : Sparse_PlanOp<mnemonic, rule> {
  let results = (outs Picks:$plan, Positions:$result);
}

defvar alongSparseAxis = "f.in(0) == f.out(1) && f.hasAxisBelow(f.in(0))";
defvar withScores =
    "f.in(0) == f.out(1) && f.in(1) >= 1 && !isComplex(describe(op.getValues()).dtype)";

def PlanSliceOp : Sparse_PickingOp<"slice", alongSparseAxis> {
  let summary = "`read_range` of a pattern";
  let arguments = (ins Positions:$pattern, Sizes:$range, Integer<0>:$axis, IntegerValue:$step);
}

def PlanGatherOp : Sparse_PickingOp<"gather", alongSparseAxis # " && f.in(1) == 1"> {
  let summary = "`gather` of a pattern";
  let arguments = (ins Positions:$pattern, Indices:$index, Integer<0>:$axis);
}

def PlanScatterOp : Sparse_PlanOp<"scatter", alongSparseAxis # " && f.in(1) == 1"> {
  let summary = "Moves each entry to the coordinate, one of `size`, that the index has for its own";
  let description = "The plan's items are the operand's entries and its groups are the result's.";
  let arguments = (ins Positions:$pattern, Indices:$index, Count:$size, Integer<0>:$axis);
  let results = (outs Grouping:$plan, Positions:$result);
}

def PlanConcatOp : Sparse_PickingOp<"concat",
    !strconcat("!op.getParts().empty() && llvm::all_equal(op->getOperandTypes()) && ",
               alongSparseAxis)> {
  let summary = "`concat` of patterns, which picks from their values one after the other";
  let arguments = (ins Variadic<Positions>:$parts, Integer<0>:$axis);
}

def PlanBroadcastOp : Sparse_PickingOp<"broadcast", "true"> {
  let summary = "`broadcast` of a pattern";
  let arguments = (ins Positions:$pattern, Sizes:$shape);
}

def PlanDiagonalOp : Sparse_PickingOp<"diagonal", "f.in(0) == f.out(1) + 1"> {
  let summary = "The entries on a diagonal of the last two dimensions, as vectors";
  let arguments = (ins Positions:$pattern, Integer<0>:$offset);
}

def PlanPruneOp : Sparse_PickingOp<"prune", withScores # " && op.getThreshold() >= 0"> {
  let summary = "The entries that `prune` keeps";
  let arguments = (ins Positions:$pattern, Dense:$values, NumberValue:$threshold);
}

def PlanTopKOp
    : Sparse_PickingOp<"top_k", withScores # " && f.hasAxisBelow(f.in(0)) && op.getK() >= 0"> {
  let summary = "The entries that `top_k` keeps";
  let arguments = (ins Positions:$pattern, Dense:$values, IntegerValue:$k, Integer<0>:$axis,
                       UnitAttr:$magnitude);
}

def PlanCollapseOp : Sparse_PlanOp<"collapse", "f.in(0) == f.out(1) && namesAxes(op)"> {
  let summary = "Shrinks dimensions to a size of 1";
  let description = "The plan's items are the operand's entries and its groups are the result's.";
  let arguments = (ins Positions:$pattern, I64ArrayAttr:$axes);
  let results = (outs Grouping:$plan, Positions:$result);
}

class Sparse_PatternOp<string mnemonic, string rule> : Sparse_PlanOp<mnemonic, rule> {
  let results = (outs Positions:$result);
}

def PlanReshapeOp : Sparse_PatternOp<"reshape", "true"> {
  let summary = "The same entries, in the same order, in another shape";
  let arguments = (ins Positions:$pattern, Sizes:$shape);
}

def PlanEmbedOp : Sparse_PatternOp<"embed", "f.out() == f.in(0) + 1"> {
  let summary = "Lays vectors on a diagonal of matrices of `shape`, in the same order";
  let arguments = (ins Positions:$pattern, Sizes:$shape, Integer<0>:$offset);
}

def PlanFullOp : Sparse_PatternOp<"full", "true"> {
  let summary = "Every position of a shape";
  let arguments = (ins Sizes:$shape);
}

def PlanMembersOp : Sparse_PatternOp<"members", "f.out() == 2"> {
  let summary = "A grouping as a matrix, with a row for each group and a column for each item";
  let arguments = (ins Grouping:$plan);
}
