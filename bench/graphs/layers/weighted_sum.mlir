// PyG's SimpleConv: each node adds up its sources, times a weight for each edge.

!index = tensor<?xi64>
!int = tensor<i64>
!vector = tensor<?xf32>
!rows = tensor<?x128xf32>

func.func private @layer(%source: !index, %target: !index, %x: !rows, %w: !vector) -> !rows {
  %n = sparse.dim %x : (!rows) -> !int
  %x_j = sparse.gather %x, %source : (!rows, !index) -> !rows
  %messages = sparse.multiply %x_j, %w {axis = 0} : (!rows, !vector) -> !rows
  %y = sparse.segment_reduce %messages, %target, %n : (!rows, !index, !int) -> !rows
  return %y : !rows
}

func.func @main(%source: !index, %target: !index, %x: !rows, %w: !vector, %dy: !rows)
    -> (!rows, !rows, !vector) {
  %r:3 = sparse.vjp @layer(%source, %target, %x, %w, %dy) {wrt = [2, 3]}
      : (!index, !index, !rows, !vector, !rows)
      -> (!rows, !rows, !vector)
  return %r#0, %r#1, %r#2 : !rows, !rows, !vector
}
