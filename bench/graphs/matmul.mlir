!matrix = !sparse.csr<?x?xf32>
// A vector, for one column.
!dense = tensor<?x?xf32>

func.func @main(%a: !matrix, %x: !dense) -> !dense {
  %y = sparse.matmul %a, %x : (!matrix, !dense) -> !dense
  return %y : !dense
}
