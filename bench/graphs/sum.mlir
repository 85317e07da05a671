// Little beside reading the matrix.
!matrix = !sparse.csr<?x?xf32>

func.func @main(%a: !matrix) -> tensor<f32> {
  %sum = sparse.sum %a : (!matrix) -> tensor<f32>
  return %sum : tensor<f32>
}
