// PyG's RGCNConv (Schlichtkrull et al., 2018), with 8 relations: a node takes the mean of its
// messages in each relation, and adds those up.

!index = tensor<?xi64>
!int = tensor<i64>
!vector = tensor<?xf32>
!rows = tensor<?x128xf32>
!weight = tensor<128x128xf32>
!weights = tensor<8x128x128xf32>
!bias = tensor<128xf32>

func.func private @layer(%source: !index, %target: !index, %relation: !index, %x: !rows,
    %w: !weights, %w_root: !weight, %b: !bias) -> !rows {
  %n = sparse.dim %x : (!rows) -> !int
  %relations = sparse.dim %w : (!weights) -> !int
  %slots = sparse.multiply %n, %relations : !int
  %first_slot = sparse.multiply %target, %relations : (!index, !int) -> !index
  %slot = sparse.add %first_slot, %relation : !index
  %ones = sparse.full_like %slot, 1 : !index
  %counts = sparse.segment_reduce %ones, %slot, %slots : (!index, !index, !int) -> !index
  %count = sparse.gather %counts, %slot : !index
  %divisor = sparse.cast %count : (!index) -> !vector

  %x_j = sparse.gather %x, %source : (!rows, !index) -> !rows
  %products = sparse.grouped_matmul %x_j, %w, %relation : (!rows, !weights, !index) -> !rows
  %messages = sparse.divide %products, %divisor {axis = 0} : (!rows, !vector) -> !rows
  %sums = sparse.segment_reduce %messages, %target, %n : (!rows, !index, !int) -> !rows
  %own = sparse.matmul %x, %w_root : (!rows, !weight) -> !rows
  %with_own = sparse.add %sums, %own : !rows
  %y = sparse.add %with_own, %b : (!rows, !bias) -> !rows
  return %y : !rows
}

func.func @main(%source: !index, %target: !index, %relation: !index, %x: !rows, %w: !weights,
    %w_root: !weight, %b: !bias, %dy: !rows) -> (!rows, !rows, !weights, !weight, !bias) {
  %r:5 = sparse.vjp @layer(%source, %target, %relation, %x, %w, %w_root, %b, %dy)
      {wrt = [3, 4, 5, 6]}
      : (!index, !index, !index, !rows, !weights, !weight, !bias, !rows)
      -> (!rows, !rows, !weights, !weight, !bias)
  return %r#0, %r#1, %r#2, %r#3, %r#4 : !rows, !rows, !weights, !weight, !bias
}
