// Products of two sparse matrices.
include "Base.td"

defvar Product = Plan<"product">;

def PlanProductOp : Sparse_PlanOp<"product", "f.out(1) == productRank(f.in(0), f.in(1))"> {
  let summary = "The positions that a product of two patterns reaches";
  let description = [{
    Either may be a vector, but not both. The shorter batch must be the end of the longer, and
    serves the rest of it. Fails, giving both shapes, unless they fit. A result equal to an operand
    is that same object.
  }];
  let arguments = (ins Positions:$lhs, Positions:$rhs);
  let results = (outs Product:$plan, Positions:$result);
}

def PlanProductAtOp : Sparse_PlanOp<"product_at", "f.in(2) == productRank(f.in(0), f.in(1))"> {
  let summary = "`plan.product` for a result whose pattern is given";
  let arguments = (ins Positions:$lhs, Positions:$rhs, Positions:$mask);
  let results = (outs Product:$plan);
}

def PlanProductWithinOp : Sparse_PlanOp<"product_within",
    "f.in(2) == productRank(f.in(0), f.in(1)) && f.out(1) == f.in(2)"> {
  let summary = "`plan.product`, without the positions that the mask lacks";
  let description = "A mask of another shape than the product's leaves nothing out.";
  let arguments = (ins Positions:$lhs, Positions:$rhs, Positions:$mask);
  let results = (outs Product:$plan, Positions:$result);
}

def SpgemmOp : Sparse_LoweredOp<"spgemm", "f.alike({1, 2})"> {
  let summary = "Sparse times sparse, and its gradients";
  let description = [{
    A plan joins three patterns by the triples `lhs(i, k)`, `rhs(k, j)`, `result(i, j)` that are
    stored in all. The operands are the values of two of them, in that order. Each entry of the one
    that the op `gives` gets the sum of their products over its triples. Dense dimensions are heads,
    each on its own. Nothing is conjugated.
  }];
  let arguments = (ins Product:$plan, Dense:$first, Dense:$second,
                       Choice<["result", "lhs", "rhs"]>:$gives);
  let results = (outs Dense:$result);
}

def CheckFactorsOp : Sparse_LoweredOp<"check_factors", "f.alike({0})"> {
  let summary = "The tensor, if a dense and a sparse value of these shapes can be multiplied";
  let description = "That product is computed transposed; this fails first, with the user's shapes.";
  let arguments = (ins Dense:$input, Sizes:$dense, Sizes:$sparse);
  let results = (outs Dense:$result);
}
