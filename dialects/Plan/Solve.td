// Linear systems, least squares and eigenvalues.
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

def AttachFactorsOp : Plan_KernelOp<"attach_factors", "f.alike({0})", "s.of(op.getValues())"> {
  let summary = "A copy of the values that carries their factors, wherever it is passed";
  let arguments = (ins Dense:$values, Plan<"factors", "Factorization">:$factors);
}

def RecallFactorsOp : Plan_PureOp<"recall_factors", "isSolvable(op.getPattern(), op.getValues())", None> {
  let summary = "The factors that `carrier` has for this pattern, or else the LU of the values";
  let arguments = (ins Positions:$pattern, Dense:$values, Dense:$carrier, NumberValue:$precision);
  let results = (outs Plan<"factors", "Factorization">:$factors);
}

def LogdetOp : Plan_KernelOp<"logdet", "isSolvable(op.getPattern(), op.getValues()) && "
    "f.out() == f.in(0) - 2 && f.has(op.getResult(), realPartOf(describe(op.getValues()).dtype))",
    "slice(s.of(op.getPattern()), 0, rank)"> {
  let summary = "From the factors of the values, which only the gradient needs themselves";
  let arguments = (ins Positions:$pattern, Dense:$values, Plan<"factors", "Factorization">:$factors);
}

def SelectedInverseOp : Plan_KernelOp<"selected_inverse", "isSolvable(op.getPattern(), op.getValues()) "
    "&& f.alike({1}) && (op.getBetween().empty() || areAlike(op.getBetween(), op.getValues()))",
    "s.of(op.getValues())"> {
  let summary = "`(A^-1 B1 A^-1 ... Bk A^-1)^H` at the pattern, for matrices `between` on that pattern";
  let description = "With none it is the gradient of `logdet`. NaN and Inf between flow on.";
  let arguments = (ins Positions:$pattern, Dense:$values, Plan<"factors", "Factorization">:$factors,
                       Variadic<Dense>:$between);
}

// `A^-1 rhs`, or with `adjoint` `A^-H rhs`, for `rhs` of the shape `[batch..., n, k]`. In a
// `backward` pass NaN and Inf, in `rhs` or by overflow, are no error.
class Plan_InverseOp<string mnemonic, dag further, string form = "true">
    : Plan_KernelOp<mnemonic, "isSolvable(op.getPattern(), op.getValues()) && f.share({1, 2}) && "
                              "f.in(2) == f.in(0) && " # form, "s.of(op.getRhs())"> {
  let arguments = !con((ins Positions:$pattern, Dense:$values, Dense:$rhs), further,
                       (ins UnitAttr:$adjoint, UnitAttr:$backward));
}

def SubstituteOp : Plan_InverseOp<"substitute", (ins Plan<"factors", "Factorization">:$factors)> {
  let summary = "Solves with the factors of the values, which only the gradient needs themselves";
}

def PreconditionOp : Plan_PureOp<"precondition", "isSolvable(op.getPattern(), op.getValues())", None> {
  let summary = "Checks square matrices for a Krylov method, and approximates their inverses";
  let description = [{
    With `definite` they must be Hermitian and positive definite. `precision` is as for `factor`.
  }];
  let arguments = !con((ins Positions:$pattern, Dense:$values, NumberValue:$precision,
                            UnitAttr:$definite), PreconditionerKind);
  let results = (outs Preconditioner:$preconditioner);
}

def IterateOp : Plan_InverseOp<"iterate", (ins Preconditioner:$preconditioner, Optional<Dense>:$guess,
                                               Choice<["cg", "bicgstab", "gmres"]>:$method,
                                               NumberValue:$tolerance,
                                               OptionalAttr<IntegerValue>:$max_iterations),
                               "(!op.getGuess() || f.alike({4}))"> {
  let summary = "Solves by a Krylov method. The guess must have no gradient";
}

