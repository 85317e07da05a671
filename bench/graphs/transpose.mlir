!matrix = !sparse.csr<?x?xf32>

func.func @main(%a: !matrix) -> !matrix {
  %t = sparse.transpose %a : !matrix
  return %t : !matrix
}
