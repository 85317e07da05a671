// What `--sparse-shard` and `--sparse-checkpoint` write. A *division* says which rows of a split
// value this rank has, as the three sizes `[total, first, last)`. Every rank must reach the
// *collective* ops in the same order.
include "Base.td"

class Sparse_ShardOp<string mnemonic, string rule = "true", list<Trait> traits = []>
    : Sparse_LoweredOp<"shard." # mnemonic, rule, traits>;
class Sparse_EffectOp<string mnemonic, string rule = "true">
    : Sparse_CheckedOp<mnemonic, "[[maybe_unused]] Form f{op}; requireForm(" # rule # ")", []>;

defvar Exchange = Plan<"exchange">;

def ShardDivideOp : Sparse_ShardOp<"divide"> {
  let summary = "The division of so many rows: that of the arguments with as many, or an even one";
  let arguments = (ins Count:$total);
  let results = (outs Sizes:$division);
}

def ShardLocateOp : Sparse_ShardOp<"locate"> {
  let summary = "Collective: the division in which this rank has `count` rows";
  let arguments = (ins Count:$count);
  let results = (outs Sizes:$division);
}

def ShardFitOp : Sparse_ShardOp<"fit"> {
  let summary = "The division, if it is of `size` rows; or all of a `size` of 1, which broadcasts";
  let arguments = (ins Sizes:$division, Count:$size);
  let results = (outs Sizes:$result);
}

def ShardReshapeOp : Sparse_ShardOp<"reshape"> {
  let summary = "This rank's part of the shape `requested`, which must keep the rows";
  let arguments = (ins Sizes:$division, Sizes:$shape, Sizes:$requested);
  let results = (outs Sizes:$result);
}

def ShardRequireSameOp : Sparse_EffectOp<"shard.require_same"> {
  let summary = "Fails unless two divisions are of as many rows";
  let arguments = (ins Sizes:$lhs, Sizes:$rhs);
}

def ShardRequireOp : Sparse_EffectOp<"shard.require",
                                     "f.in(0) == 0 && elementOf(op.getFlaws().getType()).isInteger(64)"> {
  let summary = "Fails with the message unless this rank counts no flaws";
  let arguments = (ins Dense:$flaws, StrAttr:$message);
}

def ShardCheckOp : Sparse_ShardOp<"check", "f.in(0) == f.out() && f.share({0}) && "
    "int64_t(op.getAxis()) < f.out() && isInteger(describe(op.getInput()).dtype)"> {
  let summary = "Its operand, unless an op would refuse an element, and count from this rank's first";
  let description = "`bound` limits an index or a label. For a divisor it counts the numerators.";
  let arguments = (ins Dense:$input, Sizes:$division, Count:$bound, Integer<0>:$axis,
                       Choice<["index", "label", "divisor"]>:$role);
  let results = (outs Dense:$result);
}

def ShardExpectCloseOp : Sparse_EffectOp<"shard.expect_close",
    "f.in(0) == f.in(1) && int64_t(op.getAxis()) < f.in(0)"> {
  let summary = "Collective: `expect_close` of values that are split along `axis`";
  let arguments = (ins Shaped:$got, Shaped:$want, Sizes:$division, Integer<0>:$axis,
                       NumberValue:$atol, NumberValue:$rtol);
}

def ShardVaryOp : Sparse_ShardOp<"vary", "f.in(0) == f.out() && f.share({0})"> {
  let summary = "A replicated tensor, for work that differs between ranks; its gradient is `sum`";
  let arguments = (ins Dense:$input);
  let results = (outs Dense:$result);
}

def ShardSumOp : Sparse_ShardOp<"sum", "f.in(0) == f.out() && f.share({0})"> {
  let summary = "Collective: the sum over the ranks, in a fixed order";
  let arguments = (ins Dense:$input);
  let results = (outs Dense:$result);
}

def ShardExtremeOp : Sparse_ShardOp<"extreme", "f.alike({0})"> {
  let summary = "Collective: `reduce_to` over all ranks, some of which may have no rows";
  let arguments = (ins Dense:$input, Sizes:$shape, Choice<["max", "min"]>:$reduce);
  let results = (outs Dense:$result);
}

