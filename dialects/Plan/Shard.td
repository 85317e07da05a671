// What `--sparse-shard` writes. A *division* says which rows of a split value this rank has, as the
// three sizes `[total, first, last)`. Every rank must reach the *collective* ops in the same order.
//
// A division counts *places*: positions in the ranks' rows, one rank after the other. A partition may
// put the user's rows at other places than their numbers. An *order* then gives the user's number of
// each of this rank's rows, less `first`. It is empty where each row is at its own number.
include "Plan/Dialect.td"

class Plan_ShardOp<string mnemonic, string form, string sizes, list<Trait> traits = []>
    : Plan_PureOp<"shard." # mnemonic, form, sizes, traits # [OfRanks]>;
class Plan_ShardPlanningOp<string mnemonic, string form, string sizes, list<Trait> traits = []>
    : Plan_ShardOp<mnemonic, form, sizes, traits # [Planning]> {
  let callee = "shard_plan_" # mnemonic;
}

defvar Exchange = Plan<"exchange", "Exchange">;
defvar OfDivision = "Extents{Extent{3}}";

def ShardDivideOp : Plan_ShardOp<"divide", "true", OfDivision> {
  let summary = "The division of so many rows: that of the arguments with as many, or an even one";
  let arguments = (ins Count:$total);
  let results = (outs Sizes:$division);
}

def ShardLocateOp : Plan_ShardOp<"locate", "true", OfDivision> {
  let summary = "Collective: the division in which this rank has `count` rows";
  let arguments = (ins Count:$count);
  let results = (outs Sizes:$division);
}

def ShardFitOp : Plan_ShardOp<"fit", "true", OfDivision> {
  let summary = "The division, if it is of `size` rows; or all of a `size` of 1, which broadcasts";
  let arguments = (ins Sizes:$division, Count:$size);
  let results = (outs Sizes:$result);
}

def ShardNumbersOp : Plan_ShardPlanningOp<"numbers", "true", Unknown> {
  let summary = "The user's numbers of this rank's rows";
  let arguments = (ins Sizes:$division);
  let results = (outs RowNumbers:$numbers);
}

def ShardOrderOp : Plan_ShardPlanningOp<"order", "true", Unknown> {
  let summary = "The order of this rank's rows";
  let arguments = (ins Sizes:$division);
  let results = (outs RowNumbers:$order);
}

def ShardEntryOrderOp : Plan_ShardPlanningOp<"entry_order", "true", Unknown> {
  let summary = "Collective: the order of the entries of a pattern that is split by rows";
  let description = "With the `plan` of its `renumber`, that of the renumbered pattern's entries.";
  let arguments = (ins Positions:$pattern, Sizes:$division, Optional<Grouping>:$plan);
  let results = (outs RowNumbers:$order);
}

def ShardCutOp : Plan_ShardPlanningOp<"cut", "true", None> {
  let summary = "The plan whose items are all rows, and whose groups are this rank's";
  let arguments = (ins Sizes:$division);
  let results = (outs Grouping:$plan);
}

def ShardRenumberOp : Plan_RegroupingOp<"shard.renumber", "f.in(0) == f.out(1) && f.hasAxisBelow(f.in(0))",
    "s.of(op.getPattern())", [OfRanks, KeepsEntries]> {
  let summary = "Collective: a pattern with places for the user's numbers along `axis`";
  let callee = "shard_plan_renumber";
  let arguments = (ins Positions:$pattern, Integer<0>:$axis);
}

def ShardReshapeOp : Plan_ShardOp<"reshape", "true", Unknown> {
  let summary = "This rank's part of the shape `requested`, which must keep the rows";
  let arguments = (ins Sizes:$division, Sizes:$shape, SignedSizes:$requested);
  let results = (outs Sizes:$result);
}

def ShardRequireSameOp : Plan_EffectOp<"shard.require_same"> {
  let summary = "Fails unless two divisions are of as many rows";
  let arguments = (ins Sizes:$lhs, Sizes:$rhs);
}

def ShardRequireOp
    : Plan_EffectOp<"shard.require", "f.in(0) == 0 && f.has(op.getFlaws(), DType::I64)"> {
  let summary = "Fails with the message unless this rank counts no flaws";
  let arguments = (ins Count:$flaws, StrAttr:$message);
}

def ShardCheckOp : Plan_ShardOp<"check",
    "f.share({0}) && f.hasAxisBelow(f.in(0)) && !isInexact(op.getType())", "s.of(op.getInput())"> {
  let summary = "Its operand, unless an op would refuse an element, and give its position on this rank";
  let description = "`bound` limits an index, a label or a group. For a divisor it counts the numerators.";
  let arguments = (ins Dense:$input, Sizes:$division, RowNumbers:$order, Count:$bound,
                       Integer<0>:$axis, Choice<["index", "label", "divisor", "group"]>:$role);
  let results = (outs Dense:$result);
}

def ShardSegmentsOp : Plan_ShardOp<"segments", "f.in(0) == 1", None, [GivesSizes]> {
  let summary = "How many of the `segments` this rank owns, if its `share` of the index is in range";
  let arguments = (ins Indices:$index, Sizes:$share, Sizes:$segments);
  let results = (outs Count:$result);
}

def ShardExpectCloseOp : Plan_EffectOp<"shard.expect_close",
    "f.in(0) == f.in(1) && f.hasAxisBelow(f.in(0))", None, [WholeValues]> {
  let summary = "Collective: `expect_close` of values that are split along `axis`";
  let arguments = (ins Shaped:$got, Shaped:$want, Sizes:$division, Integer<0>:$axis,
                       NumberValue:$atol, NumberValue:$rtol);
}

