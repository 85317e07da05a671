// Linear systems, and the rows of a table that an index touches.
include "Base.td"

def SolveOp : Sparse_ValueOp<"solve"> {
  let summary = "`a^-1 b`";
  let description = [{
    `a` is sparse, `[batch..., n, n]`, and stored in full; `b` is `[batch..., n]` or
    `[batch..., n, k]`. `method` is `lu`, `cholesky`, `cg` or `bicgstab`. The last two iterate until
    the relative residual, with rows scaled and without, is `tolerance` (1e-5; 1e-10 in 64 bits) plus
    a few roundings of `|a| |x|`, at most `max_iterations` times.
    A singular matrix, one unfit for the method, or no convergence is an error.
  }];
  let arguments = (ins SparseValue:$a, Dense:$b, Choice<["lu", "cholesky", "cg", "bicgstab"]>:$method,
                       OptionalAttr<NumberValue>:$tolerance,
                       OptionalAttr<IntegerValue>:$max_iterations);
  let results = (outs Dense:$result);
}

def PlanEliminateOp : Sparse_PlanOp<"eliminate", "f.in(0) >= 2"> {
  let summary = "Orders the unknowns of square matrices, and finds what their factors will store";
  let arguments = (ins Positions:$pattern, Choice<["lu", "cholesky"]>:$method);
  let results = (outs Plan<"elimination">:$plan);
}

def FactorOp : Sparse_LoweredOp<"factor", "isSolvable(op.getPattern(), op.getValues())"> {
  let summary = "Factors square matrices, on the host";
  let description = [{
    `precision` is the machine epsilon of the type that the values were given in. It says what
    counts as symmetric.
  }];
  let arguments = (ins Plan<"elimination">:$plan, Positions:$pattern, Dense:$values,
                       NumberValue:$precision);
  let results = (outs Plan<"factors">:$factors);
}

// `A^-1 rhs`, or with `adjoint` `A^-H rhs`, for `rhs` of the shape `[batch..., n, k]`. In a
// `backward` pass NaN and Inf, in `rhs` or by overflow, are no error.
class Sparse_InverseOp<string mnemonic, dag further>
    : Sparse_LoweredOp<mnemonic, "isSolvable(op.getPattern(), op.getValues()) && f.share({1}) && "
                                 "f.alike({2}) && f.out() == f.in(0)"> {
  let arguments = !con((ins Positions:$pattern, Dense:$values, Dense:$rhs), further,
                       (ins UnitAttr:$adjoint, UnitAttr:$backward));
  let results = (outs Dense:$result);
}

def SubstituteOp : Sparse_InverseOp<"substitute", (ins Plan<"factors">:$factors)> {
  let summary = "Solves with the factors of the values, which only the gradient needs themselves";
}

def IterateOp : Sparse_InverseOp<"iterate", (ins Choice<["cg", "bicgstab"]>:$method,
                                                 NumberValue:$precision, NumberValue:$tolerance,
                                                 OptionalAttr<IntegerValue>:$max_iterations)> {
  let summary = "Solves by a Krylov method, preconditioned by the diagonal";
}

def PlanRowsOp : Sparse_PlanOp<"rows", "f.out(1) == 1"> {
  let summary = "The distinct places that an index points to";
  let description = [{
    Like `plan.group`, but its groups are the entries of the result, a pattern of shape `[size]`. It
    costs nothing for the places that the index leaves alone.
  }];
  let arguments = (ins Indices:$index, Count:$size);
  let results = (outs Grouping:$plan, Positions:$result);
}
