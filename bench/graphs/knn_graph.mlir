!points = tensor<?x?xf32>
!pattern = !sparse.pattern<csr, ?x?>
// A file cannot hold a pattern alone.
!graph = !sparse.csr<?x?xi1>

func.func @main(%points: !points) -> !graph {
  %near = sparse.knn_graph %points {k = 16} : (!points) -> !pattern
  %graph = sparse.full_like %near, 1 : (!pattern) -> !graph
  return %graph : !graph
}

func.func @batched(%points: !points, %batch: tensor<?xi64>) -> !graph {
  %near = sparse.knn_graph %points, %batch {k = 16}
      : (!points, tensor<?xi64>) -> !pattern
  %graph = sparse.full_like %near, 1 : (!pattern) -> !graph
  return %graph : !graph
}
