// The work of weighted_sum.mlir as a product with a sparse matrix, whose kernels are hand-written.

!matrix = !sparse.csr<?x?xf32>
!vector = tensor<?xf32>
!rows = tensor<?x128xf32>

func.func private @layer(%a: !matrix, %x: !rows) -> !rows {
  %y = sparse.matmul %a, %x : (!matrix, !rows) -> !rows
  return %y : !rows
}

func.func @main(%a: !matrix, %x: !rows, %dy: !rows) -> (!rows, !rows, !vector) {
  %y, %da, %dx = sparse.vjp @layer(%a, %x, %dy) {wrt = [0, 1]}
      : (!matrix, !rows, !rows) -> (!rows, !matrix, !rows)
  %dw = sparse.values %da : (!matrix) -> !vector
  return %y, %dx, %dw : !rows, !rows, !vector
}
