// PyG's ResGatedGraphConv (Bresson and Laurent, 2017).

!index = tensor<?xi64>
!int = tensor<i64>
!rows = tensor<?x128xf32>
!weight = tensor<128x128xf32>
!bias = tensor<128xf32>

func.func private @layer(%source: !index, %target: !index, %x: !rows, %w_k: !weight, %b_k: !bias,
    %w_q: !weight, %b_q: !bias, %w_v: !weight, %b_v: !bias, %w_skip: !weight, %b: !bias) -> !rows {
  %n = sparse.dim %x : (!rows) -> !int
  %k_product = sparse.matmul %x, %w_k : (!rows, !weight) -> !rows
  %k = sparse.add %k_product, %b_k : (!rows, !bias) -> !rows
  %q_product = sparse.matmul %x, %w_q : (!rows, !weight) -> !rows
  %q = sparse.add %q_product, %b_q : (!rows, !bias) -> !rows
  %v_product = sparse.matmul %x, %w_v : (!rows, !weight) -> !rows
  %v = sparse.add %v_product, %b_v : (!rows, !bias) -> !rows
  %k_i = sparse.gather %k, %target : (!rows, !index) -> !rows
  %q_j = sparse.gather %q, %source : (!rows, !index) -> !rows
  %v_j = sparse.gather %v, %source : (!rows, !index) -> !rows
  %both = sparse.add %k_i, %q_j : !rows
  %gates = sparse.sigmoid %both : !rows
  %messages = sparse.multiply %gates, %v_j : !rows
  %sums = sparse.segment_reduce %messages, %target, %n : (!rows, !index, !int) -> !rows
  %skip = sparse.matmul %x, %w_skip : (!rows, !weight) -> !rows
  %with_skip = sparse.add %sums, %skip : !rows
  %y = sparse.add %with_skip, %b : (!rows, !bias) -> !rows
  return %y : !rows
}

func.func @main(%source: !index, %target: !index, %x: !rows, %w_k: !weight, %b_k: !bias,
    %w_q: !weight, %b_q: !bias, %w_v: !weight, %b_v: !bias, %w_skip: !weight, %b: !bias, %dy: !rows)
    -> (!rows, !rows, !weight, !bias, !weight, !bias, !weight, !bias, !weight, !bias) {
  %r:10 = sparse.vjp @layer(%source, %target, %x, %w_k, %b_k, %w_q, %b_q, %w_v, %b_v, %w_skip, %b,
      %dy) {wrt = [2, 3, 4, 5, 6, 7, 8, 9, 10]}
      : (!index, !index, !rows, !weight, !bias, !weight, !bias, !weight, !bias, !weight, !bias,
         !rows)
      -> (!rows, !rows, !weight, !bias, !weight, !bias, !weight, !bias, !weight, !bias)
  return %r#0, %r#1, %r#2, %r#3, %r#4, %r#5, %r#6, %r#7, %r#8, %r#9
      : !rows, !rows, !weight, !bias, !weight, !bias, !weight, !bias, !weight, !bias
}
