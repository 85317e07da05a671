// RUN: sparse-opt %s --split-input-file --verify-diagnostics

func.func @f(%x: tensor<4x6xf32>) {
  // expected-error @+1 {{a dense operand has no pattern to give it}}
  %0 = sparse.slice %x, 0, 2 : (tensor<4x6xf32>) -> !sparse.csr<2x6xf32>
  return
}

// -----

func.func @f(%x: tensor<9xf32>) {
  // expected-error @+1 {{needs the shape of its result to be 4, but it is 5}}
  %0 = sparse.slice %x, -2, 0 {step = -2} : (tensor<9xf32>) -> tensor<5xf32>
  return
}

// -----

func.func @f(%x: tensor<9xf32>) {
  // expected-error @+1 {{takes a value, a start and a stop}}
  %0 = sparse.slice %x, 2 : tensor<9xf32>
  return
}

// -----

func.func @f() {
  // expected-error @+1 {{needs at least one operand}}
  %0 = sparse.concat : () -> tensor<?xf32>
  return
}

// -----

func.func @f(%x: tensor<?x5xf32>, %y: tensor<5xf32>) {
  // expected-error @+1 {{cannot join ?x5 and 5 along axis 0}}
  %0 = sparse.concat %x, %y : (tensor<?x5xf32>, tensor<5xf32>) -> tensor<?x5xf32>
  return
}

// -----

func.func @f(%x: !sparse.coo<?xf32>, %y: tensor<?xf32>) {
  // expected-error @+1 {{a dense operand has no pattern to give it}}
  %0 = sparse.concat %x, %y : (!sparse.coo<?xf32>, tensor<?xf32>) -> !sparse.coo<?xf32>
  return
}

// -----

func.func @f(%x: tensor<3xf32>) {
  // expected-error @+1 {{reads a matrix into a vector, or builds a matrix from a vector}}
  %0 = sparse.diagonal %x : (tensor<3xf32>) -> tensor<f32>
  return
}

// -----

func.func @f(%x: tensor<3x5xf32>) {
  // expected-error @+1 {{needs the shape of its result to be 2, but it is 3}}
  %0 = sparse.diagonal %x {offset = 3} : (tensor<3x5xf32>) -> tensor<3xf32>
  return
}

// -----

func.func @f(%x: !sparse.csr<?x?xf32>) {
  // expected-error @+1 {{needs a threshold of 0 or more}}
  %0 = sparse.prune %x {threshold = -1.0} : !sparse.csr<?x?xf32>
  return
}

// -----

func.func @f(%x: !sparse.csr<?x?xf32>) {
  // expected-error @+1 {{needs k to be 0 or more, but it is -1}}
  %0 = sparse.top_k %x {k = -1} : !sparse.csr<?x?xf32>
  return
}

// -----

func.func @f(%x: !sparse.csr<?x?xf32>) {
  // expected-error @+1 {{requires attribute 'k'}}
  %0 = sparse.top_k %x : !sparse.csr<?x?xf32>
  return
}

// -----

func.func @f(%x: tensor<?xcomplex<f32>>) {
  // expected-error @+1 {{cannot order complex<f32>; add the flag magnitude}}
  %0 = sparse.top_k %x {k = 1} : tensor<?xcomplex<f32>>
  return
}

// -----

func.func @f(%x: !sparse.coo<?x?xf32, dense_dims = 1>) {
  // expected-error @+1 {{needs one of the 1 sparse axes, but has axis 1}}
  %0 = sparse.top_k %x {k = 1, axis = -1} : !sparse.coo<?x?xf32, dense_dims = 1>
  return
}

// -----

func.func @f(%x: !sparse.coo<4x2xf32, dense_dims = 1>) {
  // expected-error @+1 {{cannot reshape the sparse dimensions 4 (4 elements) to 8}}
  %0 = sparse.reshape %x : (!sparse.coo<4x2xf32, dense_dims = 1>) -> !sparse.coo<8xf32>
  return
}

// -----

func.func @f(%x: !sparse.coo<4xf32>) {
  // expected-error @+1 {{needs its result to have 2 sparse dimensions}}
  %0 = sparse.broadcast %x : (!sparse.coo<4xf32>) -> !sparse.coo<3x4xf32, dense_dims = 1>
  return
}

// -----

func.func @f(%x: !sparse.coo<4x2xf32, dense_dims = 1>, %i: tensor<i64>) {
  // expected-error @+1 {{make it a tensor}}
  %0 = sparse.gather %x, %i
      : (!sparse.coo<4x2xf32, dense_dims = 1>, tensor<i64>) -> !sparse.coo<2xf32>
  return
}

// -----

func.func @f(%x: tensor<4xf32>, %i: tensor<?xi64>, %u: !sparse.coo<?xf32>) {
  // expected-error @+1 {{a dense operand has no pattern to give it}}
  %0 = sparse.scatter_add %x, %i, %u
      : (tensor<4xf32>, tensor<?xi64>, !sparse.coo<?xf32>) -> !sparse.coo<4xf32>
  return
}

// -----

func.func @f(%x: tensor<4xf32>, %i: tensor<2x3xi64>, %u: !sparse.coo<2x3xf32, dense_dims = 1>) {
  // expected-error @+1 {{to be all sparse or all dense}}
  %0 = sparse.gather_grad %x, %i, %u
      : (tensor<4xf32>, tensor<2x3xi64>, !sparse.coo<2x3xf32, dense_dims = 1>) -> tensor<4xf32>
  return
}

// -----

func.func @f(%x: !sparse.coo<4x2xf32, dense_dims = 1>) {
  // expected-error @+1 {{needs its result to have 0 sparse dimensions}}
  %0 = sparse.sum %x {axes = [0]} : (!sparse.coo<4x2xf32, dense_dims = 1>) -> !sparse.coo<2xf32>
  return
}

// -----

func.func @f(%p: !sparse.pattern<coo, ?x?>) {
  // expected-error @+1 {{wrong rank or element type}}
  %0:2 = plan.collapse %p {axes = [2]}
      : (!sparse.pattern<coo, ?x?>) -> (!plan.grouping, !sparse.pattern<coo, ?x?>)
  return
}
