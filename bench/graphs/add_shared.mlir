!matrix = !sparse.csr<?x?xf32>

func.func @main(%a: !matrix, %values: tensor<?xf32>) -> !matrix {
  %b = sparse.with_values %a, %values : (!matrix, tensor<?xf32>) -> !matrix
  %c = sparse.add %a, %b : !matrix
  return %c : !matrix
}
