// Constants, sizes and their checks, and the same values in another shape. Sizes are worked out on
// the host by ops of their own, so that they leave loops in which values change.
include "Plan/Dialect.td"

def ConstantOp : Plan_PureOp<"constant", "isWellFormed(op)",
    "constants(describe(op.getValue().getType()).shape)", [Trivial, Bookkeeping]> {
  let summary = "`arith.constant` of a tensor";
  let arguments = (ins ElementsAttr:$value);
  let results = (outs Dense:$result);
  let siteAttributes = (ins I64ArrayAttr:$shape, StrAttr:$bytes);
}

def BoxOp : Plan_Op<"box", "isWellFormed(op)", "constants(toIntegers(op.getShape()))",
                    [NoMemoryEffect, Trivial, Differentiable]> {
  let summary = "`tensor.from_elements`";
  let arguments = (ins Variadic<AnyType>:$elements, I64ArrayAttr:$shape);
  let results = (outs Dense:$result);
}

def ShapeOp : Plan_PureOp<"shape", "true", "Extents{Extent{rankOf(op.getInput())}}",
                          [Trivial, Bookkeeping]> {
  let summary = "All sizes";
  let arguments = (ins Shaped:$input);
  let results = (outs Sizes:$result);
}

def MakeShapeOp : Plan_PureOp<"make_shape", "isWellFormed(op)",
    "Extents(rank, Extent{std::ssize(op.getSizes())})", [Trivial, Bookkeeping]> {
  let summary = "Sizes put together on the host";
  let description = [{
    Starts from `sizes`. Each triple `(i, source, j)` of `picks` then sets size `i`, if that is 1,
    to element `j` of that source. So several picks for one size broadcast; the op whose shape this
    is checks that they fit.
  }];
  let arguments = (ins Variadic<CountOrSizes>:$sources, I64ArrayAttr:$sizes, I64ArrayAttr:$picks);
  let results = (outs CountOrSizes:$result);
}

def CountElementsOp : Plan_PureOp<"count_elements", "true", None, [GivesSizes, Bookkeeping]> {
  let summary = "The product of sizes";
  let arguments = (ins Sizes:$shape);
  let results = (outs Count:$result);
}

def AddSizesOp : Plan_PureOp<"add_sizes", "true", None, [GivesSizes]> {
  let summary = "The sum of sizes";
  let arguments = (ins Variadic<Count>:$sizes);
  let results = (outs Count:$result);
}

def InferSizesOp : Plan_PureOp<"infer_sizes", "true", "s.of(op.getSizes())", [GivesSizes]> {
  let summary = "The shape that `reshape` to `sizes`, one of which may be -1, gives `shape`";
  let arguments = (ins Sizes:$shape, SignedSizes:$sizes);
  let results = (outs Sizes:$result);
}

class Plan_CheckingOp<string mnemonic, string form, string sizes>
    : Plan_KernelOp<mnemonic, form, sizes, [ChecksOperand, KeepsEntries, SharesMemory]>;

def RefineOp : Plan_CheckingOp<"refine", "f.passesOn() && std::ssize(op.getSizes()) == f.out()",
    "withConstants(s.of(op.getInput()), toIntegers(op.getSizes()))"> {
  let summary = "The operand under another type, if it has the sizes that a type declared";
  let description = "A size of -1 stands for `?`.";
  let arguments = (ins Shaped:$input, I64ArrayAttr:$sizes);
  let results = (outs Shaped:$result);
  let condition =
      [{SizeCondition{"refine", {s.of(op.getInput()), constants(toIntegers(op.getSizes()))}}}];
}

def CheckShapeOp
    : Plan_CheckingOp<"check_shape", "f.passesOn()", "s.contents(op.getShape(), rank)"> {
  let summary = "The operand, if it has the shape; `what` names it in the error";
  let arguments = (ins Shaped:$input, Sizes:$shape, StrAttr:$what);
  let results = (outs Shaped:$result);
  let condition = [{SizeCondition{"check_shape", {s.of(op.getInput()), inferSizes(s, 0)}, 0,
                                  op.getWhatAttr()} }];
}

def CheckFitsOp
    : Plan_CheckingOp<"check_fits", "f.alike({0}) && f.in(0) >= f.in(1)", "s.of(op.getInput())"> {
  let summary = "The tensor, if its leading dimensions broadcast to the pattern's";
  let arguments = (ins DenseAnywhere:$input, Positions:$pattern);
  let condition = [{SizeCondition{"check_fits", {s.of(op.getInput()), s.of(op.getPattern())}}}];
}

def CheckSizesOp : Plan_EffectOp<"check_sizes", "isWellFormed(op)", None, [Assertion, Bookkeeping]> {
  let summary = "Fails as the op that `rule` names would on operands of these shapes";
  let description = [{
    It is an effect, so the error stays when a pass removes that op. `patterns` stands for the plans
    that merge or align two. A sparse factor's shape ends in its `head_dims` heads, and the factors
    of `gemm` are given as they are multiplied. `what` is that of `check_shape`, and `axis` that of
    `join`.
  }];
  let arguments = (ins Variadic<SignedSizes>:$shapes,
                       Choice<["elementwise", "broadcast", "refine", "check_shape", "check_fits",
                               "read_at", "patterns", "gemm", "spmm", "sddmm", "join"]>:$rule,
                       Integer<0>:$head_dims, OptionalAttr<StrAttr>:$what, Integer<0>:$axis);
}

def ReshapeOp : Plan_KernelOp<"reshape", "f.share({0})", "infer(op, s)", [SharesMemory]> {
  let summary = "The same elements in another shape, one of whose sizes may be -1";
  let arguments = (ins DenseAnywhere:$input, SignedSizes:$shape);
}

def BroadcastOp : Plan_KernelOp<"broadcast", "f.share({0}) && f.in(0) <= f.out()",
                                "s.contents(op.getShape(), rank)", [SharesMemory]> {
  let summary = "Stretches a tensor to a shape";
  let arguments = (ins Dense:$input, Sizes:$shape);
  let condition = [{SizeCondition{"broadcast", {s.of(op.getInput()), inferSizes(s, 0)}}}];
}

def TransposeOp : Plan_KernelOp<"transpose", "f.share({0}) && f.permutes(op.getPermutation())",
                                "permuted(s.of(op.getInput()), op.getPermutation())"> {
  let summary = "Dimension `i` of the result is dimension `permutation[i]` of the tensor";
  let arguments = (ins Dense:$input, I64ArrayAttr:$permutation);
}

def IotaOp : Plan_PureOp<"iota", "f.has(op.getResult(), DType::I64)", "s.contents(op.getShape(), 1)"> {
  let summary = "A vector that counts from 0";
  let arguments = (ins Sizes:$shape);
  let results = (outs Dense:$result);
}

def ReshapePatternOp : Plan_PlanningOp<"reshape_pattern", "true", "s.contents(op.getShape(), rank)",
                                       [KeepsEntries]> {
  let summary = "The same entries, in the same order, in another shape";
  let arguments = (ins Positions:$pattern, Sizes:$shape);
  let results = (outs Positions:$result);
}

def BroadcastPatternOp
    : Plan_PickingOp<"broadcast_pattern", "true", "s.contents(op.getShape(), rank)"> {
  let summary = "`broadcast` of a pattern";
  let arguments = (ins Positions:$pattern, Sizes:$shape);
}

def FullOp : Plan_PlanningOp<"full", "true", "s.contents(op.getShape(), rank)"> {
  let summary = "Every position of a shape";
  let arguments = (ins Sizes:$shape);
  let results = (outs Positions:$result);
}
