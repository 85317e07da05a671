// PyG's TransformerConv (Shi et al., 2021), with 4 heads of 32 and edge features.

!index = tensor<?xi64>
!int = tensor<i64>
!real = tensor<f32>
!rows = tensor<?x128xf32>
!heads = tensor<?x4x32xf32>
!score_columns = tensor<?x4x1xf32>
!weight = tensor<128x128xf32>
!bias = tensor<128xf32>

func.func private @layer(%source: !index, %target: !index, %x: !rows, %e: !rows, %w_q: !weight,
    %b_q: !bias, %w_k: !weight, %b_k: !bias, %w_v: !weight, %b_v: !bias, %w_e: !weight,
    %w_skip: !weight, %b_skip: !bias) -> !rows {
  %n = sparse.dim %x : (!rows) -> !int
  %queries_product = sparse.matmul %x, %w_q : (!rows, !weight) -> !rows
  %queries = sparse.add %queries_product, %b_q : (!rows, !bias) -> !rows
  %keys_product = sparse.matmul %x, %w_k : (!rows, !weight) -> !rows
  %keys = sparse.add %keys_product, %b_k : (!rows, !bias) -> !rows
  %values_product = sparse.matmul %x, %w_v : (!rows, !weight) -> !rows
  %values = sparse.add %values_product, %b_v : (!rows, !bias) -> !rows
  %q = sparse.reshape %queries : (!rows) -> !heads
  %k = sparse.reshape %keys : (!rows) -> !heads
  %v = sparse.reshape %values : (!rows) -> !heads
  %q_i = sparse.gather %q, %target : (!heads, !index) -> !heads
  %k_j = sparse.gather %k, %source : (!heads, !index) -> !heads
  %v_j = sparse.gather %v, %source : (!heads, !index) -> !heads
  %e_product = sparse.matmul %e, %w_e : (!rows, !weight) -> !rows
  %e_ij = sparse.reshape %e_product : (!rows) -> !heads

  %k_ij = sparse.add %k_j, %e_ij : !heads
  %terms = sparse.multiply %q_i, %k_ij : !heads
  %dots = sparse.sum %terms {axes = [2], keep_dims} : (!heads) -> !score_columns
  %channels = sparse.dim %q {axis = 2} : (!heads) -> !int
  %real_channels = sparse.cast %channels : (!int) -> !real
  %scale = sparse.sqrt %real_channels : !real
  %scores = sparse.divide %dots, %scale : (!score_columns, !real) -> !score_columns
  %alpha = sparse.segment_softmax %scores, %target, %n
      : (!score_columns, !index, !int) -> !score_columns

  %v_ij = sparse.add %v_j, %e_ij : !heads
  %messages = sparse.multiply %v_ij, %alpha : (!heads, !score_columns) -> !heads
  %sums = sparse.segment_reduce %messages, %target, %n : (!heads, !index, !int) -> !heads
  %merged = sparse.reshape %sums : (!heads) -> !rows
  %skip_product = sparse.matmul %x, %w_skip : (!rows, !weight) -> !rows
  %skip = sparse.add %skip_product, %b_skip : (!rows, !bias) -> !rows
  %y = sparse.add %merged, %skip : !rows
  return %y : !rows
}

func.func @main(%source: !index, %target: !index, %x: !rows, %e: !rows, %w_q: !weight, %b_q: !bias,
    %w_k: !weight, %b_k: !bias, %w_v: !weight, %b_v: !bias, %w_e: !weight, %w_skip: !weight,
    %b_skip: !bias, %dy: !rows)
    -> (!rows, !rows, !rows, !weight, !bias, !weight, !bias, !weight, !bias, !weight, !weight,
        !bias) {
  %r:12 = sparse.vjp @layer(%source, %target, %x, %e, %w_q, %b_q, %w_k, %b_k, %w_v, %b_v, %w_e,
      %w_skip, %b_skip, %dy) {wrt = [2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12]}
      : (!index, !index, !rows, !rows, !weight, !bias, !weight, !bias, !weight, !bias, !weight,
         !weight, !bias, !rows)
      -> (!rows, !rows, !rows, !weight, !bias, !weight, !bias, !weight, !bias, !weight, !weight,
          !bias)
  return %r#0, %r#1, %r#2, %r#3, %r#4, %r#5, %r#6, %r#7, %r#8, %r#9, %r#10, %r#11
      : !rows, !rows, !rows, !weight, !bias, !weight, !bias, !weight, !bias, !weight, !weight, !bias
}
