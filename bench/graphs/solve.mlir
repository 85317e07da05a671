!matrix = !sparse.csr<?x?xf32>
!vector = tensor<?xf32>
#method = "lu"

func.func @main(%a: !matrix, %b: !vector) -> !vector {
  %x = sparse.solve %a, %b {method = #method} : (!matrix, !vector) -> !vector
  return %x : !vector
}
