!points = tensor<?x?xf32>
!pattern = !sparse.pattern<csr, ?x?>
// A file cannot hold a pattern alone.
!graph = !sparse.csr<?x?xi1>

func.func @main(%points: !points, %radius: tensor<f32>) -> !graph {
  %near = sparse.radius_graph %points, %radius : (!points, tensor<f32>) -> !pattern
  %graph = sparse.full_like %near, 1 : (!pattern) -> !graph
  return %graph : !graph
}

func.func @batched(%points: !points, %radius: tensor<f32>, %batch: tensor<?xi64>) -> !graph {
  %near = sparse.radius_graph %points, %radius, %batch
      : (!points, tensor<f32>, tensor<?xi64>) -> !pattern
  %graph = sparse.full_like %near, 1 : (!pattern) -> !graph
  return %graph : !graph
}
