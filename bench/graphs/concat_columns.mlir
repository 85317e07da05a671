!matrix = !sparse.csr<?x?xf32>

func.func @main(%a: !matrix, %b: !matrix) -> !matrix {
  %both = sparse.concat %a, %b {axis = 1} : !matrix
  return %both : !matrix
}
