// PyG's GATv2Conv (Brody et al., 2022), with 4 heads of 32.

!index = tensor<?xi64>
!int = tensor<i64>
!rows = tensor<?x128xf32>
!heads = tensor<?x4x32xf32>
!scores = tensor<?x4xf32>
!weight = tensor<128x128xf32>
!by_head = tensor<4x32xf32>
!bias = tensor<128xf32>

func.func private @layer(%source: !index, %target: !index, %x: !rows, %w_l: !weight, %b_l: !bias,
    %w_r: !weight, %b_r: !bias, %att: !by_head, %b: !bias) -> !rows {
  %n = sparse.dim %x : (!rows) -> !int
  %left_product = sparse.matmul %x, %w_l : (!rows, !weight) -> !rows
  %left = sparse.add %left_product, %b_l : (!rows, !bias) -> !rows
  %right_product = sparse.matmul %x, %w_r : (!rows, !weight) -> !rows
  %right = sparse.add %right_product, %b_r : (!rows, !bias) -> !rows
  %x_l = sparse.reshape %left : (!rows) -> !heads
  %x_r = sparse.reshape %right : (!rows) -> !heads
  %x_j = sparse.gather %x_l, %source : (!heads, !index) -> !heads
  %x_i = sparse.gather %x_r, %target : (!heads, !index) -> !heads
  %both = sparse.add %x_i, %x_j : !heads
  %active = sparse.leaky_relu %both {slope = 0.2} : !heads
  %terms = sparse.multiply %active, %att : (!heads, !by_head) -> !heads
  %scores = sparse.sum %terms {axes = [2]} : (!heads) -> !scores
  %alpha = sparse.segment_softmax %scores, %target, %n : (!scores, !index, !int) -> !scores
  %messages = sparse.multiply %x_j, %alpha {axis = 0} : (!heads, !scores) -> !heads
  %sums = sparse.segment_reduce %messages, %target, %n : (!heads, !index, !int) -> !heads
  %merged = sparse.reshape %sums : (!heads) -> !rows
  %y = sparse.add %merged, %b : (!rows, !bias) -> !rows
  return %y : !rows
}

func.func @main(%source: !index, %target: !index, %x: !rows, %w_l: !weight, %b_l: !bias,
    %w_r: !weight, %b_r: !bias, %att: !by_head, %b: !bias, %dy: !rows)
    -> (!rows, !rows, !weight, !bias, !weight, !bias, !by_head, !bias) {
  %r:8 = sparse.vjp @layer(%source, %target, %x, %w_l, %b_l, %w_r, %b_r, %att, %b, %dy)
      {wrt = [2, 3, 4, 5, 6, 7, 8]}
      : (!index, !index, !rows, !weight, !bias, !weight, !bias, !by_head, !bias, !rows)
      -> (!rows, !rows, !weight, !bias, !weight, !bias, !by_head, !bias)
  return %r#0, %r#1, %r#2, %r#3, %r#4, %r#5, %r#6, %r#7
      : !rows, !rows, !weight, !bias, !weight, !bias, !by_head, !bias
}
