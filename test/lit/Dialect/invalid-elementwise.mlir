// RUN: sparse-opt %s --split-input-file --verify-diagnostics

func.func @f(%x: tensor<2xi32>) {
  // expected-error @+1 {{is not defined for i32; cast to a floating-point type first}}
  %0 = sparse.acos %x : tensor<2xi32>
  return
}

// -----

func.func @f(%x: tensor<2xi32>) {
  // expected-error @+1 {{is not defined for i32; cast to a floating-point type first}}
  %0 = sparse.acosh %x : tensor<2xi32>
  return
}

// -----

func.func @f(%x: tensor<2xi32>) {
  // expected-error @+1 {{is not defined for i32; cast to a floating-point type first}}
  %0 = sparse.asin %x : tensor<2xi32>
  return
}

// -----

func.func @f(%x: tensor<2xi32>) {
  // expected-error @+1 {{is not defined for i32; cast to a floating-point type first}}
  %0 = sparse.asinh %x : tensor<2xi32>
  return
}

// -----

func.func @f(%x: tensor<2xi32>) {
  // expected-error @+1 {{is not defined for i32; cast to a floating-point type first}}
  %0 = sparse.atan %x : tensor<2xi32>
  return
}

// -----

func.func @f(%x: tensor<2xi32>) {
  // expected-error @+1 {{is not defined for i32; cast to a floating-point type first}}
  %0 = sparse.atanh %x : tensor<2xi32>
  return
}

// -----

func.func @f(%x: tensor<2xi32>) {
  // expected-error @+1 {{is not defined for i32; cast to a floating-point type first}}
  %0 = sparse.cos %x : tensor<2xi32>
  return
}

// -----

func.func @f(%x: tensor<2xi32>) {
  // expected-error @+1 {{is not defined for i32; cast to a floating-point type first}}
  %0 = sparse.cosh %x : tensor<2xi32>
  return
}

// -----

func.func @f(%x: tensor<2xi32>) {
  // expected-error @+1 {{is not defined for i32; cast to a floating-point type first}}
  %0 = sparse.elu %x : tensor<2xi32>
  return
}

// -----

func.func @f(%x: tensor<2xi32>) {
  // expected-error @+1 {{is not defined for i32; cast to a floating-point type first}}
  %0 = sparse.erf %x : tensor<2xi32>
  return
}

// -----

func.func @f(%x: tensor<2xi32>) {
  // expected-error @+1 {{is not defined for i32; cast to a floating-point type first}}
  %0 = sparse.expm1 %x : tensor<2xi32>
  return
}

// -----

func.func @f(%x: tensor<2xi32>) {
  // expected-error @+1 {{is not defined for i32; cast to a floating-point type first}}
  %0 = sparse.log %x : tensor<2xi32>
  return
}

// -----

func.func @f(%x: tensor<2xi32>) {
  // expected-error @+1 {{is not defined for i32; cast to a floating-point type first}}
  %0 = sparse.log1p %x : tensor<2xi32>
  return
}

// -----

func.func @f(%x: tensor<2xi32>) {
  // expected-error @+1 {{is not defined for i32; cast to a floating-point type first}}
  %0 = sparse.rsqrt %x : tensor<2xi32>
  return
}

// -----

func.func @f(%x: tensor<2xi32>) {
  // expected-error @+1 {{is not defined for i32; cast to a floating-point type first}}
  %0 = sparse.sigmoid %x : tensor<2xi32>
  return
}

// -----

func.func @f(%x: tensor<2xi32>) {
  // expected-error @+1 {{is not defined for i32; cast to a floating-point type first}}
  %0 = sparse.silu %x : tensor<2xi32>
  return
}

// -----

func.func @f(%x: tensor<2xi32>) {
  // expected-error @+1 {{is not defined for i32; cast to a floating-point type first}}
  %0 = sparse.sin %x : tensor<2xi32>
  return
}

// -----

func.func @f(%x: tensor<2xi32>) {
  // expected-error @+1 {{is not defined for i32; cast to a floating-point type first}}
  %0 = sparse.sinh %x : tensor<2xi32>
  return
}

// -----

func.func @f(%x: tensor<2xi32>) {
  // expected-error @+1 {{is not defined for i32; cast to a floating-point type first}}
  %0 = sparse.softplus %x : tensor<2xi32>
  return
}

// -----

func.func @f(%x: tensor<2xi32>) {
  // expected-error @+1 {{is not defined for i32; cast to a floating-point type first}}
  %0 = sparse.sqrt %x : tensor<2xi32>
  return
}

// -----

func.func @f(%x: tensor<2xi32>) {
  // expected-error @+1 {{is not defined for i32; cast to a floating-point type first}}
  %0 = sparse.tan %x : tensor<2xi32>
  return
}

// -----

func.func @f(%x: tensor<2xi32>) {
  // expected-error @+1 {{is not defined for i32; cast to a floating-point type first}}
  %0 = sparse.tanh %x : tensor<2xi32>
  return
}

// -----

func.func @f(%x: tensor<2xi32>) {
  // expected-error @+1 {{is not defined for i32; cast to a floating-point type first}}
  %0 = sparse.leaky_relu %x : tensor<2xi32>
  return
}

// -----

func.func @f(%x: tensor<2xcomplex<f32>>) {
  // expected-error @+1 {{is not defined for complex<f32>, which has no order; take real or abs first}}
  %0 = sparse.ceil %x : tensor<2xcomplex<f32>>
  return
}

