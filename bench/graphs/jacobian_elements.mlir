// Nonlinear diffusion in linear triangles, each of which has a matrix for a conductivity of 1.
!vector = tensor<?xf64>
!triangles = tensor<?x3xi32>
!corners = tensor<?x3xf64>
!column = tensor<?x1xf64>
!blocks = tensor<?x3x3xf64>
!matrix = !sparse.csr<?x?xf64>

func.func @residual(%u: !vector, %triangles: !triangles, %stiffness: !blocks) -> !vector {
  %corners = sparse.gather %u, %triangles : (!vector, !triangles) -> !corners
  %sum = sparse.sum %corners {axes = [1], keep_dims} : (!corners) -> !column
  %square = sparse.square %sum : !column
  %conductivity = sparse.add %square, 1.0 : !column
  %row = sparse.reshape %corners : (!corners) -> tensor<?x1x3xf64>
  %terms = sparse.multiply %stiffness, %row : (!blocks, tensor<?x1x3xf64>) -> !blocks
  %linear = sparse.sum %terms {axes = [2]} : (!blocks) -> !corners
  %flux = sparse.multiply %conductivity, %linear : (!column, !corners) -> !corners
  %listed = sparse.reshape %flux : (!corners) -> !vector
  %owners = sparse.reshape %triangles : (!triangles) -> tensor<?xi32>
  %nodes = sparse.dim %u : (!vector) -> tensor<i64>
  %r = sparse.segment_reduce %listed, %owners, %nodes : (!vector, tensor<?xi32>, tensor<i64>) -> !vector
  return %r : !vector
}

func.func @main(%u: !vector, %triangles: !triangles, %stiffness: !blocks) -> (!vector, !matrix) {
  %r, %j = sparse.jacobian @residual(%u, %triangles, %stiffness)
      : (!vector, !triangles, !blocks) -> (!vector, !matrix)
  return %r, %j : !vector, !matrix
}