def FactorAugmentedOp
    : Plan_PureOp<"factor_augmented", "isSolvable(op.getPattern(), op.getValues())", None> {
  let summary = "Factors the augmented matrices of least-squares problems";
  let description = [{
    They are `[[p I, A], [A^H, -q I]]` with `p q = damping^2`. Without damping, `q` is 0 unless `A`
    is wide, and then `p` is. `precision` is as for `factor`.
  }];
  let arguments = (ins Positions:$pattern, Dense:$values, NumberValue:$damping,
                       NumberValue:$precision);
  let results = (outs Plan<"factors", "Factorization">:$factors);
}

def SubstituteAugmentedOp : Plan_KernelOp<"substitute_augmented",
    "isSolvable(op.getPattern(), op.getValues()) && f.share({1}) && f.alike({2, 3}) && "
    "f.in(2) == f.in(0)", "s.of(op->getOperand(2 + result))"> {
  let summary = "`substitute` for an augmented matrix, with each vector in two parts";
  let description = "The upper parts are `[batch..., m, k]`, and the lower `[batch..., n, k]`.";
  let arguments = (ins Positions:$pattern, Dense:$values, Dense:$upper, Dense:$lower,
                       Plan<"factors", "Factorization">:$factors, UnitAttr:$backward);
  let results = (outs Dense:$upperResult, Dense:$lowerResult);
}

// What an eigensolver has found out beyond its results, and the factors that it used.
defvar Spectrum = Plan<"spectrum", "Spectrum">;

// A symmetric matrix and perhaps a mass, both on one pattern, in `f64`.
class Plan_PencilOp<string mnemonic, string form, string sizes>
    : Plan_KernelOp<mnemonic, "f.in(0) == 2 && f.in(1) == 1 && f.has(op.getValues(), DType::F64) && "
                              "f.share({1}) && (!op.getMass() || areAlike(op.getMass(), "
                              "op.getValues())) && " # form, sizes>;

def EigshOp : Plan_PencilOp<"eigsh", "f.out(0) == 1 && f.out(1) == 2 && op.getK() >= 0 && "
                                     "f.has(op.getEigenvectors(), DType::F64)",
    "slice(s.of(op.getPattern()), 0, result) + Extents{Extent{op.getK()}}"> {
  let summary = "As `sparse.eigsh`. The values of a cluster are exactly equal";
  let arguments = (ins Positions:$pattern, Dense:$values, Optional<Dense>:$mass, IntegerValue:$k,
                       Choice<["smallest", "largest"]>:$which, NumberValue:$precision);
  let results = (outs Dense:$eigenvalues, Dense:$eigenvectors, Spectrum:$spectrum);
}

def SolveDeflatedOp : Plan_PencilOp<"solve_deflated", "f.share({2}) && f.in(2) == 1 && "
                                    "f.alike({3, 4}) && f.out() == 2", "s.of(op.getRhs())"> {
  let summary = "Solves `(A - eigenvalue M) y = rhs` for each column, away from the eigenvectors";
  let description = [{
    The spectrum has all that it takes. Only the gradient needs the operands that it was made of,
    and with. NaN and Inf flow on.
  }];
  let arguments = (ins Positions:$pattern, Dense:$values, Dense:$eigenvalues, Dense:$eigenvectors,
                       Dense:$rhs, Spectrum:$spectrum, Optional<Dense>:$mass);
}

def CheckClustersOp : Plan_KernelOp<"check_clusters",
    "f.alike({0, 1}) && f.out() <= 2 && f.has(op.getInput(), DType::F64)", "s.of(op.getInput())"> {
  let summary = "The input, if a derivative exists in spite of repeated eigenvalues";
  let description = [{
    No cluster may go on beyond the eigenvalues. As a `cotangent`, the input is that of the
    eigenvalues, and must be equal within a cluster; or it is the `[k, k]` cotangent of rotations
    among the eigenvectors, and must be 0 there. `terms` has the sizes of what it was summed from,
    and a rotation within their rounding becomes 0. A `tangent` may be anything. For a `higher`
    derivative no eigenvalue may repeat.
  }];
  let arguments = (ins Dense:$input, Dense:$terms, Dense:$eigenvalues, Spectrum:$spectrum,
                       Choice<["cotangent", "tangent", "higher"]>:$role);
}
