// Scalar functions of tensors that broadcast, and the regions that become generated kernels.
include "Plan/Dialect.td"

class Plan_ElementwiseOp<string mnemonic, dag inputs, string domain, string what,
                         list<Trait> traits, string form>
    : Plan_Op<mnemonic, form, "joined(op, s)",
              traits # [NoMemoryEffect, ElementwiseOp, Differentiable]> {
  let summary = what;
  let arguments = inputs;
  let results = (outs Dense:$result);
  let condition = "mustBroadcast(op, s)";
  let extraClassDeclaration = "static constexpr Domain kDomain = Domain::" # domain # ";";
}

class UnaryOp<string mnemonic, string domain, string what, list<Trait> traits = [],
              dag attributes = (ins), string yields = "Same">
    : Plan_ElementwiseOp<mnemonic, !con((ins Dense:$x), attributes), domain, what, traits,
                         "isMap(op, kDomain, Yields::" # yields # ")">;

class BinaryOp<string mnemonic, string domain, string what, list<Trait> traits = [],
               dag attributes = (ins), string yields = "Same", int arity = 2>
    : Plan_ElementwiseOp<mnemonic, !con(!if(!eq(arity, 3), (ins Dense:$condition), (ins)),
                                        (ins Dense:$x, Dense:$y), attributes),
                         domain, what, traits, "isMap(op, kDomain, Yields::" # yields # ")">;

class ClampingOp<string mnemonic, string domain, string what, list<Trait> traits>
    : Plan_ElementwiseOp<mnemonic, (ins Dense:$x, Dense:$low, Dense:$high), domain, what, traits,
                         "isMap(op, kDomain, Yields::Same)">;

class HandWritten<string name> : Plan_CallOp<name>;

include "ScalarFunctions.td"

def CastOp : Plan_ElementwiseOp<"cast", (ins Dense:$x), "All", "As `sparse.cast`", [Cheap], "true">;

def NormalCdfOp : UnaryOp<"normal_cdf", "Floats", "The standard normal distribution function">;
def LogisticLossOp : BinaryOp<"logistic_loss", "Floats",
                              "The term of `binary_cross_entropy` for the logit `x` and the target `y`">;

def DivideGradOp : Plan_KernelOp<"divide_grad",
    "f.share({0, 1, 2, 3}) && f.share({0}, op.getDy()) && isInexact(op.getX().getType())",
    "s.of(op->getOperand(result))"> {
  let summary = "`sparse.divide_grad` of tensors";
  let arguments = (ins DenseAnywhere:$x, Dense:$y, Dense:$out, Dense:$dout);
  let results = (outs Dense:$dx, Dense:$dy);
}

def FusedOp : Op<Plan_Dialect, "fused",
                 [NoMemoryEffect, IsolatedFromAbove, Strict, Generated] # PlanInterfaces>,
              Plan_CallOp<"fused"> {
  let summary = "Elementwise ops that become one generated kernel";
  let description = [{
    The body holds elementwise ops, rank-0 constants, `broadcast`s of its arguments, and sums
    (`reduce_to`) that only the `yield` uses. Its arguments are the operands.
  }];
  let arguments = (ins Variadic<DenseAnywhere>:$inputs);
  let results = (outs Variadic<Dense>:$outputs);
  let regions = (region SizedRegion<1>:$body);
  let assemblyFormat = "$inputs attr-dict `:` functional-type($inputs, $outputs) $body";
  let siteAttributes = (ins IntegerValue:$kernel, I64ArrayAttr:$depends, I64ArrayAttr:$summed_to,
                            I64ArrayAttr:$joins, StrArrayAttr:$join_places);
  let skipDefaultBuilders = 1;
  let builders = [OpBuilder<(ins "::mlir::TypeRange":$types, "::mlir::ValueRange":$inputs), [{
    $_state.addTypes(types);
    $_state.addOperands(inputs);
    $_state.addRegion();
  }]>];
}

def YieldOp : Op<Plan_Dialect, "yield",
                 [NoMemoryEffect, Terminator, ParentOneOf<["FusedOp", "EdgeMapOp"]>]> {
  let summary = "The results of a generated kernel";
  let arguments = (ins Variadic<Dense>:$values);
  let assemblyFormat = "$values attr-dict `:` type($values)";
}
