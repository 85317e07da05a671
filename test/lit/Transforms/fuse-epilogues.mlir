// RUN: sparse-opt %s --sparse-split --sparse-fuse-epilogues | FileCheck %s

!csr = !sparse.csr<?x?xf32>
!wide = tensor<?x8xf32>

// CHECK-LABEL: @layer
// CHECK: plan.spmm %{{[^,]*}}, %{{[^,]*}}, %{{[^,]*}}, %{{[^,]*}} {reduce = "sum", relu}
// CHECK-NOT: plan.{{add|relu}}
func.func @layer(%a: !csr, %x: !wide, %bias: tensor<8xf32>) -> !wide {
  %h = sparse.matmul %a, %x : (!csr, !wide) -> !wide
  %z = sparse.add %h, %bias : (!wide, tensor<8xf32>) -> !wide
  %y = sparse.relu %z : !wide
  return %y : !wide
}

!half = tensor<?x8xbf16>

// CHECK-LABEL: @half_types
// CHECK: plan.spmm {{.*}} {reduce = "sum", relu}
// CHECK: plan.gemm
// CHECK: plan.relu
func.func @half_types(%a: !sparse.csr<?x?xbf16>, %x: !half, %w: tensor<8x8xbf16>) -> !half {
  %h = sparse.matmul %a, %x : (!sparse.csr<?x?xbf16>, !half) -> !half
  %y = sparse.relu %h : !half
  %g = sparse.matmul %y, %w : (!half, tensor<8x8xbf16>) -> !half
  %z = sparse.relu %g : !half
  return %z : !half
}

// CHECK-LABEL: @product_is_needed
// CHECK: plan.relu
func.func @product_is_needed(%a: !csr, %x: !wide) -> (!wide, !wide) {
  %h = sparse.matmul %a, %x : (!csr, !wide) -> !wide
  %y = sparse.relu %h : !wide
  return %h, %y : !wide, !wide
}

!weight = tensor<8x8xf32>

// CHECK-LABEL: @two_products
// CHECK: %[[FIRST:.*]] = plan.gemm %
// CHECK: plan.gemm_with %{{[^,]*}}, %{{[^,]*}}, %[[FIRST]], %{{[^,]*}} {relu}
// CHECK-NOT: plan.{{add|relu}}
func.func @two_products(%x: !wide, %v: !weight, %w: !weight, %bias: tensor<8xf32>) -> !wide {
  %xv = sparse.matmul %x, %v : (!wide, !weight) -> !wide
  %xw = sparse.matmul %x, %w : (!wide, !weight) -> !wide
  %sum = sparse.add %xw, %xv : !wide
  %z = sparse.add %sum, %bias : (!wide, tensor<8xf32>) -> !wide
  %y = sparse.relu %z : !wide
  return %y : !wide
}

// CHECK-LABEL: @addend_need_not_be_stored
// CHECK-NOT: plan.gemm_with
func.func @addend_need_not_be_stored(%x: !wide, %w: !weight) -> !wide {
  %xw = sparse.matmul %x, %w : (!wide, !weight) -> !wide
  %t = sparse.tanh %x : !wide
  %y = sparse.add %xw, %t : !wide
  return %y : !wide
}
