// Convolution and pooling of point clouds.
include "Plan/Dialect.td"

defvar Neighbours = Plan<"neighbours", "Neighbours">;

// How a window of the sizes `window` slides: `padding` has a pair for each axis.
defvar Sliding = (ins Sizes:$window, I64ArrayAttr:$strides, I64ArrayAttr:$padding,
                      I64ArrayAttr:$dilations);

def WindowsOp : Plan_PlanningOp<"windows", "true",
    "slice(s.of(op.getPattern()), 0, 1) + unknown(rankOf(op.getPattern()) - 1)"> {
  let summary = "The places of a sliding window at which it holds an entry of the pattern";
  let arguments = !con((ins Positions:$pattern), Sliding);
  let results = (outs Positions:$result);
}

def NeighboursOp : Plan_PlanningOp<"neighbours", "f.in(0) == f.in(1)", None> {
  let summary = "For each entry of `to` and each tap of its window, the entry of `from` there";
  let description = "With `submanifold` the window is centred, and both patterns have one shape.";
  let arguments = !con((ins Positions:$from, Positions:$to), Sliding, (ins UnitAttr:$submanifold));
  let results = (outs Neighbours:$plan);
  let planSizes = "Extents{s.entriesOf(op.getFrom()), s.entriesOf(op.getTo())}";
}

def ConvolveOp : Plan_KernelOp<"convolve",
    "f.alike({1}) && f.share({2}) && f.in(2) > 2 && isInexact(op.getType())", "infer(op, s)",
    [Multilinear, MayRoundToTf32]> {
  let summary = "Adds up each entry's neighbours, each times the weights of its tap";
  let description = [{
    From the plan's `from` to its `to`. With `reverse` it is the transpose of that linear map, which
    conjugates nothing.
  }];
  let arguments = (ins Neighbours:$plan, Dense:$values, Dense:$weights, IntegerValue:$groups,
                       UnitAttr:$reverse);
}

def CorrelateOp : Plan_KernelOp<"correlate",
    "f.share({1, 2}) && f.in(1) == 2 && f.in(2) == 2 && f.out() > 2 && isInexact(op.getType())",
    "s.contents(op.getShape(), rank)",
    [Multilinear, MayRoundToTf32]> {
  let summary = "The gradient of `convolve` for its weights, which have the sizes `shape`";
  let description = "For each tap, the sum of the outer products of neighbours. It conjugates nothing.";
  let arguments = (ins Neighbours:$plan, Dense:$from, Dense:$to, Sizes:$shape, IntegerValue:$groups);
}

def PoolMaxOp : Plan_KernelOp<"pool_max",
    "f.share({1}) && f.in(1) == 2 && f.has(op.getWinners(), DType::I32)",
    "s.blocks(s.side(op.getPlan(), 1), op.getValues())"> {
  let summary = "The largest of each entry's neighbours, and which entry that is, by channel";
  let description = "A NaN wins, and so does the first of equals. Unused winners are not stored.";
  let arguments = (ins Neighbours:$plan, Dense:$values);
  let results = (outs Dense:$result, Dense:$winners);
}

def PoolRouteOp : Plan_KernelOp<"pool_route",
    "f.share({2}) && f.in(1) == 2 && f.in(2) == 2 && f.has(op.getWinners(), DType::I32)",
    "s.blocks(s.side(op.getPlan(), op.getReverse() ? 0 : 1), op.getValues())"> {
  let summary = "Reads values at the winners of a `pool_max`, or with `reverse` adds them there";
  let arguments = (ins Neighbours:$plan, Dense:$winners, Dense:$values, UnitAttr:$reverse);
}

def PoolMeanOp : Plan_KernelOp<"pool_mean",
    "f.share({1}) && f.in(1) == 2 && isInexact(op.getType())",
    "s.blocks(s.side(op.getPlan(), op.getReverse() ? 0 : 1), op.getValues())"> {
  let summary = "The mean of each entry's neighbours, or with `reverse` the transpose of that map";
  let arguments = (ins Neighbours:$plan, Dense:$values, UnitAttr:$reverse);
}
