// Reading and adding at an index. A grouping turns each scatter into a gather.
include "Plan/Dialect.td"

def GatherOp : Plan_KernelOp<"gather", "f.share({0}) && f.hasAxisBelow(f.in(0))",
    "withAxis(s.of(op.getInput()), op.getAxis(), s.of(op.getIndex()))",
    [Multilinear]> {
  let summary = "NumPy's `take`; a negative index wraps once";
  let arguments = (ins Dense:$input, Indices:$index, Integer<0>:$axis);
}

def GroupOp : Plan_PlanningOp<"group", "true", None> {
  let summary = "Sorts an index by the place it points to";
  let description = [{
    The items are the elements of `index`, in its shape, and there are `size` groups. An index
    wraps or fails as in `gather`; with `strict`, a negative one fails. The sort waits for its first use.
  }];
  let arguments = (ins Indices:$index, Count:$size, UnitAttr:$strict);
  let results = (outs Grouping:$plan);
  let planSizes = "s.contents(op.getSize(), 1) + s.of(op.getIndex())";
}

def RowsOp : Plan_PlanningOp<"rows", "true", "s.contents(op.getSize(), 1)"> {
  let summary = "The distinct places that an index points to";
  let description = [{
    Like `plan.group`, but its groups are the entries of the result, a pattern of shape `[size]`. It
    costs nothing for the places that the index leaves alone.
  }];
  let arguments = (ins Indices:$index, Count:$size);
  let results = (outs Grouping:$plan, Positions:$result);
  let planSizes = "Extents{s.entriesOf(op.getResult())} + s.of(op.getIndex())";
}

def CompactOp : Plan_PlanningOp<"compact", "true", None, [GivesSizes]> {
  let summary = "Leaves out the empty groups of a list of items";
  let description = [{
    `toUsed` takes the items to `count` groups, none of which is empty, and `toAll` takes those to
    the groups of `input`. If few items share a group, each gets one of its own instead.
  }];
  let arguments = (ins Grouping:$input);
  let results = (outs Grouping:$toUsed, Grouping:$toAll, Count:$count);
  let planSizes = "result == 0 ? s.contents(op.getCount(), 1) + s.side(op.getInput(), 1) "
                  ": Extents{s.side(op.getInput(), 0)} + s.contents(op.getCount(), 1)";
}

def GroupPairsOp : Plan_PlanningOp<"group_pairs", "true", None, [GivesSizes]> {
  let summary = "Groups a list of items by two groupings at once";
  let description = [{
    `toPairs` takes the items to the `count` distinct pairs of groups that they are in. `toFirst` and
    `toSecond` take each pair to its two groups. An operand with one item broadcasts.
  }];
  let arguments = (ins Grouping:$first, Grouping:$second);
  let results = (outs Grouping:$toPairs, Grouping:$toFirst, Grouping:$toSecond, Count:$count);
  let planSizes =
      "result == 0 ? s.contents(op.getCount(), 1) + "
      "join(s.side(op.getFirst(), 1), s.side(op.getSecond(), 1)) "
      ": Extents{s.side(op->getOperand(result - 1), 0)} + s.contents(op.getCount(), 1)";
}

def GroupSumOp : Plan_KernelOp<"group_sum",
    "f.share({1, 2}) && f.hasAxisBelow(f.out()) && f.out() <= f.in(1) + 1", "infer(op, s)"> {
  let summary = "Adds up the items of each group";
  let description = [{
    `[outer..., items..., inner...]` to `[outer..., groups, inner...]`, where `axis` is the number
    of outer dimensions. An empty group gives 0. With `base`, of the result's shape, the sums are
    added to it, in place if nothing else needs it.
  }];
  let arguments = (ins Grouping:$plan, Dense:$values, Optional<Dense>:$base, Integer<0>:$axis);
}

def GroupExtremeOp : Plan_KernelOp<"group_extreme",
    "f.alike({1}) && !isComplex(describe(op.getValues()).dtype)",
    "Extents{s.side(op.getPlan(), 0)} + slice(s.of(op.getValues()), 1)"> {
  let summary = "The largest or smallest of the items of each group";
  let description = "`[items, inner...]` to `[groups, inner...]`. An empty group gives 0; a NaN wins.";
  let arguments = (ins Grouping:$plan, Dense:$values, Choice<["max", "min"]>:$reduce);
}

def GroupSpreadOp : Plan_KernelOp<"group_spread",
    "f.share({1}) && f.hasAxisBelow(f.in(1)) && f.in(1) <= f.out() + 1", "infer(op, s)"> {
  let summary = "Gives each item its group's value: the gradient of `group_sum`";
  let description = [{
    `[outer..., groups, inner...]` to `[outer..., items..., inner...]`. An item in no group gets 0.
  }];
  let arguments = (ins Grouping:$plan, Dense:$values, Integer<0>:$axis);
}

def GatherPatternOp : Plan_PickingOp<"gather_pattern", "f.hasAxisBelow(f.in(0)) && f.in(1) == 1",
    "withAxis(s.of(op.getPattern()), op.getAxis(), s.of(op.getIndex()))"> {
  let summary = "`gather` of a pattern";
  let arguments = (ins Positions:$pattern, Indices:$index, Integer<0>:$axis);
}

def ScatterPatternOp : Plan_RegroupingOp<"scatter_pattern", "f.hasAxisBelow(f.in(0)) && f.in(1) == 1",
    "withAxis(s.of(op.getPattern()), op.getAxis(), s.contents(op.getSize(), 1))"> {
  let summary = "Moves each entry to the coordinate, one of `size`, that the index has for its own";
  let arguments = (ins Positions:$pattern, Indices:$index, Count:$size, Integer<0>:$axis);
}
