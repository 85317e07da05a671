// Choosing, joining and sorting entries.
include "Plan/Dialect.td"

def SliceRangeOp : Plan_PureOp<"slice_range", "op.getStep() != 0", "Extents{Extent{2}}"> {
  let summary = "The first position and the length of a Python slice of `size` positions";
  let arguments = (ins Count:$size, SignedCount:$start, SignedCount:$stop, IntegerValue:$step);
  let results = (outs Sizes:$range);
}

def DiagonalShapeOp : Plan_PureOp<"diagonal_shape", "true", Unknown, [GivesSizes]> {
  let summary = "The shape of the diagonals of matrices, or with `inverse` of the square matrices";
  let arguments = (ins Sizes:$shape, Integer<0>:$offset, UnitAttr:$inverse);
  let results = (outs Sizes:$result);
}

def ReadRangeOp : Plan_KernelOp<"read_range", "f.alike({0}) && f.hasAxisBelow(f.out())",
    "withAxis(s.of(op.getInput()), op.getAxis(), s.contents(op.getRange(), 2)[1])"> {
  let summary = "The slices of a tensor at a range, which is a first position and a length";
  let arguments = (ins Dense:$input, Sizes:$range, Integer<0>:$axis, IntegerValue:$step);
}

def FillRangeOp : Plan_KernelOp<"fill_range", "f.alike({0}) && f.hasAxisBelow(f.out())",
    "withAxis(s.of(op.getInput()), op.getAxis(), s.contents(op.getSize(), 1))"> {
  let summary = "Puts a tensor at a range among `size` slices of zeros: the gradient of `read_range`";
  let arguments = (ins Dense:$input, Sizes:$range, Count:$size, Integer<0>:$axis,
                       IntegerValue:$step);
}

def AddRangeOp : Plan_PureOp<"add_range", "f.alike({0, 1}) && f.hasAxisBelow(f.out())",
                             "s.of(op.getBase())"> {
  let summary = "`base` plus a `fill_range` of its shape, in place if nothing else needs it";
  let description = "It comes only after differentiation.";
  let arguments = (ins Dense:$base, Dense:$input, Sizes:$range, Integer<0>:$axis,
                       IntegerValue:$step);
  let results = (outs Dense:$result);
}

def JoinOp : Plan_KernelOp<"join", "areAlike(op.getParts(), op.getResult()) && f.hasAxisBelow(f.out())",
    "withAxis(s.of(op.getParts()[0]), op.getAxis(), s.contents(op.getSize(), 1))"> {
  let summary = "`concat` of tensors, whose sizes along the axis add up to `size`";
  let arguments = (ins Count:$size, Variadic<Dense>:$parts, Integer<0>:$axis);
  let condition = "conditionOf(op, s)";
}

def PickOp
    : Plan_KernelOp<"pick", "f.alike({1})", "s.blocks(s.side(op.getPlan(), 1), op.getValues())"> {
  let summary = "Gives each entry of a plan's result the value of the entry that it comes from";
  let arguments = (ins Picks:$plan, Dense:$values);
}

def UnpickOp
    : Plan_KernelOp<"unpick", "f.alike({1})", "s.blocks(s.side(op.getPlan(), 0), op.getValues())"> {
  let summary = "The gradient of `pick`: repeats add up, and an entry that was left out gets 0";
  let arguments = (ins Picks:$plan, Dense:$values);
}

def SlicePatternOp : Plan_PickingOp<"slice_pattern", "f.hasAxisBelow(f.in(0))",
    "withAxis(s.of(op.getPattern()), op.getAxis(), s.contents(op.getRange(), 2)[1])"> {
  let summary = "`read_range` of a pattern";
  let arguments = (ins Positions:$pattern, Sizes:$range, Integer<0>:$axis, IntegerValue:$step);
}

def ConcatPatternOp : Plan_PickingOp<"concat_pattern",
    "areAlike(op.getParts(), op.getResult()) && f.hasAxisBelow(f.in(0))",
    "withAxis(s.of(op.getParts()[0]), op.getAxis(), unknown(1))"> {
  let summary = "`concat` of patterns, which picks from their values one after the other";
  let arguments = (ins Variadic<Positions>:$parts, Integer<0>:$axis);
  let planSizes = "unknown(1) + s.entriesOf(op.getResult())";
}

def DiagonalOp : Plan_PickingOp<"diagonal", "true", "unknown(rankOf(op.getPattern()) - 1)"> {
  let summary = "The entries on a diagonal of the last two dimensions, as vectors";
  let arguments = (ins Positions:$pattern, Integer<0>:$offset);
}

def EmbedOp : Plan_PlanningOp<"embed", "true",
    "s.contents(op.getShape(), rankOf(op.getPattern()) + 1)", [KeepsEntries]> {
  let summary = "Lays vectors on a diagonal of matrices of `shape`, in the same order";
  let arguments = (ins Positions:$pattern, Sizes:$shape, Integer<0>:$offset);
  let results = (outs Positions:$result);
}

def PruneOp : Plan_PickingOp<"prune", "areScores(op.getValues()) && op.getThreshold() >= 0",
                             "s.of(op.getPattern())"> {
  let summary = "The entries that `prune` keeps";
  let arguments = (ins Positions:$pattern, Dense:$values, NumberValue:$threshold);
}

def TopKOp : Plan_PickingOp<"top_k",
    "areScores(op.getValues()) && f.hasAxisBelow(f.in(0)) && op.getK() >= 0",
    "s.of(op.getPattern())"> {
  let summary = "The entries that `top_k` keeps";
  let arguments = (ins Positions:$pattern, Dense:$values, IntegerValue:$k, Integer<0>:$axis,
                       UnitAttr:$magnitude);
}

def ArgsortOp : Plan_PureOp<"argsort", "areScores(op.getInput()) && f.has(op.getResult(), DType::I64)",
                            "s.of(op.getInput())"> {
  let summary = "The positions of `sparse.sort` along the last dimension";
  let arguments = (ins Dense:$input, UnitAttr:$descending);
  let results = (outs Dense:$result);
}

def PermuteOp : Plan_KernelOp<"permute",
    "f.alike({0}) && f.in(1) == f.out() && f.has(op.getPositions(), DType::I64)",
    "s.of(op.getInput())", [Multilinear]> {
  let summary = "Reads each line at the positions of an `argsort`, or with `inverse` writes it there";
  let arguments = (ins Dense:$input, Dense:$positions, UnitAttr:$inverse);
}

def UniqueOp : Plan_PureOp<"unique",
    "f.in(0) == 1 && f.share({0}) && !isInexact(op.getInput().getType()) && "
    "f.has(op.getPlaces(), DType::I64)",
    "result == 0 ? unknown(1) : s.of(op.getInput())"> {
  let summary = "As `sparse.unique`";
  let arguments = (ins Dense:$input);
  let results = (outs Dense:$distinct, Dense:$places);
}
