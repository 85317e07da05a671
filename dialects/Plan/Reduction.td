// Sums, products and extremes.
include "Plan/Dialect.td"

def ReduceToOp : Plan_KernelOp<"reduce_to", "f.share({0}) && f.out() <= f.in(0)",
                               "s.contents(op.getShape(), rank)"> {
  let summary = "Reduces a tensor to a shape that broadcasts to its own";
  let description = [{
    With nothing to reduce, the result is the operand's own memory. A NaN wins `max` and `min`,
    which fail along a dimension of size 0, or with `or_zero` give 0.
  }];
  let arguments = (ins Dense:$input, Sizes:$shape, Choice<["sum", "max", "min"]>:$reduce,
                       UnitAttr:$or_zero);
}

def ReduceAtOp : Plan_KernelOp<"reduce_at", "f.share({1}) && f.in(1) >= 1",
    "s.contents(op.getShape(), rankOf(op.getPattern())) + slice(s.of(op.getValues()), 1)"> {
  let summary = "Reduces stored values along sparse dimensions: the gradient of `read_at`";
  let description = [{
    `shape` has one size for each dimension of the pattern: the pattern's, or 1 to reduce along it.
    The result has that shape, then the dense dimensions. A slice with no entries gives 0; a NaN
    wins `max` and `min`.
  }];
  let arguments = (ins Positions:$pattern, Dense:$values, Sizes:$shape,
                       Choice<["sum", "max", "min"]>:$reduce);
}

def KnownRootOp : Plan_Op<"known_root", "f.passesOn() && areAlike(op.getSquare(), op.getRoot())",
                          "s.of(op.getRoot())", [NoMemoryEffect, Differentiable]> {
  let summary = "`sqrt(square)`, which `root` already holds, with the gradient 0 at 0";
  let description = "`--sparse-autodiff` replaces it by `root`, so `square` is never computed.";
  let arguments = (ins Dense:$root, Dense:$square);
  let results = (outs Dense:$result);
}

def CumsumOp : Plan_KernelOp<"cumsum", "f.alike({0}) && f.hasAxisBelow(f.out())",
                             "s.of(op.getInput())", [Multilinear]> {
  let summary = "`sparse.cumsum`, or with `reverse` the same from the end, which is its gradient";
  let arguments = (ins Dense:$input, Integer<0>:$axis, UnitAttr:$reverse);
}

def ProdOp : Plan_KernelOp<"prod", "f.alike({0}) && f.hasAxisBelow(f.out())",
                           "withAxis(s.of(op.getInput()), op.getAxis(), Extent{1})"> {
  let summary = "The product along an axis, which keeps a size of 1";
  let arguments = (ins Dense:$input, Integer<0>:$axis);
}

def RowProdOp : Plan_KernelOp<"row_prod", "f.in(0) == 2 && f.alike({1})",
                              "s.blocks(s.of(op.getPattern())[0], op.getInput())"> {
  let summary = "The product of the values in each row of a matrix";
  let arguments = (ins Positions:$pattern, Dense:$input);
}

def CofactorsOp : Plan_KernelOp<"cofactors",
    "areAlike(op->getOperands(), op.getResult()) && f.hasAxisBelow(f.out())", "s.of(op.getInput())"> {
  let summary = "For each element the product of the others along an axis: the gradient of `prod`";
  let description = "It is differentiated once along each of the `directions`.";
  let arguments = (ins Dense:$input, Variadic<Dense>:$directions, Integer<0>:$axis);
}

def RowCofactorsOp : Plan_KernelOp<"row_cofactors",
    "f.in(0) == 2 && f.alike({1}) && areAlike(op->getOperands().drop_front(), op.getResult())",
    "s.of(op.getInput())"> {
  let summary = "`cofactors` in each row of a matrix";
  let arguments = (ins Positions:$pattern, Dense:$input, Variadic<Dense>:$directions);
}

def ArgmaxOp : Plan_PureOp<"argmax", "f.hasAxisBelow(f.in(0)) && f.has(op.getResult(), DType::I64)",
                           "withAxis(s.of(op.getInput()), op.getAxis(), {})"> {
  let summary = "The position of the first largest element along an axis of a tensor";
  let arguments = (ins Dense:$input, Integer<0>:$axis);
  let results = (outs Dense:$result);
}

def ArgmaxAtOp : Plan_PureOp<"argmax_at", "f.in(1) >= 1 && f.has(op.getResult(), DType::I64)",
    "withAxis(s.filled(op.getPattern(), op.getValues()), rankOf(op.getPattern()) - 1, {})"> {
  let summary = "`argmax` along a pattern's last dimension, absent entries being 0";
  let description = "The result is `i64`, of the pattern's other dimensions and then the dense ones.";
  let arguments = (ins Positions:$pattern, Dense:$values);
  let results = (outs Dense:$result);
}

def CollapseOp : Plan_RegroupingOp<"collapse", "namesAxes(op)", "unknown(rankOf(op.getPattern()))"> {
  let summary = "Shrinks dimensions to a size of 1";
  let arguments = (ins Positions:$pattern, I64ArrayAttr:$axes);
}

def MembersOp : Plan_PlanningOp<"members", "true", "unknown(2)"> {
  let summary = "A grouping as a matrix, with a row for each group and a column for each item";
  let arguments = (ins Grouping:$plan);
  let results = (outs Positions:$result);
}
