#csf = #sparse_tensor.encoding<{
  map = (i, j, k) -> (i : dense, j : compressed, k : compressed), posWidth = 32, crdWidth = 32
}>
!a = tensor<8x8x8xf32, #csf>
!b = tensor<8x8xf32>
!c = tensor<8x8xf32>
!result = tensor<8x8xf32>

#mttkrp = {
  indexing_maps = [affine_map<(i, j, k, r) -> (i, j, k)>, affine_map<(i, j, k, r) -> (j, r)>,
                   affine_map<(i, j, k, r) -> (k, r)>, affine_map<(i, j, k, r) -> (i, r)>],
  iterator_types = ["parallel", "reduction", "reduction", "parallel"]
}

func.func @main(%a: !a, %b: !b, %c: !c) -> !result {
  %zero = arith.constant 0.0 : f32
  %empty = tensor.empty() : !result
  %zeros = linalg.fill ins(%zero : f32) outs(%empty : !result) -> !result
  %y = linalg.generic #mttkrp ins(%a, %b, %c : !a, !b, !c) outs(%zeros : !result) {
  ^bb0(%entry: f32, %second: f32, %third: f32, %sum: f32):
    %product = arith.mulf %entry, %second : f32
    %term = arith.mulf %product, %third : f32
    %next = arith.addf %sum, %term : f32
    linalg.yield %next : f32
  } -> !result
  return %y : !result
}
