// PyG's PNAConv (Corso et al., 2020), with one tower and the paper's four aggregators and three
// scalers.

!index = tensor<?xi64>
!int = tensor<i64>
!vector = tensor<?xf32>
!rows = tensor<?x128xf32>
!rows2 = tensor<?x256xf32>
!rows4 = tensor<?x512xf32>
!rows12 = tensor<?x1536xf32>
!rows13 = tensor<?x1664xf32>
!flags = tensor<?x128xi1>
!weight = tensor<128x128xf32>
!weight2 = tensor<256x128xf32>
!weight13 = tensor<1664x128xf32>
!bias = tensor<128xf32>

func.func private @layer(%source: !index, %target: !index, %x: !rows, %w_pre: !weight2,
    %b_pre: !bias, %w_post: !weight13, %b_post: !bias, %w: !weight, %b: !bias) -> !rows {
  %n = sparse.dim %x : (!rows) -> !int
  %x_i = sparse.gather %x, %target : (!rows, !index) -> !rows
  %x_j = sparse.gather %x, %source : (!rows, !index) -> !rows
  %pairs = sparse.concat %x_i, %x_j {axis = 1} : (!rows, !rows) -> !rows2
  %messages_product = sparse.matmul %pairs, %w_pre : (!rows2, !weight2) -> !rows
  %messages = sparse.add %messages_product, %b_pre : (!rows, !bias) -> !rows

  %mean = sparse.segment_reduce %messages, %target, %n {reduce = "mean"}
      : (!rows, !index, !int) -> !rows
  %min = sparse.segment_reduce %messages, %target, %n {reduce = "min"}
      : (!rows, !index, !int) -> !rows
  %max = sparse.segment_reduce %messages, %target, %n {reduce = "max"}
      : (!rows, !index, !int) -> !rows
  %squares = sparse.multiply %messages, %messages : !rows
  %mean_square = sparse.segment_reduce %squares, %target, %n {reduce = "mean"}
      : (!rows, !index, !int) -> !rows
  %squared_mean = sparse.multiply %mean, %mean : !rows
  %variance = sparse.subtract %mean_square, %squared_mean : !rows
  %clamped = sparse.maximum %variance, 1e-5 : !rows
  %root = sparse.sqrt %clamped : !rows
  %varies = sparse.compare %variance, 1e-5 {predicate = "gt"} : (!rows) -> !flags
  %std = sparse.select %varies, %root, 0.0 : (!flags, !rows) -> !rows
  %all = sparse.concat %mean, %min, %max, %std {axis = 1} : (!rows, !rows, !rows, !rows) -> !rows4

  // The scalers are relative to a typical degree of 15, and log(15 + 1) is 2.7725887.
  %ones = sparse.full_like %target, 1 : !index
  %counts = sparse.segment_reduce %ones, %target, %n : (!index, !index, !int) -> !index
  %degree = sparse.cast %counts : (!index) -> !vector
  %log_degree = sparse.log1p %degree : !vector
  %gain = sparse.divide %log_degree, 2.7725887 : !vector
  %amplified = sparse.multiply %all, %gain {axis = 0} : (!rows4, !vector) -> !rows4
  %positive = sparse.maximum %degree, 1.0 : !vector
  %log_positive = sparse.log1p %positive : !vector
  %damping = sparse.divide 2.7725887, %log_positive : !vector
  %attenuated = sparse.multiply %all, %damping {axis = 0} : (!rows4, !vector) -> !rows4
  %scaled = sparse.concat %all, %amplified, %attenuated {axis = 1}
      : (!rows4, !rows4, !rows4) -> !rows12

  %with_own = sparse.concat %x, %scaled {axis = 1} : (!rows, !rows12) -> !rows13
  %hidden_product = sparse.matmul %with_own, %w_post : (!rows13, !weight13) -> !rows
  %hidden = sparse.add %hidden_product, %b_post : (!rows, !bias) -> !rows
  %y_product = sparse.matmul %hidden, %w : (!rows, !weight) -> !rows
  %y = sparse.add %y_product, %b : (!rows, !bias) -> !rows
  return %y : !rows
}

func.func @main(%source: !index, %target: !index, %x: !rows, %w_pre: !weight2, %b_pre: !bias,
    %w_post: !weight13, %b_post: !bias, %w: !weight, %b: !bias, %dy: !rows)
    -> (!rows, !rows, !weight2, !bias, !weight13, !bias, !weight, !bias) {
  %r:8 = sparse.vjp @layer(%source, %target, %x, %w_pre, %b_pre, %w_post, %b_post, %w, %b, %dy)
      {wrt = [2, 3, 4, 5, 6, 7, 8]}
      : (!index, !index, !rows, !weight2, !bias, !weight13, !bias, !weight, !bias, !rows)
      -> (!rows, !rows, !weight2, !bias, !weight13, !bias, !weight, !bias)
  return %r#0, %r#1, %r#2, %r#3, %r#4, %r#5, %r#6, %r#7
      : !rows, !rows, !weight2, !bias, !weight13, !bias, !weight, !bias
}
