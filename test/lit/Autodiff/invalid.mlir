// RUN: sparse-opt %s --sparse-autodiff --split-input-file --verify-diagnostics

func.func private @f(%x: f32) -> f32 {
  // expected-error @+1 {{'arith.remf' op has no gradient rule}}
  %y = arith.remf %x, %x : f32
  return %y : f32
}

func.func @main(%x: f32) -> f32 {
  %y, %dx = sparse.grad @f(%x) : (f32) -> (f32, f32)
  return %dx : f32
}

// -----

func.func private @f(%x: tensor<f32>) -> tensor<f32> {
  // expected-error @+1 {{is recursive or too large to inline, and so cannot be differentiated}}
  %y = call @f(%x) : (tensor<f32>) -> tensor<f32>
  return %y : tensor<f32>
}

func.func @main(%x: tensor<f32>) -> tensor<f32> {
  %y, %dx = sparse.grad @f(%x) : (tensor<f32>) -> (tensor<f32>, tensor<f32>)
  return %dx : tensor<f32>
}

// -----

func.func @f(%x: tensor<f32>) -> tensor<f32> {
  // expected-error @+1 {{differentiates a function that leads back to it}}
  %y, %dx = sparse.grad @f(%x) : (tensor<f32>) -> (tensor<f32>, tensor<f32>)
  return %dx : tensor<f32>
}
