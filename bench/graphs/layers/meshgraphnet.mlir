// A block of MeshGraphNets (Pfaff et al., 2021), which updates the nodes and the edges, each by an
// MLP with two hidden layers and a layer norm.

!index = tensor<?xi64>
!int = tensor<i64>
!rows = tensor<?x128xf32>
!rows2 = tensor<?x256xf32>
!rows3 = tensor<?x384xf32>
!weight = tensor<128x128xf32>
!weight2 = tensor<256x128xf32>
!weight3 = tensor<384x128xf32>
!bias = tensor<128xf32>

func.func private @layer(%source: !index, %target: !index, %x: !rows, %e: !rows, %w_e1: !weight3,
    %b_e1: !bias, %w_e2: !weight, %b_e2: !bias, %w_e3: !weight, %b_e3: !bias, %scale_e: !bias,
    %shift_e: !bias, %w_n1: !weight2, %b_n1: !bias, %w_n2: !weight, %b_n2: !bias, %w_n3: !weight,
    %b_n3: !bias, %scale_n: !bias, %shift_n: !bias) -> (!rows, !rows) {
  %n = sparse.dim %x : (!rows) -> !int
  %x_i = sparse.gather %x, %target : (!rows, !index) -> !rows
  %x_j = sparse.gather %x, %source : (!rows, !index) -> !rows
  %triples = sparse.concat %x_i, %x_j, %e {axis = 1} : (!rows, !rows, !rows) -> !rows3
  %e1_product = sparse.matmul %triples, %w_e1 : (!rows3, !weight3) -> !rows
  %e1 = sparse.add %e1_product, %b_e1 : (!rows, !bias) -> !rows
  %e1_active = sparse.relu %e1 : !rows
  %e2_product = sparse.matmul %e1_active, %w_e2 : (!rows, !weight) -> !rows
  %e2 = sparse.add %e2_product, %b_e2 : (!rows, !bias) -> !rows
  %e2_active = sparse.relu %e2 : !rows
  %e3_product = sparse.matmul %e2_active, %w_e3 : (!rows, !weight) -> !rows
  %e3 = sparse.add %e3_product, %b_e3 : (!rows, !bias) -> !rows
  %messages = sparse.layer_norm %e3, %scale_e, %shift_e : (!rows, !bias, !bias) -> !rows
  %new_e = sparse.add %e, %messages : !rows

  %sums = sparse.segment_reduce %messages, %target, %n : (!rows, !index, !int) -> !rows
  %with_own = sparse.concat %x, %sums {axis = 1} : (!rows, !rows) -> !rows2
  %n1_product = sparse.matmul %with_own, %w_n1 : (!rows2, !weight2) -> !rows
  %n1 = sparse.add %n1_product, %b_n1 : (!rows, !bias) -> !rows
  %n1_active = sparse.relu %n1 : !rows
  %n2_product = sparse.matmul %n1_active, %w_n2 : (!rows, !weight) -> !rows
  %n2 = sparse.add %n2_product, %b_n2 : (!rows, !bias) -> !rows
  %n2_active = sparse.relu %n2 : !rows
  %n3_product = sparse.matmul %n2_active, %w_n3 : (!rows, !weight) -> !rows
  %n3 = sparse.add %n3_product, %b_n3 : (!rows, !bias) -> !rows
  %change = sparse.layer_norm %n3, %scale_n, %shift_n : (!rows, !bias, !bias) -> !rows
  %y = sparse.add %x, %change : !rows
  return %y, %new_e : !rows, !rows
}

func.func @main(%source: !index, %target: !index, %x: !rows, %e: !rows, %w_e1: !weight3,
    %b_e1: !bias, %w_e2: !weight, %b_e2: !bias, %w_e3: !weight, %b_e3: !bias, %scale_e: !bias,
    %shift_e: !bias, %w_n1: !weight2, %b_n1: !bias, %w_n2: !weight, %b_n2: !bias, %w_n3: !weight,
    %b_n3: !bias, %scale_n: !bias, %shift_n: !bias, %dy: !rows, %dnew_e: !rows)
    -> (!rows, !rows, !rows, !rows, !weight3, !bias, !weight, !bias, !weight, !bias, !bias, !bias,
        !weight2, !bias, !weight, !bias, !weight, !bias, !bias, !bias) {
  %r:20 = sparse.vjp @layer(%source, %target, %x, %e, %w_e1, %b_e1, %w_e2, %b_e2, %w_e3, %b_e3,
      %scale_e, %shift_e, %w_n1, %b_n1, %w_n2, %b_n2, %w_n3, %b_n3, %scale_n, %shift_n, %dy,
      %dnew_e) {wrt = [2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19]}
      : (!index, !index, !rows, !rows, !weight3, !bias, !weight, !bias, !weight, !bias, !bias,
         !bias, !weight2, !bias, !weight, !bias, !weight, !bias, !bias, !bias, !rows, !rows)
      -> (!rows, !rows, !rows, !rows, !weight3, !bias, !weight, !bias, !weight, !bias, !bias, !bias,
          !weight2, !bias, !weight, !bias, !weight, !bias, !bias, !bias)
  return %r#0, %r#1, %r#2, %r#3, %r#4, %r#5, %r#6, %r#7, %r#8, %r#9, %r#10, %r#11, %r#12, %r#13,
         %r#14, %r#15, %r#16, %r#17, %r#18, %r#19
      : !rows, !rows, !rows, !rows, !weight3, !bias, !weight, !bias, !weight, !bias, !bias, !bias,
        !weight2, !bias, !weight, !bias, !weight, !bias, !bias, !bias
}
