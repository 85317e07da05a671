!matrix = !sparse.csr<?x?xf64>
!vector = tensor<?xf64>

func.func @main(%a: !matrix, %b: !vector) -> !vector {
  %x = sparse.solve %a, %b {method = "cg", preconditioner = "amg", tolerance = 1.0e-8}
      : (!matrix, !vector) -> !vector
  return %x : !vector
}
