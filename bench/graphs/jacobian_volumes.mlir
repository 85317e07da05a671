// Nonlinear diffusion with a reaction, in finite volumes: each edge carries a flux to its target.
!vector = tensor<?xf64>
!index = tensor<?xi32>
!matrix = !sparse.csr<?x?xf64>

func.func @residual(%u: !vector, %source: !index, %target: !index, %weight: !vector) -> !vector {
  %there = sparse.gather %u, %source : (!vector, !index) -> !vector
  %here = sparse.gather %u, %target : (!vector, !index) -> !vector
  %sum = sparse.add %here, %there : !vector
  %square = sparse.square %sum : !vector
  %conductivity = sparse.add %square, 1.0 : !vector
  %drop = sparse.subtract %here, %there : !vector
  %conductance = sparse.multiply %weight, %conductivity : !vector
  %flux = sparse.multiply %conductance, %drop : !vector
  %nodes = sparse.dim %u : (!vector) -> tensor<i64>
  %outflow = sparse.segment_reduce %flux, %target, %nodes : (!vector, !index, tensor<i64>) -> !vector
  %reaction = sparse.exp %u : !vector
  %r = sparse.subtract %outflow, %reaction : !vector
  return %r : !vector
}

func.func @main(%u: !vector, %source: !index, %target: !index, %weight: !vector) -> (!vector, !matrix) {
  %r, %j = sparse.jacobian @residual(%u, %source, %target, %weight)
      : (!vector, !index, !index, !vector) -> (!vector, !matrix)
  return %r, %j : !vector, !matrix
}