// -----

func.func @f(%x: tensor<2xcomplex<f32>>) {
  // expected-error @+1 {{is not defined for complex<f32>, which has no order; take real or abs first}}
  %0 = sparse.floor %x : tensor<2xcomplex<f32>>
  return
}

// -----

func.func @f(%x: tensor<2xcomplex<f32>>) {
  // expected-error @+1 {{is not defined for complex<f32>, which has no order; take real or abs first}}
  %0 = sparse.round %x : tensor<2xcomplex<f32>>
  return
}

// -----

func.func @f(%x: tensor<2xcomplex<f32>>) {
  // expected-error @+1 {{is not defined for complex<f32>, which has no order; take real or abs first}}
  %0 = sparse.relu6 %x : tensor<2xcomplex<f32>>
  return
}

// -----

func.func @f(%x: tensor<2xcomplex<f32>>) {
  // expected-error @+1 {{gives elements of f32, but its result has complex<f32>; change the type, or convert with sparse.cast}}
  %0 = sparse.abs %x : tensor<2xcomplex<f32>>
  return
}

// -----

func.func @f(%x: tensor<2xcomplex<f32>>) {
  // expected-error @+1 {{gives elements of f32, but its result has complex<f32>; change the type, or convert with sparse.cast}}
  %0 = sparse.real %x : tensor<2xcomplex<f32>>
  return
}

// -----

func.func @f(%x: tensor<2xcomplex<f32>>) {
  // expected-error @+1 {{gives elements of f32, but its result has complex<f32>; change the type, or convert with sparse.cast}}
  %0 = sparse.imag %x : tensor<2xcomplex<f32>>
  return
}

// -----

func.func @f(%x: tensor<2xf32>) {
  // expected-error @+1 {{needs the shape of its result to be 2, but it is 3}}
  %0 = sparse.conj %x : (tensor<2xf32>) -> tensor<3xf32>
  return
}

// -----

func.func @f(%x: tensor<2xf32>) {
  // expected-error @+1 {{needs the shape of its result to be 2, but it is 3}}
  %0 = sparse.negate %x : (tensor<2xf32>) -> tensor<3xf32>
  return
}

// -----

func.func @f(%x: tensor<2xf32>) {
  // expected-error @+1 {{needs the shape of its result to be 2, but it is 3}}
  %0 = sparse.square %x : (tensor<2xf32>) -> tensor<3xf32>
  return
}

// -----

func.func @f(%x: tensor<2xf32>) {
  // expected-error @+1 {{needs the shape of its result to be 2, but it is 3}}
  %0 = sparse.stop_gradient %x : (tensor<2xf32>) -> tensor<3xf32>
  return
}

// -----

func.func @f(%x: tensor<2x3xf32>) {
  // expected-error @+1 {{gives elements of i1, but its result has f32; change the type, or convert with sparse.cast}}
  %0 = sparse.isnan %x : tensor<2x3xf32>
  return
}

// -----

func.func @f(%x: tensor<2x3xf32>, %y: tensor<2xf32>) {
  // expected-error @+1 {{cannot broadcast the shapes 2x3 and 2}}
  %0 = sparse.divide %x, %y : (tensor<2x3xf32>, tensor<2xf32>) -> tensor<2x3xf32>
  return
}

// -----

func.func @f(%x: tensor<2x3xf32>, %y: tensor<2xf32>) {
  // expected-error @+1 {{cannot broadcast the shapes 2x3 and 2}}
  %0 = sparse.minimum %x, %y : (tensor<2x3xf32>, tensor<2xf32>) -> tensor<2x3xf32>
  return
}

// -----

func.func @f(%x: tensor<2x3xf32>, %y: tensor<2xf32>) {
  // expected-error @+1 {{cannot broadcast the shapes 2x3 and 2}}
  %0 = sparse.pow %x, %y : (tensor<2x3xf32>, tensor<2xf32>) -> tensor<2x3xf32>
  return
}

// -----

func.func @f(%x: tensor<2x3xf32>, %y: tensor<2xf32>) {
  // expected-error @+1 {{cannot broadcast the shapes 2x3 and 2}}
  %0 = sparse.subtract %x, %y : (tensor<2x3xf32>, tensor<2xf32>) -> tensor<2x3xf32>
  return
}

// -----

func.func @f(%x: tensor<2x3xf32>, %y: tensor<2x3xf32>) {
  // expected-error @+1 {{attribute 'predicate' failed to satisfy constraint: one of eq, ne, lt, le, gt, ge}}
  %0 = sparse.compare %x, %y {predicate = "<"} : (tensor<2x3xf32>, tensor<2x3xf32>) -> tensor<2x3xi1>
  return
}

// -----

func.func @f(%x: tensor<2x3xf32>, %y: tensor<2x3xf32>, %z: tensor<2x3xf32>) {
  // expected-error @+1 {{needs a condition of i1, such as the result of sparse.compare}}
  %0 = sparse.select %x, %y, %z : (tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>) -> tensor<2x3xf32>
  return
}

// -----

func.func @f(%x: tensor<2x3xf32>, %y: tensor<2x3xf32>, %z: tensor<2x3xf32>, %w: tensor<2x3xf32>) {
  // expected-error @+1 {{needs a gradient to have its operand's type tensor<2x3xf32>, but it has tensor<3xf32>}}
  %0:2 = sparse.divide_grad %x, %y, %z, %w : (tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>) -> (tensor<2x3xf32>, tensor<3xf32>)
  return
}
