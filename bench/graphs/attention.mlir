// Attention at a mask, and the gradients of its queries, keys and values.

!mask = !sparse.csr<?x?xf32>
!rows = tensor<?x?xf32>

func.func private @attend(%q: !rows, %k: !rows, %v: !rows, %mask: !mask) -> !rows {
  %y = sparse.attention %q, %k, %v, %mask : (!rows, !rows, !rows, !mask) -> !rows
  return %y : !rows
}

func.func @main(%q: !rows, %k: !rows, %v: !rows, %mask: !mask, %dy: !rows)
    -> (!rows, !rows, !rows, !rows) {
  %y, %dq, %dk, %dv = sparse.vjp @attend(%q, %k, %v, %mask, %dy) {wrt = [0, 1, 2]}
      : (!rows, !rows, !rows, !mask, !rows) -> (!rows, !rows, !rows, !rows)
  return %y, %dq, %dk, %dv : !rows, !rows, !rows, !rows
}
