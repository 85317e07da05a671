#csr = #sparse_tensor.encoding<{
  map = (i, j) -> (i : dense, j : compressed), posWidth = 32, crdWidth = 32
}>
!a = tensor<8x8xf32, #csr>
!b = tensor<8xf32>
!result = tensor<8xf32>

func.func @main(%a: !a, %b: !b) -> !result {
  %zero = arith.constant 0.0 : f32
  %empty = tensor.empty() : !result
  %zeros = linalg.fill ins(%zero : f32) outs(%empty : !result) -> !result
  %y = linalg.matvec ins(%a, %b : !a, !b) outs(%zeros : !result) -> !result
  return %y : !result
}