def ShardVaryOp : Plan_ShardOp<"vary", "f.share({0})", "s.of(op.getInput())", [Differentiable]> {
  let summary = "A replicated tensor, for work that differs between ranks; its gradient is `sum`";
  let arguments = (ins DenseAnywhere:$input);
  let results = (outs Dense:$result);
}

def ShardSumOp : Plan_ShardOp<"sum", "f.share({0})", "s.of(op.getInput())", [Differentiable]> {
  let summary = "Collective: the sum over the ranks, in a fixed order";
  let arguments = (ins Dense:$input);
  let results = (outs Dense:$result);
}

def ShardExtremeOp : Plan_ShardOp<"extreme", "f.alike({0})", Unknown, [Differentiable]> {
  let summary = "Collective: `reduce_to` over all ranks, some of which may have no rows";
  let arguments = (ins Dense:$input, Sizes:$shape, Choice<["max", "min"]>:$reduce);
  let results = (outs Dense:$result);
}

def ShardColumnsOp : Plan_ShardPlanningOp<"columns", "f.in(0) == 2",
    "result == 0 ? unknown(1) : slice(s.of(op.getPattern()), 0, 1) + unknown(1)", [KeepsEntries]> {
  let summary = "A matrix without its empty columns, and the numbers that the others had";
  let arguments = (ins Positions:$pattern);
  let results = (outs RowNumbers:$columns, Positions:$result);
}

def ShardBorderOp : Plan_ShardPlanningOp<"border", "f.in(0) == 2 && f.out(1) == 2", Unknown> {
  let summary = "The entries in other ranks' columns, without empty rows and columns";
  let description = "The plan's items are the operand's entries, and its groups the result's.";
  let arguments = (ins Positions:$pattern, Sizes:$division);
  let results = (outs RowNumbers:$columns, Positions:$result, RowNumbers:$rows, Grouping:$plan);
}

def ShardDistinctOp : Plan_ShardPlanningOp<"distinct",
    "f.in(0) > 0 && f.in(0) == f.out(1) && f.has(op.getPositions(), DType::I64)",
    "result == 0 ? unknown(1) : s.of(op.getIndex())"> {
  let summary = "Collective: the places that an index names, and the index as positions among those";
  let arguments = (ins Indices:$index, Sizes:$division);
  let results = (outs RowNumbers:$rows, Indices:$positions);
}

def ShardExchangeOp : Plan_ShardPlanningOp<"exchange", "true", Unknown> {
  let summary = "Collective: asks the owners for the rows at the ascending places `needed`";
  let description = "`sent` lists the rows of its own that this rank is asked for, rank by rank.";
  let arguments = (ins RowNumbers:$needed, Sizes:$division);
  let results = (outs Exchange:$plan, RowNumbers:$sent);
}

def ShardRedivideOp : Plan_ShardPlanningOp<"redivide", "true", None> {
  let summary = "Collective: takes all rows from one division, with its `order`, to another";
  let description = [{
    They pass through `pack`, the exchange and `unpack`. With `in_order` each goes to its own number,
    wherever the partition would put it.
  }];
  let arguments = (ins Sizes:$from, RowNumbers:$order, Sizes:$to, UnitAttr:$in_order);
  let results = (outs Grouping:$pack, Exchange:$plan, Grouping:$unpack);
}

class Plan_TransferOp<string mnemonic, string sizes>
    : Plan_ShardOp<mnemonic, "f.alike({1})", sizes, [Differentiable]> {
  let arguments = (ins Exchange:$plan, Dense:$input, UnitAttr:$reverse);
  let results = (outs Dense:$result);
}

def ShardSendOp : Plan_TransferOp<"send", "s.blocks(Extent{kAnySize}, op.getInput())"> {
  let summary = "Collective: starts to move rows to the ranks that need them, or back from those";
  let description = "Only `receive` may read the result, which is still being filled.";
}

def ShardReceiveOp : Plan_TransferOp<"receive", "s.of(op.getInput())"> {
  let summary = "Waits for the result of a `send`";
}

def ShardPreconditionOp : Plan_ShardOp<"precondition", "isSolvable(op.getPattern(), op.getValues()) && "
    "f.in(0) == 2 && areAlike(op.getInverseDiagonal(), op.getValues())", None> {
  let summary = "Collective: `precondition` for CG, on a pattern from `plan.columns`, without checks";
  let arguments = !con((ins Positions:$pattern, Dense:$values, Dense:$inverse_diagonal,
                            Exchange:$plan, RowNumbers:$sent, Sizes:$division), PreconditionerKind);
  let results = (outs Preconditioner:$preconditioner);
}

def ShardIterateOp : Plan_ShardOp<"iterate", "isSolvable(op.getPattern(), op.getValues()) && "
    "f.in(0) == 2 && f.in(2) == 2 && f.share({1, 2}) && (!op.getGuess() || f.alike({6}))",
    "s.of(op.getRhs())", [Differentiable]> {
  let summary = "Collective: `iterate` by CG. Only the gradient needs the exchange itself";
  let arguments = (ins Positions:$pattern, Dense:$values, Dense:$rhs, Preconditioner:$preconditioner,
                       Exchange:$plan, RowNumbers:$sent, Optional<Dense>:$guess,
                       NumberValue:$tolerance, OptionalAttr<IntegerValue>:$max_iterations,
                       UnitAttr:$adjoint, UnitAttr:$backward);
  let results = (outs Dense:$result);
}
