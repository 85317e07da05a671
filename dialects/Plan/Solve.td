// Linear systems.
include "Plan/Dialect.td"

def EliminateOp : Plan_PlanningOp<"eliminate", "f.in(0) >= 2", None> {
  let summary = "Orders the unknowns of square matrices, and finds what their factors will store";
  let arguments = (ins Positions:$pattern, Choice<["lu", "cholesky"]>:$method);
  let results = (outs Plan<"elimination", "EliminationPlan">:$plan);
}

def FactorOp : Plan_PureOp<"factor", "isSolvable(op.getPattern(), op.getValues())", None> {
  let summary = "Factors square matrices, on the host";
  let description = [{
    `precision` is the machine epsilon of the type that the values were given in. It says what
    counts as symmetric.
  }];
  let arguments = (ins Plan<"elimination", "EliminationPlan">:$plan, Positions:$pattern, Dense:$values,
                       NumberValue:$precision);
  let results = (outs Plan<"factors", "Factorization">:$factors);
}

// `A^-1 rhs`, or with `adjoint` `A^-H rhs`, for `rhs` of the shape `[batch..., n, k]`. In a
// `backward` pass NaN and Inf, in `rhs` or by overflow, are no error.
class Plan_InverseOp<string mnemonic, dag further>
    : Plan_KernelOp<mnemonic, "isSolvable(op.getPattern(), op.getValues()) && f.share({1, 2}) && "
                              "f.in(2) == f.in(0)", "s.of(op.getRhs())"> {
  let arguments = !con((ins Positions:$pattern, Dense:$values, Dense:$rhs), further,
                       (ins UnitAttr:$adjoint, UnitAttr:$backward));
}

def SubstituteOp : Plan_InverseOp<"substitute", (ins Plan<"factors", "Factorization">:$factors)> {
  let summary = "Solves with the factors of the values, which only the gradient needs themselves";
}

def IterateOp : Plan_InverseOp<"iterate", (ins Choice<["cg", "bicgstab"]>:$method,
                                               NumberValue:$precision, NumberValue:$tolerance,
                                               OptionalAttr<IntegerValue>:$max_iterations)> {
  let summary = "Solves by a Krylov method, preconditioned by the diagonal";
}
