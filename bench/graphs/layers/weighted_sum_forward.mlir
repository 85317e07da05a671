// The layer of weighted_sum.mlir, without its gradients.

!index = tensor<?xi64>
!int = tensor<i64>
!vector = tensor<?xf32>
!rows = tensor<?x128xf32>

func.func @main(%source: !index, %target: !index, %x: !rows, %w: !vector) -> !rows {
  %n = sparse.dim %x : (!rows) -> !int
  %x_j = sparse.gather %x, %source : (!rows, !index) -> !rows
  %messages = sparse.multiply %x_j, %w {axis = 0} : (!rows, !vector) -> !rows
  %y = sparse.segment_reduce %messages, %target, %n : (!rows, !index, !int) -> !rows
  return %y : !rows
}
