// Products of two sparse matrices.
include "Plan/Dialect.td"

defvar Product = Plan<"product", "ProductPlan">;

// The sizes of its plan are the entries of the two factors, and of the product.
class Plan_ProductOp<string mnemonic, string form, string product = "op.getResult()">
    : Plan_PlanningOp<mnemonic, "std::max(f.in(0), f.in(1)) >= 2 && " # form, "productSizes(op, s)"> {
  let planSizes =
      "Extents{s.entriesOf(op.getLhs()), s.entriesOf(op.getRhs()), s.entriesOf(" # product # ")}";
}

def ProductOp : Plan_ProductOp<"product", "true"> {
  let summary = "The positions that a product of two patterns reaches";
  let description = [{
    Either may be a vector, but not both. The shorter batch must be the end of the longer, and
    serves the rest of it. Fails, giving both shapes, unless they fit. A result equal to an operand
    is that same object.
  }];
  let arguments = (ins Positions:$lhs, Positions:$rhs);
  let results = (outs Product:$plan, Positions:$result);
}

def ProductAtOp : Plan_ProductOp<"product_at", "fitsProduct(op, op.getMask())", "op.getMask()"> {
  let summary = "`plan.product` for a result whose pattern is given";
  let arguments = (ins Positions:$lhs, Positions:$rhs, Positions:$mask);
  let results = (outs Product:$plan);
}

def ProductWithinOp : Plan_ProductOp<"product_within", "fitsProduct(op, op.getMask())"> {
  let summary = "`plan.product`, without the positions that the mask lacks";
  let description = "A mask of another shape than the product's leaves nothing out.";
  let arguments = (ins Positions:$lhs, Positions:$rhs, Positions:$mask);
  let results = (outs Product:$plan, Positions:$result);
}

def SpgemmOp : Plan_KernelOp<"spgemm", "f.alike({1, 2})", "infer(op, s)",
    [Multilinear]> {
  let summary = "Sparse times sparse, and its gradients";
  let description = [{
    A plan joins three patterns by the triples `lhs(i, k)`, `rhs(k, j)`, `result(i, j)` that are
    stored in all. The operands are the values of two of them, in that order. Each entry of the one
    that the op `gives` gets the sum of their products over its triples. Dense dimensions are heads,
    each on its own. Nothing is conjugated.
  }];
  let arguments = (ins Product:$plan, Dense:$first, Dense:$second,
                       Choice<["result", "lhs", "rhs"]>:$gives);
}
