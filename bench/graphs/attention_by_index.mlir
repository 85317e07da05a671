// The work of attention.mlir, written with gathers and a softmax over each node's edges.

!index = tensor<?xi64>
!int = tensor<i64>
!vector = tensor<?xf32>
!rows = tensor<?x64xf32>

func.func private @attend(%q: !rows, %k: !rows, %v: !rows, %source: !index, %target: !index)
    -> !rows {
  %n = sparse.dim %q : (!rows) -> !int
  %q_i = sparse.gather %q, %target : (!rows, !index) -> !rows
  %k_j = sparse.gather %k, %source : (!rows, !index) -> !rows
  %v_j = sparse.gather %v, %source : (!rows, !index) -> !rows
  %terms = sparse.multiply %q_i, %k_j : !rows
  %dots = sparse.sum %terms {axes = [1]} : (!rows) -> !vector
  %scores = sparse.multiply %dots, 0.125 : !vector
  %weights = sparse.segment_softmax %scores, %target, %n : (!vector, !index, !int) -> !vector
  %messages = sparse.multiply %v_j, %weights {axis = 0} : (!rows, !vector) -> !rows
  %y = sparse.segment_reduce %messages, %target, %n : (!rows, !index, !int) -> !rows
  return %y : !rows
}

func.func @main(%q: !rows, %k: !rows, %v: !rows, %source: !index, %target: !index, %dy: !rows)
    -> (!rows, !rows, !rows, !rows) {
  %y, %dq, %dk, %dv = sparse.vjp @attend(%q, %k, %v, %source, %target, %dy) {wrt = [0, 1, 2]}
      : (!rows, !rows, !rows, !index, !index, !rows) -> (!rows, !rows, !rows, !rows)
  return %y, %dq, %dk, %dv : !rows, !rows, !rows, !rows
}
