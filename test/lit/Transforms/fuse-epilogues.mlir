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

// CHECK-LABEL: @product_is_needed
// CHECK: plan.relu
func.func @product_is_needed(%a: !csr, %x: !wide) -> (!wide, !wide) {
  %h = sparse.matmul %a, %x : (!csr, !wide) -> !wide
  %y = sparse.relu %h : !wide
  return %h, %y : !wide, !wide
}
