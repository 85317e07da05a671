// The verifier holds an op of `plan` to the sizes that it infers.
// RUN: sparse-opt %s --split-input-file --verify-diagnostics

func.func @size(%x: tensor<2x3xf32>, %y: tensor<3x?xf32>) {
  // expected-error @+1 {{gives the shape 2x?, but its result has 3x5}}
  %0 = plan.gemm %x, %y : (tensor<2x3xf32>, tensor<3x?xf32>) -> tensor<3x5xf32>
  return
}

// -----

func.func @rank(%x: tensor<?x?xf32>, %i: tensor<?x?xi32>) {
  // expected-error @+1 {{gives the shape ?x?x?, but its result has ?x?}}
  %0 = plan.gather %x, %i : (tensor<?x?xf32>, tensor<?x?xi32>) -> tensor<?x?xf32>
  return
}

// -----

func.func @domain(%x: tensor<?xi32>) {
  // expected-error @+1 {{is not defined for i32}}
  %0 = plan.sin %x : tensor<?xi32>
  return
}

// -----

func.func @whole(%x: !sparse.csr<?x?xf32>) {
  // expected-error @+1 {{must be a ranked tensor}}
  %0 = plan.sin %x : !sparse.csr<?x?xf32>
  return
}
