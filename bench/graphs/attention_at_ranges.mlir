// Heads of attention at a mask of ranges, and the gradients of its queries, keys and values.

!rows = tensor<?x?x?xf32>
!bounds = tensor<?x?xi64>
!mask = !sparse.pattern<csr, ?x?>

func.func private @attend(%q: !rows, %k: !rows, %v: !rows, %mask: !mask) -> !rows {
  %y = sparse.attention %q, %k, %v, %mask : (!rows, !rows, !rows, !mask) -> !rows
  return %y : !rows
}

func.func @main(%q: !rows, %k: !rows, %v: !rows, %starts: !bounds, %ends: !bounds, %dy: !rows)
    -> (!rows, !rows, !rows, !rows) {
  %keys = sparse.dim %k {axis = 1} : (!rows) -> tensor<i64>
  %mask = sparse.from_ranges %starts, %ends, %keys {several}
      : (!bounds, !bounds, tensor<i64>) -> !mask
  %y, %dq, %dk, %dv = sparse.vjp @attend(%q, %k, %v, %mask, %dy) {wrt = [0, 1, 2]}
      : (!rows, !rows, !rows, !mask, !rows) -> (!rows, !rows, !rows, !rows)
  return %y, %dq, %dk, %dv : !rows, !rows, !rows, !rows
}
