!matrix = !sparse.csr<?x?xf32>

func.func @main(%a: !matrix) -> !matrix {
  %s = sparse.softmax %a : !matrix
  return %s : !matrix
}
