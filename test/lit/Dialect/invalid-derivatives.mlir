// RUN: sparse-opt %s --split-input-file --verify-diagnostics

func.func private @f(%x: tensor<2xf32>) -> tensor<2xf32> { return %x : tensor<2xf32> }
func.func @few(%x: tensor<2xf32>) {
  // expected-error @+1 {{needs one tangent for each of the 1 entries of wrt}}
  %y:2 = sparse.jvp @f(%x) : (tensor<2xf32>) -> (tensor<2xf32>, tensor<2xf32>)
  return
}

// -----

func.func private @f(%x: tensor<2xf32>) -> tensor<2xf32> { return %x : tensor<2xf32> }
func.func @misfit(%x: tensor<2xf32>, %t: tensor<3xf32>) {
  // expected-error @+1 {{has the tangent tensor<3xf32> for the argument tensor<2xf32>}}
  %y:2 = sparse.jvp @f(%x, %t) : (tensor<2xf32>, tensor<3xf32>) -> (tensor<2xf32>, tensor<2xf32>)
  return
}

// -----

func.func private @f(%x: tensor<2xf32>) -> tensor<2xf32> { return %x : tensor<2xf32> }
func.func @results(%x: tensor<2xf32>) {
  // expected-error @+1 {{needs the function's results, then their tangents}}
  %y = sparse.jvp @f(%x, %x) : (tensor<2xf32>, tensor<2xf32>) -> tensor<2xf32>
  return
}

// -----

// expected-error @+1 {{names @missing, which is not a function with a body}}
func.func @no_rule() attributes {sparse.vjp = @missing} { return }

// -----

func.func private @f(%x: tensor<2xf32>) -> tensor<2xf32> { return %x : tensor<2xf32> }
// expected-error @+1 {{needs its gradient rule to take its arguments, its results and their cotangents}}
func.func @wrong_rule(%x: tensor<2xf32>) -> tensor<2xf32> attributes {sparse.vjp = @f} {
  return %x : tensor<2xf32>
}

// -----

// expected-error @+1 {{which is a flag of scf.for}}
func.func @misplaced() attributes {sparse.recompute} { return }

// -----

func.func @misspelt(%n: index) {
  // expected-error @+1 {{did you mean 'sparse.recompute'?}}
  scf.for %i = %n to %n step %n {
  } {sparse.recomptue}
  return
}

// -----

func.func private @f(%x: tensor<2x2xf32>) -> tensor<2x2xf32> { return %x : tensor<2x2xf32> }
func.func @main(%x: tensor<2x2xf32>) {
  // expected-error @+1 {{needs the argument in wrt to be a dense vector of real or complex numbers}}
  %y:2 = sparse.jacobian @f(%x) : (tensor<2x2xf32>) -> (tensor<2x2xf32>, !sparse.csr<4x4xf32>)
  return
}

// -----

func.func private @f(%x: tensor<2xf32>) -> tensor<2xf32> { return %x : tensor<2xf32> }
func.func @main(%x: tensor<2xf32>) {
  // expected-error @+1 {{needs its last result to be a COO or CSR matrix 2x2 of f32}}
  %y:2 = sparse.jacobian @f(%x) : (tensor<2xf32>) -> (tensor<2xf32>, tensor<2x2xf32>)
  return
}

// -----

func.func private @f(%x: tensor<2xf32>, %p: tensor<2xf32>) -> tensor<2xf32> { return %x : tensor<2xf32> }
func.func @main(%x: tensor<2xf32>) {
  // expected-error @+1 {{needs one entry in wrt, but has 2}}
  %y:2 = sparse.jacobian @f(%x, %x) {wrt = [0, 1]}
      : (tensor<2xf32>, tensor<2xf32>) -> (tensor<2xf32>, !sparse.csr<2x2xf32>)
  return
}
