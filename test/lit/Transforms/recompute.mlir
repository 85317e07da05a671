// RUN: sparse-opt %s --sparse-split --sparse-recompute | FileCheck %s

!dense = tensor<?x?xf32>

// Only `x` has to outlive the product.
// CHECK-LABEL: @cheap
// CHECK: plan.gemm
// CHECK-NEXT: %[[AGAIN:.*]] = plan.square %arg0
// CHECK-NEXT: plan.multiply %{{.*}}, %[[AGAIN]]
func.func @cheap(%x: !dense) -> !dense {
  %y = sparse.square %x : !dense
  %product = sparse.matmul %y, %y : !dense
  %z = sparse.multiply %product, %y : !dense
  %w = sparse.add %z, %x : !dense
  return %w : !dense
}

// CHECK-LABEL: @dear
// CHECK: plan.gemm
// CHECK-NOT: plan.tanh
func.func @dear(%x: !dense) -> !dense {
  %y = sparse.tanh %x : !dense
  %product = sparse.matmul %y, %y : !dense
  %z = sparse.multiply %product, %y : !dense
  %w = sparse.add %z, %x : !dense
  return %w : !dense
}

// Keeping `x` instead of `y` would save nothing.
// CHECK-LABEL: @operand_is_dead
// CHECK: plan.gemm
// CHECK-NOT: plan.square
func.func @operand_is_dead(%x: !dense) -> !dense {
  %y = sparse.square %x : !dense
  %product = sparse.matmul %y, %y : !dense
  %z = sparse.multiply %product, %y : !dense
  return %z : !dense
}

// CHECK-LABEL: @late_product
// CHECK: plan.cumsum
// CHECK: plan.gemm
// CHECK: plan.gemm
func.func @late_product(%x: tensor<4x4xf32>, %y: tensor<4xf32>) -> (tensor<4x4xf32>, tensor<4xf32>) {
  %square = sparse.matmul %x, %x : (tensor<4x4xf32>, tensor<4x4xf32>) -> tensor<4x4xf32>
  %sums = sparse.cumsum %y {axis = 0} : tensor<4xf32>
  %cube = sparse.matmul %square, %x : (tensor<4x4xf32>, tensor<4x4xf32>) -> tensor<4x4xf32>
  return %cube, %sums : tensor<4x4xf32>, tensor<4xf32>
}
