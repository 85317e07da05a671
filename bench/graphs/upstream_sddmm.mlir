#csr = #sparse_tensor.encoding<{
  map = (i, j) -> (i : dense, j : compressed), posWidth = 32, crdWidth = 32
}>
!a = tensor<8x8xf32, #csr>
!b = tensor<8x8xf32>
!c = tensor<8x8xf32>
!result = tensor<8x8xf32, #csr>

#sddmm = {
  indexing_maps = [affine_map<(i, j, k) -> (i, j)>, affine_map<(i, j, k) -> (i, k)>,
                   affine_map<(i, j, k) -> (j, k)>, affine_map<(i, j, k) -> (i, j)>],
  iterator_types = ["parallel", "parallel", "reduction"]
}

func.func @main(%a: !a, %b: !b, %c: !c) -> !result {
  %empty = tensor.empty() : !result
  %y = linalg.generic #sddmm ins(%a, %b, %c : !a, !b, !c) outs(%empty : !result) {
  ^bb0(%weight: f32, %left: f32, %right: f32, %sum: f32):
    %product = arith.mulf %left, %right : f32
    %term = arith.mulf %weight, %product : f32
    %next = arith.addf %sum, %term : f32
    linalg.yield %next : f32
  } -> !result
  return %y : !result
}
