!matrix = !sparse.csr<?x?xf32>

func.func @main(%a: !matrix, %b: !matrix) -> !matrix {
  %c = sparse.matmul %a, %b : !matrix
  return %c : !matrix
}
