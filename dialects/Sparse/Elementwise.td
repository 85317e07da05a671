// Scalar functions of broadcast operands, and two gradients that users may call themselves.
include "Sparse/Dialect.td"

class Sparse_ElementwiseOp<string mnemonic, int arity, string domain, string what,
                           list<Trait> traits, dag attributes, string yields>
    : Sparse_ValueOp<mnemonic, traits # [ElementwiseOp, ConditionallySpeculatable],
                     "inferElementwise(op, " # arity #
                     ", Domain::" # domain # ", Yields::" # yields # ")"> {
  let summary = what;
  // For the op reference.
  string operandNames = !if(!eq(arity, 3), "%condition, ", "") # !if(!eq(arity, 1), "%x", "%x, %y");
  let takesNumbers = !gt(arity, 1);
  let extraClassDeclaration = [{
    Speculation::Speculatability getSpeculatability() { return speculatabilityOf(*this); }
  }];
  let arguments = !con((ins Variadic<AnyValue>:$inputs), attributes);
}

class UnaryOp<string mnemonic, string domain, string what, list<Trait> traits = [],
              dag attributes = (ins), string yields = "Same">
    : Sparse_ElementwiseOp<mnemonic, 1, domain, what, traits, attributes, yields>;

class BinaryOp<string mnemonic, string domain, string what, list<Trait> traits = [],
               dag attributes = (ins), string yields = "Same", int arity = 2>
    : Sparse_ElementwiseOp<mnemonic, arity, domain, what, traits,
          !con(attributes, (ins Integer<-1>:$axis, OptionalAttr<ArrayAttr>:$literals)), yields>;

class ClampingOp<string mnemonic, string domain, string what, list<Trait> traits>
    : BinaryOp<mnemonic, domain, what, traits, (ins), "Same", 3> {
  let operandNames = "%x, %low, %high";
}

class HandWritten<string name> {
  string kernel = name;
}

include "ScalarFunctions.td"

def SiluOp : UnaryOp<"silu", "Floats", "`x * sigmoid(x)`", [Composite]>;

def CastOp : Sparse_ValueOp<"cast", [ElementwiseOp]> {
  let summary = "Converts to the result's element type";
  let description = [{
    To an integer it truncates and saturates, and NaN gives 0; to `i1` it tests for non-zero; from
    complex it takes the real part. It also turns a scalar or an `index` into a rank-0 tensor.
  }];
  let arguments = (ins AnyType:$input);
}

def AddGradOp : Sparse_ValueOp<"add_grad"> {
  let summary = "The gradients of `add`";
  let description = [{
    Each has its operand's type and pattern, and is summed over broadcast dimensions. A sparse
    `dout` says that the sum was sparse. An unused result is not computed.
  }];
  let arguments = (ins AnyValue:$x, AnyValue:$y, AnyValue:$dout, Integer<-1>:$axis);
  let results = (outs AnyValue:$dx, AnyValue:$dy);
}

def DivideGradOp : Sparse_ValueOp<"divide_grad"> {
  let summary = "The gradients of `divide`";
  let description = [{
    `dx = dout / conj(y)` and `dy = -dout * conj(out / y)`, summed over broadcast dimensions. An
    unused result is not computed.
  }];
  let arguments = (ins AnyValue:$x, AnyValue:$y, AnyValue:$out, AnyValue:$dout, Integer<-1>:$axis);
  let results = (outs AnyValue:$dx, AnyValue:$dy);
}
