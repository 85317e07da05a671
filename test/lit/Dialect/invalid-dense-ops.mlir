// RUN: sparse-opt %s --split-input-file --verify-diagnostics

func.func @f(%x: tensor<4xi32>) {
  // expected-error @+1 {{is not defined for i32}}
  %0 = sparse.gelu %x {approximate} : tensor<4xi32>
  return
}

// -----

func.func @f(%x: tensor<4xf32>) {
  // expected-error @+1 {{takes 1 operand, but has 2}}
  %0 = sparse.sign %x, %x : tensor<4xf32>
  return
}

// -----

func.func @f(%x: tensor<4xcomplex<f32>>) {
  // expected-error @+1 {{is not defined for complex<f32>}}
  %0 = sparse.atan2 %x, %x : tensor<4xcomplex<f32>>
  return
}

// -----

func.func @f(%x: tensor<4xf32>) {
  // expected-error @+1 {{takes 3 operands, but has 2}}
  %0 = sparse.clamp %x, 0.0 : tensor<4xf32>
  return
}

// -----

func.func @f(%x: tensor<4xi8>) {
  // expected-error @+1 {{has a number that i8 cannot hold}}
  %0 = sparse.clamp %x, 0, 200 : tensor<4xi8>
  return
}

// -----

func.func @f(%x: tensor<4xcomplex<f32>>) {
  // expected-error @+1 {{gives elements of f32, but its result has complex<f32>}}
  %0 = sparse.norm %x : (tensor<4xcomplex<f32>>) -> tensor<complex<f32>>
  return
}

// -----

func.func @f(%x: tensor<4xi32>) {
  // expected-error @+1 {{is not defined for i32}}
  %0 = sparse.logsumexp %x : (tensor<4xi32>) -> tensor<i32>
  return
}

// -----

func.func @f(%x: tensor<4x6xf32>) {
  // expected-error @+1 {{lists axis -1 twice}}
  %0 = sparse.prod %x {axes = [1, -1]} : (tensor<4x6xf32>) -> tensor<4xf32>
  return
}

// -----

func.func @f(%x: tensor<f32>) {
  // expected-error @+1 {{a value of rank 0 has no axes}}
  %0 = sparse.cumsum %x : tensor<f32>
  return
}

// -----

func.func @f(%x: tensor<4xcomplex<f32>>) {
  // expected-error @+1 {{which has no order}}
  %0, %1 = sparse.sort %x : (tensor<4xcomplex<f32>>) -> (tensor<4xcomplex<f32>>, tensor<4xi64>)
  return
}

// -----

func.func @f(%x: tensor<4xf32>) {
  // expected-error @+1 {{gives elements of i64, but its result has i32}}
  %0, %1 = sparse.sort %x : (tensor<4xf32>) -> (tensor<4xf32>, tensor<4xi32>)
  return
}

// -----

func.func @f(%x: tensor<4xf32>) {
  // expected-error @+1 {{needs integers, but has f32}}
  %0, %1 = sparse.unique %x : (tensor<4xf32>) -> (tensor<?xf32>, tensor<4xi64>)
  return
}

// -----

func.func @f(%x: tensor<4x2xi64>) {
  // expected-error @+1 {{needs an operand of rank 1}}
  %0, %1 = sparse.unique %x : (tensor<4x2xi64>) -> (tensor<?xi64>, tensor<4x2xi64>)
  return
}

// -----

func.func @f(%x: tensor<4x1xf32>, %t: tensor<4xf32>) {
  // expected-error @+1 {{needs the shape of its targets to be 4x1, but it is 4}}
  %0 = sparse.binary_cross_entropy %x, %t : (tensor<4x1xf32>, tensor<4xf32>) -> tensor<f32>
  return
}

// -----

func.func @f(%x: tensor<4x6xf32>, %v: tensor<4xf32>) {
  // expected-error @+1 {{needs the shape of its scale to be 6, but it is 4}}
  %0 = sparse.layer_norm %x, %v, %v : (tensor<4x6xf32>, tensor<4xf32>, tensor<4xf32>) -> tensor<4x6xf32>
  return
}

// -----

func.func @f(%x: tensor<4xf32>) {
  // expected-error @+1 {{needs an epsilon of 0 or more}}
  %0 = sparse.layer_norm %x, %x, %x {epsilon = -1.0} : tensor<4xf32>
  return
}
