!matrix = !sparse.csr<?x?xf32>
!dense = tensor<?x?xf32>

func.func @main(%a: !matrix, %b: !dense, %c: !dense) -> !matrix {
  %y = sparse.einsum %a, %b, %c {equation = "ij,ik,jk->ij"} : (!matrix, !dense, !dense) -> !matrix
  return %y : !matrix
}
