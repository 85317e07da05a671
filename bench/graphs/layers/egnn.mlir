// The E(n)-equivariant layer of Satorras et al. (2021), which updates features and positions.

!index = tensor<?xi64>
!int = tensor<i64>
!column = tensor<?x1xf32>
!points = tensor<?x3xf32>
!rows = tensor<?x128xf32>
!rows2 = tensor<?x256xf32>
!rows257 = tensor<?x257xf32>
!weight = tensor<128x128xf32>
!weight2 = tensor<256x128xf32>
!weight257 = tensor<257x128xf32>
!to_one = tensor<128x1xf32>
!bias = tensor<128xf32>

func.func private @layer(%source: !index, %target: !index, %x: !rows, %p: !points,
    %w_e1: !weight257, %b_e1: !bias, %w_e2: !weight, %b_e2: !bias, %w_p1: !weight, %b_p1: !bias,
    %w_p2: !to_one, %w_n1: !weight2, %b_n1: !bias, %w_n2: !weight, %b_n2: !bias)
    -> (!rows, !points) {
  %n = sparse.dim %x : (!rows) -> !int
  %x_i = sparse.gather %x, %target : (!rows, !index) -> !rows
  %x_j = sparse.gather %x, %source : (!rows, !index) -> !rows
  %p_i = sparse.gather %p, %target : (!points, !index) -> !points
  %p_j = sparse.gather %p, %source : (!points, !index) -> !points
  %offsets = sparse.subtract %p_i, %p_j : !points
  %squares = sparse.square %offsets : !points
  %radial = sparse.sum %squares {axes = [1], keep_dims} : (!points) -> !column
  %pairs = sparse.concat %x_i, %x_j, %radial {axis = 1} : (!rows, !rows, !column) -> !rows257
  %e1_product = sparse.matmul %pairs, %w_e1 : (!rows257, !weight257) -> !rows
  %e1 = sparse.add %e1_product, %b_e1 : (!rows, !bias) -> !rows
  %e1_active = sparse.silu %e1 : !rows
  %e2_product = sparse.matmul %e1_active, %w_e2 : (!rows, !weight) -> !rows
  %e2 = sparse.add %e2_product, %b_e2 : (!rows, !bias) -> !rows
  %messages = sparse.silu %e2 : !rows

  %p1_product = sparse.matmul %messages, %w_p1 : (!rows, !weight) -> !rows
  %p1 = sparse.add %p1_product, %b_p1 : (!rows, !bias) -> !rows
  %p1_active = sparse.silu %p1 : !rows
  %strength = sparse.matmul %p1_active, %w_p2 : (!rows, !to_one) -> !column
  %pulls = sparse.multiply %offsets, %strength : (!points, !column) -> !points
  %shift = sparse.segment_reduce %pulls, %target, %n {reduce = "mean"}
      : (!points, !index, !int) -> !points
  %moved = sparse.add %p, %shift : !points

  %sums = sparse.segment_reduce %messages, %target, %n : (!rows, !index, !int) -> !rows
  %with_own = sparse.concat %x, %sums {axis = 1} : (!rows, !rows) -> !rows2
  %n1_product = sparse.matmul %with_own, %w_n1 : (!rows2, !weight2) -> !rows
  %n1 = sparse.add %n1_product, %b_n1 : (!rows, !bias) -> !rows
  %n1_active = sparse.silu %n1 : !rows
  %change_product = sparse.matmul %n1_active, %w_n2 : (!rows, !weight) -> !rows
  %change = sparse.add %change_product, %b_n2 : (!rows, !bias) -> !rows
  %y = sparse.add %x, %change : !rows
  return %y, %moved : !rows, !points
}

func.func @main(%source: !index, %target: !index, %x: !rows, %p: !points, %w_e1: !weight257,
    %b_e1: !bias, %w_e2: !weight, %b_e2: !bias, %w_p1: !weight, %b_p1: !bias, %w_p2: !to_one,
    %w_n1: !weight2, %b_n1: !bias, %w_n2: !weight, %b_n2: !bias, %dy: !rows, %dmoved: !points)
    -> (!rows, !points, !rows, !points, !weight257, !bias, !weight, !bias, !weight, !bias, !to_one,
        !weight2, !bias, !weight, !bias) {
  %r:15 = sparse.vjp @layer(%source, %target, %x, %p, %w_e1, %b_e1, %w_e2, %b_e2, %w_p1, %b_p1,
      %w_p2, %w_n1, %b_n1, %w_n2, %b_n2, %dy, %dmoved)
      {wrt = [2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14]}
      : (!index, !index, !rows, !points, !weight257, !bias, !weight, !bias, !weight, !bias, !to_one,
         !weight2, !bias, !weight, !bias, !rows, !points)
      -> (!rows, !points, !rows, !points, !weight257, !bias, !weight, !bias, !weight, !bias,
          !to_one, !weight2, !bias, !weight, !bias)
  return %r#0, %r#1, %r#2, %r#3, %r#4, %r#5, %r#6, %r#7, %r#8, %r#9, %r#10, %r#11, %r#12, %r#13,
         %r#14
      : !rows, !points, !rows, !points, !weight257, !bias, !weight, !bias, !weight, !bias, !to_one,
        !weight2, !bias, !weight, !bias
}
