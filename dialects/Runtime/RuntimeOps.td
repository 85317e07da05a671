// Each op but `kernel` is one function of the runtime's ABI. All have effects.
include "Runtime/Dialect.td"

def Object : Type<CPred<"::sparse_mlir::compiler::isObject($_self)">, "a counted object">;
def Scalar : Type<Neg<Object.predicate>, "a scalar">;

class Runtime_Op<string mnemonic> : Op<Runtime_Dialect, mnemonic> {
  let assemblyFormat = "operands attr-dict `:` functional-type(operands, results)";
}

def CallOp : Runtime_Op<"call"> {
  let summary = "Does the work of an op of `plan`";
  let description = [{
    The caller owns the results. The call takes over the references of the operands that `consumes`
    lists, and borrows the others. `parameters` are the attributes of the op.
  }];
  let arguments = (ins StrAttr:$function, Variadic<Object>:$inputs,
                       OptionalAttr<DictionaryAttr>:$parameters,
                       OptionalAttr<I64ArrayAttr>:$consumes);
  let results = (outs Variadic<Object>:$outputs);
  let assemblyFormat = "$function `(` $inputs `)` attr-dict `:` functional-type($inputs, $outputs)";
  let hasVerifier = 1;
}

def KernelOp : Runtime_Op<"kernel"> {
  let summary = "A generated kernel: LLVM IR for the CPU, or PTX";
  let description = [{
    A call of `fused` or `edge_map` names it by its position among the module's kernels. Bit `i` of `summed` is
    set if output `i` is a sum.
  }];
  let arguments = (ins StrAttr:$code, I64Attr:$summed, I64Attr:$rank);
  let assemblyFormat = "attr-dict";
}

def RetainOp : Runtime_Op<"retain"> {
  let summary = "Counts one more reference";
  let arguments = (ins Object:$input);
  let assemblyFormat = "$input attr-dict `:` type($input)";
}

def ReleaseOp : Runtime_Op<"release"> {
  let summary = "Gives up a reference";
  let arguments = (ins Object:$input);
  let assemblyFormat = "$input attr-dict `:` type($input)";
}

def BoxOp : Runtime_Op<"box"> {
  let summary = "A tensor from scalars";
  let arguments = (ins Variadic<Scalar>:$elements, I64ArrayAttr:$shape);
  let results = (outs AnyRankedTensor:$result);
  let hasVerifier = 1;
}

def UnboxOp : Runtime_Op<"unbox"> {
  let summary = "An element of a tensor, as a scalar";
  let arguments = (ins AnyRankedTensor:$tensor, Variadic<Index>:$position);
  let results = (outs Scalar:$result);
  let hasVerifier = 1;
}

def RequireOp : Runtime_Op<"require"> {
  let summary = "Fails the run with the message unless the condition holds";
  let arguments = (ins I1:$condition, StrAttr:$message);
}

def CacheHasOp : Runtime_Op<"cache_has"> {
  let summary = "Whether a loop's cache is filled";
  let arguments = (ins Object:$cache);
  let results = (outs AnyInteger:$result);
}

def CacheGetOp : Runtime_Op<"cache_get"> {
  let summary = "New references to the values of a filled cache";
  let arguments = (ins Object:$cache);
  let results = (outs Variadic<Object>:$values);
}
