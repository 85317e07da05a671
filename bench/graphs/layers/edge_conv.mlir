// PyG's EdgeConv (Wang et al., 2019), with an MLP of two layers on the edges.

!index = tensor<?xi64>
!int = tensor<i64>
!rows = tensor<?x128xf32>
!rows2 = tensor<?x256xf32>
!weight = tensor<128x128xf32>
!weight2 = tensor<256x128xf32>
!bias = tensor<128xf32>

func.func private @layer(%source: !index, %target: !index, %x: !rows, %w1: !weight2, %b1: !bias,
    %w2: !weight, %b2: !bias) -> !rows {
  %n = sparse.dim %x : (!rows) -> !int
  %x_i = sparse.gather %x, %target : (!rows, !index) -> !rows
  %x_j = sparse.gather %x, %source : (!rows, !index) -> !rows
  %offsets = sparse.subtract %x_j, %x_i : !rows
  %pairs = sparse.concat %x_i, %offsets {axis = 1} : (!rows, !rows) -> !rows2
  %hidden_product = sparse.matmul %pairs, %w1 : (!rows2, !weight2) -> !rows
  %hidden = sparse.add %hidden_product, %b1 : (!rows, !bias) -> !rows
  %active = sparse.relu %hidden : !rows
  %messages_product = sparse.matmul %active, %w2 : (!rows, !weight) -> !rows
  %messages = sparse.add %messages_product, %b2 : (!rows, !bias) -> !rows
  %y = sparse.segment_reduce %messages, %target, %n {reduce = "max"}
      : (!rows, !index, !int) -> !rows
  return %y : !rows
}

func.func @main(%source: !index, %target: !index, %x: !rows, %w1: !weight2, %b1: !bias,
    %w2: !weight, %b2: !bias, %dy: !rows) -> (!rows, !rows, !weight2, !bias, !weight, !bias) {
  %r:6 = sparse.vjp @layer(%source, %target, %x, %w1, %b1, %w2, %b2, %dy) {wrt = [2, 3, 4, 5, 6]}
      : (!index, !index, !rows, !weight2, !bias, !weight, !bias, !rows)
      -> (!rows, !rows, !weight2, !bias, !weight, !bias)
  return %r#0, %r#1, %r#2, %r#3, %r#4, %r#5 : !rows, !rows, !weight2, !bias, !weight, !bias
}
