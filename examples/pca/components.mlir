// The leading principal components of a sparse matrix's rows, by orthogonal iteration. The centred
// matrix C = X - mean is never formed.
//
//   sparse-run components.mlir --input=x.mtx --input=COMPONENTS --input=ITERATIONS
//
// The results are U, S and V of C's singular value decomposition, cut to COMPONENTS columns, which
// may be no more than C's rank.

!matrix = !sparse.csr<?x?xf64>
!dense = tensor<?x?xf64>
!vector = tensor<?xf64>
!int = tensor<i64>

// C v
func.func private @project(%x: !matrix, %v: !dense) -> !dense {
  %xv = sparse.matmul %x, %v : (!matrix, !dense) -> !dense
  %mean = sparse.mean %xv {axes = [0]} : (!dense) -> !vector
  %cv = sparse.subtract %xv, %mean : (!dense, !vector) -> !dense
  return %cv : !dense
}

// Columns of length 1, and the lengths that they had.
func.func private @normalize(%v: !dense) -> (!dense, !vector) {
  %squares = sparse.square %v : !dense
  %sums = sparse.sum %squares {axes = [0]} : (!dense) -> !vector
  %lengths = sparse.sqrt %sums : !vector
  %unit = sparse.divide %v, %lengths : (!dense, !vector) -> !dense
  return %unit, %lengths : !dense, !vector
}

// Gram and Schmidt's method.
func.func private @orthonormalize(%z: !dense, %count: index) -> !dense {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %none = sparse.full_like %z, 0.0 : !dense
  %all = scf.for %j = %c0 to %count step %c1 iter_args(%q = %none) -> !dense {
    %number = sparse.cast %j : (index) -> !int
    %at = sparse.reshape %number : (!int) -> tensor<1xi64>
    %column = sparse.gather %z, %at {axis = 1} : (!dense, tensor<1xi64>) -> !dense
    %qt = sparse.transpose %q : !dense
    %shares = sparse.matmul %qt, %column : !dense
    %known = sparse.matmul %q, %shares : !dense
    %rest = sparse.subtract %column, %known : !dense
    %unit, %length = func.call @normalize(%rest) : (!dense) -> (!dense, !vector)
    %more = sparse.scatter_add %q, %at, %unit {axis = 1} : (!dense, tensor<1xi64>, !dense) -> !dense
    scf.yield %more : !dense
  }
  return %all : !dense
}

func.func @main(%x: !matrix, %count: index, %iterations: index) -> (!dense, !vector, !dense) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %seed = arith.constant dense<0> : !int
  %features = sparse.dim %x {axis = 1} : (!matrix) -> !int
  %components = sparse.cast %count : (index) -> !int
  %start = sparse.random_normal %seed, %features, %components : (!int, !int, !int) -> !dense
  %xt = sparse.transpose %x : !matrix
  %v = scf.for %i = %c0 to %iterations step %c1 iter_args(%before = %start) -> !dense {
    // The columns of C v add up to 0, so X^T serves for C^T.
    %scores = func.call @project(%x, %before) : (!matrix, !dense) -> !dense
    %z = sparse.matmul %xt, %scores : (!matrix, !dense) -> !dense
    %after = func.call @orthonormalize(%z, %count) : (!dense, index) -> !dense
    scf.yield %after : !dense
  }
  %us = func.call @project(%x, %v) : (!matrix, !dense) -> !dense
  %u, %s = func.call @normalize(%us) : (!dense) -> (!dense, !vector)
  return %u, %s, %v : !dense, !vector, !dense
}
