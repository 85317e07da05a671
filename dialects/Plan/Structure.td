// Making, merging and transposing patterns, and moving values between patterns and tensors.
include "Plan/Dialect.td"

// These three stand at a function's boundary, where sparse values are whole.

def PatternOp : Plan_PureOp<"pattern", "true",
    "slice(s.of(op.getInput()), 0, describe(op.getInput()).sparseRank())", [Trivial]> {
  let summary = "The pattern of a whole value";
  let arguments = (ins SparseValue:$input);
  let results = (outs Positions:$result);
}

def ValuesOp : Plan_KernelOp<"values", "f.share({0})",
    "Extents{s.entriesOf(op.getInput())} + "
    "slice(s.of(op.getInput()), describe(op.getInput()).sparseRank())", [Trivial]> {
  let summary = "The values of a whole value";
  let arguments = (ins SparseValue:$input);
}

def WithValuesOp : Plan_KernelOp<"with_values",
    "f.share({1}) && f.in(1) >= 1 && describe(op.getType()).sparseRank() == f.in(0)",
    "s.filled(op.getPattern(), op.getValues())"> {
  let summary = "A whole value, in the layout of the result's type";
  let arguments = (ins Positions:$pattern, Dense:$values);
  let results = (outs SparseValue:$result);
}

def NnzOp : Plan_PureOp<"nnz", "true", None, [Trivial, Bookkeeping]> {
  let summary = "The number of stored entries";
  let arguments = (ins SparseOrPattern:$input);
  let results = (outs Count:$result);
}

def IndicesOp : Plan_PureOp<"indices", "f.has(op.getResult(), DType::I64)",
    "Extents{Extent{rankOf(op.getPattern())}, s.entriesOf(op.getPattern())}"> {
  let summary = "The stored positions, `[sparse rank, nnz]`";
  let arguments = (ins Positions:$pattern);
  let results = (outs Dense:$result);
}

class Plan_TwoPatternsOp<string mnemonic, string sizes>
    : Plan_PlanningOp<mnemonic, "f.in(0) == f.in(1)", sizes> {
  let condition = [{SizeCondition{"patterns", {s.of(op->getOperand(0)), s.of(op->getOperand(1))}}}];
}

def UnionOp : Plan_TwoPatternsOp<"union", "s.of(op.getLhs())"> {
  let summary = "The positions stored in either pattern";
  let description = [{
    Fails, giving both shapes, unless they are equal. A result equal to an operand is that same
    object. The alignments of both operands to the result come out of the same merge, and wait in
    the plan cache for `plan.align`.
  }];
  let arguments = (ins Positions:$lhs, Positions:$rhs);
  let results = (outs Positions:$result);
}

def IntersectOp : Plan_TwoPatternsOp<"intersect", "s.of(op.getLhs())"> {
  let summary = "The positions stored in both patterns";
  let description = "In all else like `plan.union`.";
  let arguments = (ins Positions:$lhs, Positions:$rhs);
  let results = (outs Positions:$result);
}

def AlignOp : Plan_TwoPatternsOp<"align", None> {
  let summary = "Matches the entries of two patterns";
  let description = "Neither need contain the other. Fails, giving both shapes, unless they are equal.";
  let arguments = (ins Positions:$from, Positions:$to);
  let results = (outs Alignment:$plan);
  let planSizes = "Extents{s.entriesOf(op.getFrom()), s.entriesOf(op.getTo())}";
}

def TransposePatternOp : Plan_RegroupingOp<"transpose_pattern", "f.permutes(op.getPermutation())",
    "permuted(s.of(op.getPattern()), op.getPermutation())", [KeepsEntries]> {
  let summary = "Permutes the dimensions of a pattern";
  let description = [{
    Dimension `i` of the result is dimension `permutation[i]` of the operand. Each group has one item.
  }];
  let arguments = (ins Positions:$pattern, I64ArrayAttr:$permutation);
}

def RepeatOp : Plan_PlanningOp<"repeat", "f.out() > f.in(0)",
    "s.contents(op.getBatch(), rank - rankOf(op.getPattern())) + s.of(op.getPattern())"> {
  let summary = "One pattern for each member of a batch";
  let description = "The result's shape is `batch`, then the pattern's.";
  let arguments = (ins Positions:$pattern, Sizes:$batch);
  let results = (outs Positions:$result);
}

def FromCooOp : Plan_PlanningOp<"from_coo", "f.in(0) == 2", "s.contents(op.getShape(), rank)"> {
  let summary = "Sorts coordinates and finds their repeats";
  let description = [{
    `coords` is `[rank, count]`. Fails on a coordinate outside `shape`. The plan's items are the
    `count` coordinates and its groups are the result's entries.
  }];
  let arguments = (ins Indices:$coords, Sizes:$shape);
  let results = (outs Grouping:$plan, Positions:$result);
  let planSizes = "Extents{s.entriesOf(op.getResult()), s.of(op.getCoords())[1]}";
}

