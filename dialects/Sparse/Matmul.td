// Products of matrices.
include "Sparse/Dialect.td"

def MatmulOp : Sparse_ValueOp<"matmul", [MakesPattern]> {
  let summary = "Matrix product";
  let description = [{
    Of matrices, vectors and batches, in any mix of sparse and dense. For sparse times dense,
    `reduce` is over stored entries, and the dense dimensions of a hybrid are heads:
    `[n, m, H] x [m, H, F] -> [n, H, F]`. Sparse times sparse stores every position that a pair of
    stored entries reaches.
  }];
  let arguments = (ins AnyValue:$lhs, AnyValue:$rhs, Choice<["sum", "mean", "max", "min"]>:$reduce);
}

def MaskedMatmulOp : Sparse_ValueOp<"masked_matmul"> {
  let summary = "A product of tensors, computed only at a pattern";
  let description = "A hybrid result has heads: `[n, H, F] x [F, H, m] -> [n, m, H]`.";
  let arguments = (ins Dense:$lhs, Dense:$rhs, SparseOrPattern:$mask);
}

def EinsumOp : Sparse_ValueOp<"einsum", [Composite, MakesPattern], "inferEinsum(op)"> {
  let summary = "NumPy's `einsum`, with an explicit output, of any mix of sparse and dense operands";
  let description = [{
    A sparse result stores what stored entries reach. No intermediate is dense where the result and
    the operands are not.
  }];
  let arguments = (ins Variadic<AnyValue>:$inputs, StrAttr:$equation);
}
