// One level of smoothed-aggregation multigrid, set up again for each step of a simulation whose
// matrix changes its values but not its pattern: A + I / dt, with a time step that doubles.
//
//   sparse-run coarsen.mlir --input=matrix.mtx --input=aggregates.npz --input=STEPS
//
// The result is the coarse matrix R A P of the last step. The patterns of all three products, and
// of the transpose, are found once, before the loop.

!matrix = !sparse.csr<?x?xf64>
!vector = tensor<?xf64>
!real = tensor<f64>

// One step of Jacobi's method smooths the aggregates' indicators: P = T - D^-1 A T, where D has
// three quarters of each row's absolute sum.
func.func private @prolongation(%a: !matrix, %tentative: !matrix) -> !matrix {
  %size = sparse.abs %a : !matrix
  %sums = sparse.sum %size {axes = [1]} : (!matrix) -> !vector
  %d = sparse.multiply %sums, 0.75 : !vector
  %at = sparse.matmul %a, %tentative : !matrix
  %correction = sparse.divide %at, %d {axis = 0} : (!matrix, !vector) -> !matrix
  %p = sparse.subtract %tentative, %correction : !matrix
  return %p : !matrix
}

func.func private @galerkin(%a: !matrix, %p: !matrix) -> !matrix {
  %r = sparse.transpose %p : !matrix
  %ap = sparse.matmul %a, %p : !matrix
  %rap = sparse.matmul %r, %ap : !matrix
  return %rap : !matrix
}

// `%tentative` has a 1 for each node, in the column of its aggregate.
func.func @main(%stiffness: !matrix, %tentative: !matrix, %steps: index) -> !matrix {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %first = arith.constant dense<1.0> : !real
  %nodes = sparse.dim %stiffness {axis = 0} : (!matrix) -> tensor<i64>
  %aggregates = sparse.dim %tentative {axis = 1} : (!matrix) -> tensor<i64>
  %identity = sparse.eye %nodes, %nodes : !matrix
  %none = sparse.eye %aggregates, %aggregates : !matrix

  %last, %next_dt = scf.for %step = %c0 to %steps step %c1
      iter_args(%previous = %none, %dt = %first) -> (!matrix, !real) {
    %mass = sparse.divide %identity, %dt : (!matrix, !real) -> !matrix
    %a = sparse.add %stiffness, %mass : !matrix
    %p = func.call @prolongation(%a, %tentative) : (!matrix, !matrix) -> !matrix
    %coarse = func.call @galerkin(%a, %p) : (!matrix, !matrix) -> !matrix
    // Here a simulation would solve with it.
    %total = sparse.sum %coarse : (!matrix) -> !real
    sparse.print %total {label = "sum of the coarse matrix"} : !real
    %doubled = sparse.multiply %dt, 2.0 : !real
    scf.yield %coarse, %doubled : !matrix, !real
  }
  return %last : !matrix
}
