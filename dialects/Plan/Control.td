// Inspection, loop caches, tapes and checkpoints.
include "Plan/Dialect.td"

def StopGradientOp
    : Plan_Op<"stop_gradient", "f.passesOn()", "s.of(op.getInput())", [NoMemoryEffect]> {
  let summary = "The identity, without a gradient; `--sparse-autodiff` removes it";
  let arguments = (ins Dense:$input);
  let results = (outs Dense:$result);
}

def SurrogateOp : Plan_Op<"surrogate", "f.alike({0, 1})", "s.of(op.getInput())",
                          [NoMemoryEffect, Differentiable]> {
  let summary = "`input`, with the derivatives of `surrogate`; `--sparse-autodiff` removes it";
  let arguments = (ins Dense:$input, Dense:$surrogate);
  let results = (outs Dense:$result);
}

def PrintOp : Plan_EffectOp<"print", "true", None, [WholeValues]> {
  let summary = "As `sparse.print`";
  let arguments = (ins Shaped:$input, OptionalAttr<StrAttr>:$label);
}

def ExpectCloseOp : Plan_EffectOp<"expect_close", "f.in(0) == f.in(1)", None, [WholeValues]> {
  let summary = "As `sparse.expect_close`";
  let arguments = !con((ins AnyValue:$got, AnyValue:$want), Tolerances);
}

def RequireOp : Plan_Op<"require", "true", None, [Assertion, Bookkeeping]> {
  let summary = "Fails with the message unless the condition holds";
  let arguments = (ins I1:$condition, StrAttr:$message);
}

defvar LoopCache = Plan<"cache", "LoopCache">;

def CacheNewOp : Plan_EffectOp<"cache.new", "true", None, [Bookkeeping]> {
  let summary = "An empty cache for work that is the same in every iteration of a loop";
  let description = "`keep` says when the runtime may empty it again; see `runtime::LoopCache`.";
  let arguments = (ins Choice<["in_budget", "until_full", "always"]>:$keep);
  let results = (outs LoopCache:$cache);
}

def CacheHasOp : Plan_Op<"cache.has", "true", None, [Bookkeeping]> {
  let summary = "Whether the cache is filled; it stays so until the next op that takes memory";
  let arguments = (ins LoopCache:$cache);
  let results = (outs I1:$result);
}

def CacheGetOp : Plan_Op<"cache.get", "areObjects(op->getResultTypes())", "infer(op, s, result)"> {
  let summary = "The values of a filled cache";
  let arguments = (ins LoopCache:$cache);
  let results = (outs Variadic<AnyType>:$values);
}

def CachePutOp
    : Plan_EffectOp<"cache.put", "areObjects(op->getOperandTypes())", None, [Bookkeeping]> {
  let summary = "Fills a cache, which refers to the values and copies nothing";
  let arguments = (ins LoopCache:$cache, Variadic<AnyType>:$values);
}

def TapeNewOp : Plan_PureOp<"tape.new", "true", None, [Trivial]> {
  let summary = "An empty tape";
  let results = (outs Tape:$result);
}

def TapePushOp : Plan_KernelOp<"tape.push", "areObjects(op->getOperandTypes())", None> {
  let summary = "A tape with one more frame, which refers to the values and copies nothing";
  let arguments = (ins Tape:$tape, Variadic<AnyType>:$values);
  let results = (outs Tape:$result);
}

def TapePopOp
    : Plan_KernelOp<"tape.pop", "areObjects(op->getResultTypes())", Unknown, [SharesMemory]> {
  let summary = "A tape without its last frame, and that frame's values";
  let arguments = (ins Tape:$tape);
  let results = (outs Tape:$rest, Variadic<AnyType>:$values);
}

def TapeZerosOp : Plan_KernelOp<"tape.zeros", "true", None> {
  let summary = "The zero cotangent of a tape";
  let description = [{
    Each frame has zeros for the real and complex tensors and the tapes of the operand's. A `filler`
    takes the place of each tensor of zeros.
  }];
  let arguments = (ins Tape:$tape, Optional<Shaped>:$filler);
  let results = (outs Tape:$result);
}

// `repeats` marks a loop that a run may come to more than once. `positions` gives each value's place
// among the arguments of the loop's first region, and `split` lists the values that are split by rows.
class Plan_CheckpointOp<string mnemonic, string form>
    : Plan_EffectOp<mnemonic, "op.getPositions().size() == op->getNumOperands() && " # form, Unknown,
                    [WholeValues]> {
  let arguments = (ins Variadic<Shaped>:$values, Integer<0>:$loop, UnitAttr:$repeats,
                       I64ArrayAttr:$positions, OptionalAttr<I64ArrayAttr>:$split);
}

def CheckpointSaveOp : Plan_CheckpointOp<"checkpoint.save", "true"> {
  let summary = "Collective: writes a loop's carried values, if it is time to";
}

def CheckpointRestoreOp : Plan_CheckpointOp<"checkpoint.restore",
                                            "llvm::equal(op->getOperandTypes(), op->getResultTypes())"> {
  let summary = "Collective: the values last saved for a loop, or else the operands";
  let results = (outs Variadic<Shaped>:$restored);
}
