// Linear systems, least squares and eigenvalues.
include "Sparse/Dialect.td"

def SolveOp : Sparse_ValueOp<"solve"> {
  let summary = "`a^-1 b`";
  let description = [{
    `a` is sparse, `[batch..., n, n]`, and stored in full; `b` is `[batch..., n]` or
    `[batch..., n, k]`. `method` is `lu`, `cholesky`, `cg`, `bicgstab` or `gmres`. The last three
    start from `guess`, which gets no gradient, or from 0, and their `preconditioner` is `jacobi`,
    `amg`, `ilu` or `none`. They iterate until
    the relative residual, with rows scaled and without, is `tolerance` (1e-5; 1e-10 in 64 bits) plus
    a few roundings of `|a| |x|`, at most `max_iterations` times.
    `a` may be the result of `factor`, which then stands for a direct method.
    A singular matrix, one unfit for the method, or no convergence is an error.
  }];
  let arguments = (ins SparseValue:$a, Dense:$b, Optional<Dense>:$guess,
                       Choice<["lu", "cholesky", "cg", "bicgstab", "gmres"]>:$method,
                       OptionalAttr<NumberValue>:$tolerance,
                       OptionalAttr<IntegerValue>:$max_iterations,
                       Choice<["jacobi", "amg", "ilu", "none"]>:$preconditioner);
  let results = (outs Dense:$result);
  let useCustomPropertiesEncoding = 1;
}

def FactorOp : Sparse_ValueOp<"factor"> {
  let summary = "`a` with its factors, for any number of uses by `solve` and `logdet`";
  let description = [{
    The result is a `!sparse.factors`, whose derivatives are those of `a`. `method` is `lu` or
    `cholesky`. A singular matrix, or one unfit for the method, is an error.
  }];
  let arguments = (ins SparseValue:$a, Choice<["lu", "cholesky"]>:$method);
  let results = (outs SparseValue:$result);
}

def LogdetOp : Sparse_ValueOp<"logdet"> {
  let summary = "The logarithm of the determinant's magnitude";
  let description = [{
    `a` is `[batch..., n, n]`, and the result is real, `[batch...]`. `a` and `method` are as for a
    direct `solve`. The gradient is the inverse at `a`'s pattern alone.
  }];
  let arguments = (ins SparseValue:$a, Choice<["lu", "cholesky"]>:$method);
  let results = (outs Dense:$result);
}

def LstsqOp : Sparse_ValueOp<"lstsq"> {
  let summary = "The `x` that minimises `|a x - b|^2 + damping^2 |x|^2`";
  let description = [{
    `a` is sparse, `[batch..., m, n]`; `b` is `[batch..., m]` or `[batch..., m, k]`. For a wide `a`
    it is the `x` of least norm. Without damping, a rank below the smaller size is an error.
  }];
  let arguments = (ins SparseValue:$a, Dense:$b, Number<"0.0">:$damping);
  let results = (outs Dense:$result);
}

def EigshOp : Sparse_ValueOp<"eigsh"> {
  let summary = "The `k` smallest eigenvalues of a real symmetric matrix, and their vectors";
  let description = [{
    They solve `a x = value x`, or `a x = value mass x` for a positive definite `mass`. The values
    ascend, also if `which` is `largest`, and repeated ones are all found. The vectors are `[n, k]`,
    of unit (mass) norm, each with its first element of largest magnitude positive.
  }];
  let arguments = (ins SparseValue:$a, Optional<SparseValue>:$mass, IntegerValue:$k,
                       Choice<["smallest", "largest"]>:$which);
  let results = (outs Dense:$values, Dense:$vectors);
}
