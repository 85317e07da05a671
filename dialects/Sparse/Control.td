// Differentiation and inspection.
include "Sparse/Dialect.td"
include "mlir/IR/SymbolInterfaces.td"

class Sparse_DerivativeOp<string mnemonic>
    : Op<Sparse_Dialect, mnemonic,
         [Strict, WholeValues, DeclareOpInterfaceMethods<SymbolUserOpInterface>]> {
  let arguments = (ins FlatSymbolRefAttr:$callee, Variadic<AnyType>:$inputs,
                       OptionalAttr<I64ArrayAttr>:$wrt);
  let results = (outs Variadic<AnyType>:$outputs);
  // For the op reference.
  string operandNames = "@function(%arguments...)";
  let assemblyFormat = "$callee `(` $inputs `)` attr-dict `:` functional-type($inputs, $outputs)";
}

def GradOp : Sparse_DerivativeOp<"grad"> {
  let summary = "A function's results, then the gradients of its first result";
  let description = [{
    The first result is real and of rank 0. `wrt` lists arguments, by default the first. A gradient
    has its argument's type, shape and pattern. It nests, for higher derivatives.
  }];
}

def VjpOp : Sparse_DerivativeOp<"vjp"> {
  let summary = "Like `grad`, with a given cotangent for each real or complex result";
  let description = "The cotangents follow the arguments. Each is read at its result's pattern.";
}

def JvpOp : Sparse_DerivativeOp<"jvp"> {
  let summary = "A function's results, then the tangent of each real or complex one";
  let description = [{
    A tangent for each entry of `wrt` follows the arguments, and is read at its argument's pattern.
    It nests with itself, `grad` and `vjp`.
  }];
}

def JacobianOp : Sparse_DerivativeOp<"jacobian"> {
  let summary = "A function's results, then the sparse Jacobian of its first result";
  let description = [{
    That result and the one argument in `wrt`, by default the first, are dense vectors. The pattern
    follows from the graph, never from values, and the cost from its colours. It nests with the others.
  }];
}

def StopGradientOp : Sparse_ValueOp<"stop_gradient", [], "describe(op.getInput())"> {
  let summary = "The identity, without a gradient";
  let arguments = (ins AnyValue:$input);
}

def PrintOp : Sparse_Op<"print"> {
  let summary = "Shows a value on stderr, each time it is reached";
  let arguments = (ins AnyType:$input, OptionalAttr<StrAttr>:$label);
}

def ExpectCloseOp : Sparse_Op<"expect_close"> {
  let summary = "Fails the run unless `|got - want| <= atol + rtol * |want|` everywhere";
  let arguments = !con((ins AnyValue:$got, AnyValue:$want), Tolerances);
  let hasVerifier = 1;
}
