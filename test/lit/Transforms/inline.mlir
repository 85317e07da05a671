// RUN: sparse-opt %s --sparse-inline | FileCheck %s

// CHECK-NOT: @twice
func.func private @twice(%x: tensor<f32>) -> tensor<f32> {
  %y = sparse.add %x, %x : tensor<f32>
  return %y : tensor<f32>
}

// CHECK: func.func private @forever
func.func private @forever(%x: tensor<f32>) -> tensor<f32> {
  %y = call @forever(%x) : (tensor<f32>) -> tensor<f32>
  return %y : tensor<f32>
}

// CHECK-LABEL: @main
// CHECK-NEXT: sparse.add
// CHECK-NEXT: call @forever
func.func @main(%x: tensor<f32>) -> tensor<f32> {
  %y = call @twice(%x) : (tensor<f32>) -> tensor<f32>
  %z = call @forever(%y) : (tensor<f32>) -> tensor<f32>
  return %z : tensor<f32>
}
