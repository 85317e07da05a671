// PyG's GINEConv (Hu et al., 2020), with an MLP of two layers on the nodes.

!index = tensor<?xi64>
!int = tensor<i64>
!rows = tensor<?x128xf32>
!weight = tensor<128x128xf32>
!bias = tensor<128xf32>

func.func private @layer(%source: !index, %target: !index, %x: !rows, %e: !rows, %w1: !weight,
    %b1: !bias, %w2: !weight, %b2: !bias) -> !rows {
  %n = sparse.dim %x : (!rows) -> !int
  %x_j = sparse.gather %x, %source : (!rows, !index) -> !rows
  %both = sparse.add %x_j, %e : !rows
  %messages = sparse.relu %both : !rows
  %sums = sparse.segment_reduce %messages, %target, %n : (!rows, !index, !int) -> !rows
  %with_own = sparse.add %sums, %x : !rows
  %hidden_product = sparse.matmul %with_own, %w1 : (!rows, !weight) -> !rows
  %hidden = sparse.add %hidden_product, %b1 : (!rows, !bias) -> !rows
  %active = sparse.relu %hidden : !rows
  %y_product = sparse.matmul %active, %w2 : (!rows, !weight) -> !rows
  %y = sparse.add %y_product, %b2 : (!rows, !bias) -> !rows
  return %y : !rows
}

func.func @main(%source: !index, %target: !index, %x: !rows, %e: !rows, %w1: !weight, %b1: !bias,
    %w2: !weight, %b2: !bias, %dy: !rows) -> (!rows, !rows, !rows, !weight, !bias, !weight, !bias) {
  %r:7 = sparse.vjp @layer(%source, %target, %x, %e, %w1, %b1, %w2, %b2, %dy)
      {wrt = [2, 3, 4, 5, 6, 7]}
      : (!index, !index, !rows, !rows, !weight, !bias, !weight, !bias, !rows)
      -> (!rows, !rows, !rows, !weight, !bias, !weight, !bias)
  return %r#0, %r#1, %r#2, %r#3, %r#4, %r#5, %r#6
      : !rows, !rows, !rows, !weight, !bias, !weight, !bias
}
