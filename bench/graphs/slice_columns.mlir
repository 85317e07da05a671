!matrix = !sparse.csr<?x?xf32>

func.func @main(%a: !matrix, %start: tensor<i64>, %stop: tensor<i64>) -> !matrix {
  %part = sparse.slice %a, %start, %stop {axis = 1} : !matrix
  return %part : !matrix
}
