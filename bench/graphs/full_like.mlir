!matrix = !sparse.csr<?x?xf32>

func.func @main(%a: !matrix, %value: tensor<f32>) -> !matrix {
  %full = sparse.full_like %a, %value : (!matrix, tensor<f32>) -> !matrix
  return %full : !matrix
}
