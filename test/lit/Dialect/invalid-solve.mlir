// RUN: sparse-opt %s --split-input-file --verify-diagnostics

func.func @integers(%a: !sparse.csr<3x3xi32>, %b: tensor<3xi32>) {
  // expected-error @+1 {{is not defined for i32; cast to a floating-point type first}}
  %0 = sparse.solve %a, %b : (!sparse.csr<3x3xi32>, tensor<3xi32>) -> tensor<3xi32>
  return
}

// -----

func.func @oblong(%a: !sparse.csr<3x4xf32>, %b: tensor<3xf32>) {
  // expected-error @+1 {{needs a square matrix, but has the shape 3x4}}
  %0 = sparse.solve %a, %b : (!sparse.csr<3x4xf32>, tensor<3xf32>) -> tensor<3xf32>
  return
}

// -----

func.func @no_batch(%a: !sparse.csr<2x3x3xf32>, %b: tensor<3xf32>) {
  // expected-error @+1 {{needs a right side of rank 2 or 3}}
  %0 = sparse.solve %a, %b : (!sparse.csr<2x3x3xf32>, tensor<3xf32>) -> tensor<3xf32>
  return
}

// -----

func.func @method(%a: !sparse.csr<3x3xf32>, %b: tensor<3xf32>) {
  // expected-error @+1 {{one of lu, cholesky, cg, bicgstab, gmres}}
  %0 = sparse.solve %a, %b {method = "qr"} : (!sparse.csr<3x3xf32>, tensor<3xf32>) -> tensor<3xf32>
  return
}

// -----

func.func @tolerance(%a: !sparse.csr<3x3xf32>, %b: tensor<3xf32>) {
  // expected-error @+1 {{above 0 and below 1}}
  %0 = sparse.solve %a, %b {tolerance = 0} : (!sparse.csr<3x3xf32>, tensor<3xf32>) -> tensor<3xf32>
  return
}

// -----

func.func @iterations(%a: !sparse.csr<3x3xf32>, %b: tensor<3xf32>) {
  // expected-error @+1 {{needs max_iterations of 1 or more, but has -1}}
  %0 = sparse.solve %a, %b {max_iterations = -1}
      : (!sparse.csr<3x3xf32>, tensor<3xf32>) -> tensor<3xf32>
  return
}

// -----

func.func @guess(%a: !sparse.csr<3x3xf32>, %b: tensor<3xf32>, %x: tensor<3x1xf32>) {
  // expected-error @+1 {{the guess}}
  %0 = sparse.solve %a, %b, %x {method = "cg"}
      : (!sparse.csr<3x3xf32>, tensor<3xf32>, tensor<3x1xf32>) -> tensor<3xf32>
  return
}

// -----

func.func @damping(%a: !sparse.csr<3x2xf32>, %b: tensor<3xf32>) {
  // expected-error @+1 {{needs a damping that is finite and not negative}}
  %0 = sparse.lstsq %a, %b {damping = -1.0} : (!sparse.csr<3x2xf32>, tensor<3xf32>) -> tensor<2xf32>
  return
}

// -----

func.func @too_many(%a: !sparse.csr<3x3xf32>) {
  // expected-error @+1 {{needs a k from 0 to the size of the matrix, but has 4}}
  %0:2 = sparse.eigsh %a {k = 4} : (!sparse.csr<3x3xf32>) -> (tensor<4xf32>, tensor<3x4xf32>)
  return
}

// -----

func.func @batch(%a: !sparse.csr<2x3x3xf32>) {
  // expected-error @+1 {{needs one sparse matrix, without a batch}}
  %0:2 = sparse.eigsh %a {k = 1} : (!sparse.csr<2x3x3xf32>) -> (tensor<1xf32>, tensor<3x1xf32>)
  return
}

// -----

func.func @narrow(%p: !sparse.pattern<coo, ?x?>, %v: tensor<?xf16>) {
  // expected-error @+1 {{wrong rank or element type}}
  %0 = plan.precondition %p, %v {precision = 0.1}
      : (!sparse.pattern<coo, ?x?>, tensor<?xf16>) -> !plan.of<"preconditioner">
  return
}

// -----

func.func @plain_result(%a: !sparse.csr<2x?x?xf32>) {
  // expected-error @+1 {{gives !sparse.factors<2xf32>}}
  %0 = sparse.factor %a : (!sparse.csr<2x?x?xf32>) -> !sparse.factors<f32>
  return
}

// -----

func.func @nothing_to_iterate(%f: !sparse.factors<f32>, %b: tensor<?xf32>) {
  // expected-error @+1 {{has factors, which leave cg nothing to do}}
  %0 = sparse.solve %f, %b {method = "cg"} : (!sparse.factors<f32>, tensor<?xf32>) -> tensor<?xf32>
  return
}

// -----

// expected-error @+1 {{factors have real or complex elements}}
func.func private @integers(!sparse.factors<i32>)

// -----

func.func @oblong(%a: !sparse.csr<2x3xf32>) {
  // expected-error @+1 {{needs a square matrix}}
  %0 = sparse.logdet %a : (!sparse.csr<2x3xf32>) -> tensor<f32>
  return
}
