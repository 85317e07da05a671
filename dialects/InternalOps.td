// What the passes need beside plans and kernels.
include "Base.td"

def ConstantOp : Sparse_LoweredOp<"constant", "isWellFormed(op)"> {
  let summary = "`arith.constant`, with `?` for its sizes";
  let arguments = (ins ElementsAttr:$value);
  let results = (outs Dense:$result);
}

def BoxOp : Sparse_LoweredOp<"box", "isWellFormed(op)"> {
  let summary = "`tensor.from_elements`, with `?` for its sizes";
  let arguments = (ins Variadic<AnyType>:$elements, I64ArrayAttr:$shape);
  let results = (outs Dense:$result);
}

def RefineOp : Sparse_LoweredOp<"refine", "isWellFormed(op)"> {
  let summary = "The operand under another type, if it has the sizes that a type declared";
  let description = "A size of -1 stands for `?`.";
  let arguments = (ins Shaped:$input, I64ArrayAttr:$sizes);
  let results = (outs Shaped:$result);
}

def MakeShapeOp : Sparse_LoweredOp<"make_shape", "isWellFormed(op)"> {
  let summary = "Sizes put together on the host";
  let description = [{
    Starts from `sizes`. Each triple `(i, source, j)` of `picks` then sets size `i`, if that is 1,
    to element `j` of that source. So several picks for one size broadcast; the op whose shape this
    is checks that they fit.
  }];
  let arguments = (ins Variadic<CountOrSizes>:$sources, I64ArrayAttr:$sizes, I64ArrayAttr:$picks);
  let results = (outs CountOrSizes:$result);
}

def CountElementsOp : Sparse_LoweredOp<"count_elements", "true"> {
  let summary = "The product of sizes";
  let arguments = (ins Sizes:$shape);
  let results = (outs Count:$result);
}

def CheckShapeOp : Sparse_LoweredOp<"check_shape", "op.getType() == op.getInput().getType()"> {
  let summary = "The operand, if it has the shape; `what` names it in the error";
  let arguments = (ins Shaped:$input, Sizes:$shape, StrAttr:$what);
  let results = (outs Shaped:$result);
}

def CheckFitsOp : Sparse_LoweredOp<"check_fits", "f.alike({0}) && f.in(0) >= f.in(1)"> {
  let summary = "The tensor, if its leading dimensions broadcast to the pattern's";
  let arguments = (ins Dense:$input, Positions:$pattern);
  let results = (outs Dense:$result);
}

def CheckSizesOp : Sparse_CheckedOp<"check_sizes", "requireForm(isWellFormed(op))", []> {
  let summary = "Fails as the op that `rule` names would on operands of these shapes";
  let description = [{
    It is an effect, so the error stays when a pass removes that op. `patterns` stands for the plans
    that merge or align two. A sparse factor's shape ends in its `head_dims` heads, and the factors
    of `gemm` are given as they are multiplied. `what` is that of `check_shape`.
  }];
  let arguments = (ins Variadic<Sizes>:$shapes,
                       Choice<["elementwise", "broadcast", "refine", "check_shape", "check_fits",
                               "read_at", "patterns", "gemm", "spmm", "sddmm"]>:$rule,
                       Integer<0>:$head_dims, OptionalAttr<StrAttr>:$what);
}

def RequireOp : Sparse_Op<"require", []> {
  let summary = "Fails with the message unless the condition holds";
  let arguments = (ins I1:$condition, StrAttr:$message);
}

defvar LoopCache = Plan<"cache">;

def CacheNewOp : Sparse_Op<"cache.new", []> {
  let summary = "An empty cache for work that is the same in every iteration of a loop";
  let description = "`keep` says when the runtime may empty it again; see `runtime::LoopCache`.";
  let arguments = (ins Choice<["in_budget", "until_full", "always"]>:$keep);
  let results = (outs LoopCache:$cache);
}

def CacheHasOp : Sparse_Op<"cache.has", []> {
  let summary = "Whether the cache is filled; it stays so until the next op that takes memory";
  let arguments = (ins LoopCache:$cache);
  let results = (outs I1:$result);
}

def CacheGetOp : Sparse_CheckedOp<"cache.get",
    "requireForm(llvm::all_of(op->getResultTypes(), isObject))", []> {
  let summary = "The values of a filled cache";
  let arguments = (ins LoopCache:$cache);
  let results = (outs Variadic<AnyType>:$values);
}

def CachePutOp : Sparse_CheckedOp<"cache.put",
    "requireForm(llvm::all_of(op->getOperandTypes(), isObject))", []> {
  let summary = "Fills a cache, which refers to the values and copies nothing";
  let arguments = (ins LoopCache:$cache, Variadic<AnyType>:$values);
}

def TapeNewOp : Sparse_LoweredOp<"tape.new", "true"> {
  let summary = "An empty tape";
  let results = (outs Sparse_TapeType:$result);
}

def TapePushOp : Sparse_LoweredOp<"tape.push", "llvm::all_of(op->getOperandTypes(), isObject)"> {
  let summary = "A tape with one more frame, which refers to the values and copies nothing";
  let arguments = (ins Sparse_TapeType:$tape, Variadic<AnyType>:$values);
  let results = (outs Sparse_TapeType:$result);
}

def TapePopOp : Sparse_LoweredOp<"tape.pop", "llvm::all_of(op->getResultTypes(), isObject)"> {
  let summary = "A tape without its last frame, and that frame's values";
  let arguments = (ins Sparse_TapeType:$tape);
  let results = (outs Sparse_TapeType:$rest, Variadic<AnyType>:$values);
}

def TapeZerosOp : Sparse_LoweredOp<"tape.zeros", "true"> {
  let summary = "The zero cotangent of a tape";
  let description = "Each frame has zeros for the real and complex tensors and the tapes of the operand's.";
  let arguments = (ins Sparse_TapeType:$tape);
  let results = (outs Sparse_TapeType:$result);
}

def FusedOp : Op<Sparse_Dialect, "fused", [NoMemoryEffect, IsolatedFromAbove, Strict]> {
  let summary = "Elementwise ops that become one generated kernel";
  let description = [{
    The body holds elementwise ops, rank-0 constants, `broadcast`s of its arguments, and sums
    (`reduce_to`) that only the `yield` uses. Its arguments are the operands.
  }];
  let arguments = (ins Variadic<Dense>:$inputs);
  let results = (outs Variadic<Dense>:$outputs);
  let regions = (region SizedRegion<1>:$body);
  let assemblyFormat = "$inputs attr-dict `:` functional-type($inputs, $outputs) $body";
}

def YieldOp : Op<Sparse_Dialect, "yield", [NoMemoryEffect, Terminator, HasParent<"FusedOp">]> {
  let summary = "The results of `fused`";
  let arguments = (ins Variadic<Dense>:$values);
  let assemblyFormat = "$values attr-dict `:` type($values)";
}

def RetainOp : Sparse_Op<"retain", []> {
  let summary = "Counts one more reference";
  let arguments = (ins AnyType:$input);
}

def ReleaseOp : Sparse_Op<"release", []> {
  let summary = "Gives up a reference";
  let arguments = (ins AnyType:$input);
}