def ShardColumnsOp : Sparse_ShardOp<"plan.columns", "f.in(0) == 2 && f.out(1) == 2", [PlanOp]> {
  let summary = "A matrix without its empty columns, and the numbers that the others had";
  let arguments = (ins Positions:$pattern);
  let results = (outs Sizes:$columns, Positions:$result);
}

def ShardBorderOp : Sparse_ShardOp<"plan.border", "f.in(0) == 2 && f.out(1) == 2", [PlanOp]> {
  let summary = "The entries in other ranks' columns, without empty rows and columns";
  let description = "The plan's items are the operand's entries, and its groups the result's.";
  let arguments = (ins Positions:$pattern, Sizes:$division);
  let results = (outs Sizes:$columns, Positions:$result, Sizes:$rows, Grouping:$plan);
}

def ShardDistinctOp : Sparse_ShardOp<"plan.distinct", "f.in(0) == f.out(1) && "
    "elementOf(op.getPositions().getType()).isInteger(64)", [PlanOp]> {
  let summary = "Collective: the rows that an index names, and the index as positions among those";
  let arguments = (ins Indices:$index, Sizes:$division);
  let results = (outs Sizes:$rows, Indices:$positions);
}

def ShardExchangeOp : Sparse_ShardOp<"plan.exchange", "true", [PlanOp]> {
  let summary = "Collective: asks the owners for the ascending rows `needed`";
  let description = "`sent` lists the rows of its own that this rank is asked for, rank by rank.";
  let arguments = (ins Sizes:$needed, Sizes:$division);
  let results = (outs Exchange:$plan, Sizes:$sent);
}

def ShardRedivideOp : Sparse_ShardOp<"plan.redivide", "true", [PlanOp]> {
  let summary = "Collective: the exchange that takes all rows from one division to another";
  let arguments = (ins Sizes:$from, Sizes:$to);
  let results = (outs Exchange:$plan);
}

class Sparse_TransferOp<string mnemonic> : Sparse_ShardOp<mnemonic, "f.alike({1})"> {
  let arguments = (ins Exchange:$plan, Dense:$input, UnitAttr:$reverse);
  let results = (outs Dense:$result);
}

def ShardSendOp : Sparse_TransferOp<"send"> {
  let summary = "Collective: starts to move rows to the ranks that need them, or back from those";
  let description = "Only `receive` may read the result, which is still being filled.";
}

def ShardReceiveOp : Sparse_TransferOp<"receive"> {
  let summary = "Waits for the result of a `send`";
}

def ShardIterateOp : Sparse_ShardOp<"iterate", "f.in(0) == 2 && f.in(1) == 1 && f.out() == 2 && "
    "f.in(3) == 1 && f.alike({2}) && f.share({1, 3}) && isInexact(op.getType()) && "
    "!isHalf(describe(op.getResult()).dtype)"> {
  let summary = "Collective: `iterate` by CG, on a pattern from `plan.columns`";
  let arguments = (ins Positions:$pattern, Dense:$values, Dense:$rhs, Dense:$inverse_diagonal,
                       Exchange:$plan, Sizes:$sent, Sizes:$division, NumberValue:$tolerance,
                       OptionalAttr<IntegerValue>:$max_iterations, UnitAttr:$adjoint,
                       UnitAttr:$backward);
  let results = (outs Dense:$result);
}

// `repeats` marks a loop that a run may come to more than once. `positions` gives each value's place
// among the arguments of the loop's first region, and `split` lists the values that are split by rows.
defvar CheckpointArguments = (ins Variadic<Shaped>:$values, Integer<0>:$loop, UnitAttr:$repeats,
                                  I64ArrayAttr:$positions, OptionalAttr<I64ArrayAttr>:$split);
defvar HasPositions = "op.getPositions().size() == op->getNumOperands()";

def CheckpointSaveOp : Sparse_EffectOp<"checkpoint.save", HasPositions> {
  let summary = "Collective: writes a loop's carried values, if it is time to";
  let arguments = CheckpointArguments;
}

def CheckpointRestoreOp : Sparse_EffectOp<"checkpoint.restore",
    HasPositions # " && llvm::equal(op->getOperandTypes(), op->getResultTypes())"> {
  let summary = "Collective: the values last saved for a loop, or else the operands";
  let arguments = CheckpointArguments;
  let results = (outs Variadic<Shaped>:$restored);
}
