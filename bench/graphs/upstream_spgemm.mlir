#csr = #sparse_tensor.encoding<{
  map = (i, j) -> (i : dense, j : compressed), posWidth = 32, crdWidth = 32
}>
!a = tensor<8x8xf32, #csr>
!b = tensor<8x8xf32, #csr>
!result = tensor<8x8xf32, #csr>

func.func @main(%a: !a, %b: !b) -> !result {
  %empty = tensor.empty() : !result
  %y = linalg.matmul ins(%a, %b : !a, !b) outs(%empty : !result) -> !result
  return %y : !result
}
