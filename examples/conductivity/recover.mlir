// Finds the conductivity of each edge of a mesh from the potentials that known currents cause.
//
//   sparse-run recover.mlir --input=edges.npy --input=currents.npy --input=potentials.npy \
//       --output=conductivities.npy
//
// `edges` is [2, edges]; the other two are [nodes, experiments]. Every step assembles the matrix
// with `from_coo` and solves with it, but only the first sorts the coordinates and analyses them.

!matrix = !sparse.csr<?x?xf32>
!edges = tensor<2x?xi64>
!fields = tensor<?x?xf32>
!vector = tensor<?xf32>
!real = tensor<f32>

// An edge (i, j) adds its conductivity at (i, i) and (j, j), and subtracts it at (i, j) and (j, i).
// Every node also leaks to the ground, with a conductivity of 0.1.
func.func private @assemble(%conductivities: !vector, %edges: !edges, %n: tensor<i64>) -> !matrix {
  %corners = arith.constant dense<[[0, 1, 0, 1], [0, 1, 1, 0]]> : tensor<2x4xi64>
  %signs = arith.constant dense<[[1.0], [1.0], [-1.0], [-1.0]]> : tensor<4x1xf32>
  %places = sparse.gather %edges, %corners : (!edges, tensor<2x4xi64>) -> tensor<2x4x?xi64>
  %coords = sparse.reshape %places : (tensor<2x4x?xi64>) -> !edges
  %terms = sparse.multiply %signs, %conductivities : (tensor<4x1xf32>, !vector) -> tensor<4x?xf32>
  %values = sparse.reshape %terms : (tensor<4x?xf32>) -> !vector
  %identity = sparse.eye %n, %n : !matrix
  %shape = sparse.shape %identity : (!matrix) -> tensor<2xi64>
  %laplacian = sparse.from_coo %coords, %values, %shape : (!edges, !vector, tensor<2xi64>) -> !matrix
  %leaks = sparse.multiply %identity, 0.1 : !matrix
  %a = sparse.add %laplacian, %leaks : !matrix
  return %a : !matrix
}

// The squared error of the voltages across the edges, which say more of an edge than its ends do.
func.func private @misfit(%logarithms: !vector, %edges: !edges, %currents: !fields,
                          %observed: !fields) -> !real {
  %conductivities = sparse.exp %logarithms : !vector
  %n = sparse.dim %currents {axis = 0} : (!fields) -> tensor<i64>
  %a = call @assemble(%conductivities, %edges, %n) : (!vector, !edges, tensor<i64>) -> !matrix
  %potentials = sparse.solve %a, %currents {method = "cholesky"} : (!matrix, !fields) -> !fields
  %errors = sparse.subtract %potentials, %observed : !fields
  %signs = arith.constant dense<[1.0, -1.0]> : tensor<2xf32>
  %ends = sparse.gather %errors, %edges : (!fields, !edges) -> tensor<2x?x?xf32>
  %signed = sparse.multiply %ends, %signs {axis = 0}
      : (tensor<2x?x?xf32>, tensor<2xf32>) -> tensor<2x?x?xf32>
  %voltages = sparse.sum %signed {axes = [0]} : (tensor<2x?x?xf32>) -> !fields
  %squares = sparse.square %voltages : !fields
  %misfit = sparse.sum %squares : (!fields) -> !real
  return %misfit : !real
}

// One step of Adam at a rate of 0.02, without the correction of its first steps.
func.func private @adam(%w: !vector, %m: !vector, %v: !vector, %g: !vector)
    -> (!vector, !vector, !vector) {
  %m_old = sparse.multiply %m, 0.9 : !vector
  %m_new = sparse.multiply %g, 0.1 : !vector
  %m1 = sparse.add %m_old, %m_new : !vector
  %squares = sparse.square %g : !vector
  %v_old = sparse.multiply %v, 0.999 : !vector
  %v_new = sparse.multiply %squares, 0.001 : !vector
  %v1 = sparse.add %v_old, %v_new : !vector
  %spread = sparse.sqrt %v1 : !vector
  %safe = sparse.add %spread, 1e-8 : !vector
  %direction = sparse.divide %m1, %safe : !vector
  %change = sparse.multiply %direction, 0.02 : !vector
  %w1 = sparse.subtract %w, %change : !vector
  return %w1, %m1, %v1 : !vector, !vector, !vector
}

func.func @main(%edges: !edges, %currents: !fields, %potentials: !fields) -> !vector {
  %zero = arith.constant dense<0.0> : !real
  %count = sparse.dim %edges {axis = 1} : (!edges) -> tensor<i64>
  %zeros = sparse.broadcast %zero, %count : (!real, tensor<i64>) -> !vector

  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c50 = arith.constant 50 : index
  %c301 = arith.constant 301 : index
  %fitted:3 = scf.for %step = %c0 to %c301 step %c1 iter_args(%w = %zeros, %m = %zeros, %v = %zeros)
      -> (!vector, !vector, !vector) {
    %misfit, %g = sparse.grad @misfit(%w, %edges, %currents, %potentials) {wrt = [0]}
        : (!vector, !edges, !fields, !fields) -> (!real, !vector)
    %next:3 = func.call @adam(%w, %m, %v, %g)
        : (!vector, !vector, !vector, !vector) -> (!vector, !vector, !vector)
    %phase = arith.remui %step, %c50 : index
    %reports = arith.cmpi eq, %phase, %c0 : index
    scf.if %reports {
      sparse.print %misfit {label = "misfit"} : !real
    }
    scf.yield %next#0, %next#1, %next#2 : !vector, !vector, !vector
  }
  %conductivities = sparse.exp %fitted#0 : !vector
  return %conductivities : !vector
}
