// RUN: sparse-opt %s --split-input-file --verify-diagnostics --sparse-split

func.func @f(%x: tensor<2x3xf32>) {
  // expected-error @+1 {{takes only scalars here; use the ops of the sparse dialect on tensors}}
  %0 = arith.addf %x, %x : tensor<2x3xf32>
  return
}

// -----

func.func @f() {
  // expected-error @+1 {{'tensor.empty' op is not supported in a graph}}
  %0 = tensor.empty() : tensor<2x3xf32>
  return
}
