// Linear systems.
include "Sparse/Dialect.td"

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