def FromRangesOp : Plan_PlanningOp<"from_ranges",
    "f.in(0) >= 2 && f.in(1) == f.in(0) && f.out() == f.in(0)", "s.contents(op.getShape(), rank)"> {
  let summary = "A pattern that is kept as ranges of columns";
  let description = [{
    `starts` and `ends` have the pattern's shape, but for the last dimension, which counts the ranges
    of a row.
  }];
  let arguments = (ins Indices:$starts, Indices:$ends, Sizes:$shape);
  let results = (outs Positions:$result);
}

def FromCsrOp : Plan_PlanningOp<"from_csr", "f.in(0) == 1 && f.in(1) == 1 && f.out(1) >= 2",
    "s.contents(op.getShape(), rank)"> {
  let summary = "Checks compressed rows, sorts them and finds their repeats";
  let description = [{
    `offsets` starts at 0, never falls, ends at the length of `columns` and runs once through all
    rows of a batch. In all else like `plan.from_coo`.
  }];
  let arguments = (ins Indices:$offsets, Indices:$columns, Sizes:$shape);
  let results = (outs Grouping:$plan, Positions:$result);
  let planSizes = "Extents{s.entriesOf(op.getResult()), s.of(op.getColumns())[0]}";
}

def NonzerosOp : Plan_PlanningOp<"nonzeros", "true", "slice(s.of(op.getDense()), 0, rank)"> {
  let summary = "Where a tensor is not zero";
  let description = [{
    The result has the tensor's leading dimensions, and stores a position if any element of the
    block there is not zero. NaN is not zero; -0.0 is.
  }];
  let arguments = (ins Dense:$dense);
  let results = (outs Positions:$result);
}

def RealignOp : Plan_KernelOp<"realign", "f.alike({1})",
    "s.blocks(s.side(op.getPlan(), op.getReverse() ? 0 : 1), op.getValues())"> {
  let summary = "Reads the values of one pattern at another";
  let description = [{
    From the plan's `from` to its `to`, or back with `reverse`. An entry with no match gets 0.
  }];
  let arguments = (ins Alignment:$plan, Dense:$values, UnitAttr:$reverse);
}

def MergeAddOp : Plan_KernelOp<"merge_add", "f.alike({2, 3})",
    "s.blocks(s.side(op.getLhsPlan(), 1), op.getLhs())"> {
  let summary = "Adds the values of two patterns at a third";
  let description = [{
    `realign(lhsPlan, lhs) + realign(rhsPlan, rhs)` in one pass, or `-` with `subtract`. Both plans
    lead to the same pattern, and the dense dimensions of both operands are equal.
  }];
  let arguments = (ins Alignment:$lhsPlan, Alignment:$rhsPlan, Dense:$lhs, Dense:$rhs,
                       UnitAttr:$subtract);
}

def MergeSplitOp : Plan_KernelOp<"merge_split", "f.alike({2})",
    "s.blocks(s.side(op->getOperand(result), 0), op.getValues())"> {
  let summary = "The gradient of `merge_add`";
  let description = "A reverse `realign` by each plan, in one pass. An unused result is not computed.";
  let arguments = (ins Alignment:$lhsPlan, Alignment:$rhsPlan, Dense:$values);
  let results = (outs Dense:$lhs, Dense:$rhs);
}

def ReadAtOp : Plan_KernelOp<"read_at", "f.share({1}) && f.in(1) >= f.in(0)",
    "Extents{s.entriesOf(op.getPattern())} + slice(s.of(op.getDense()), rankOf(op.getPattern()))"> {
  let summary = "Reads a tensor at a pattern's positions";
  let description = [{
    The leading dimensions of `dense`, one for each of the pattern's, have the pattern's size or
    are 1 and broadcast. The rest become the dense dimensions of the result.
  }];
  let arguments = (ins Positions:$pattern, Dense:$dense);
  let condition = [{SizeCondition{"read_at", {s.of(op.getDense()), s.of(op.getPattern())}}}];
}

def DensifyOp : Plan_KernelOp<"densify", "f.share({1}) && f.in(1) >= 1",
    "s.filled(op.getPattern(), op.getValues())"> {
  let summary = "Fills in zeros around stored values";
  let arguments = (ins Positions:$pattern, Dense:$values);
}

def AddAtOp : Plan_KernelOp<"add_at", "f.share({1}) && f.alike({2}) && f.in(1) >= 1",
    "s.filled(op.getPattern(), op.getValues())"> {
  let summary = "Adds stored values to a tensor";
  let description = [{
    `base` has the shape that `densify` would give. If nothing else needs it, it is updated in
    place, at the cost of the stored entries.
  }];
  let arguments = (ins Positions:$pattern, Dense:$values, Dense:$base);
}
