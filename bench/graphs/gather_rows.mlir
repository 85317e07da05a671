!matrix = !sparse.csr<?x?xf32>

func.func @main(%a: !matrix, %index: tensor<?xi64>) -> !matrix {
  %chosen = sparse.gather %a, %index {axis = 0} : (!matrix, tensor<?xi64>) -> !matrix
  return %chosen : !matrix
}
