// RUN: sparse-opt %s --sparse-autodiff --sparse-avoid-dense | FileCheck %s

!csr = !sparse.csr<?x?xf32>
!dense = tensor<?x?xf32>

// CHECK-LABEL: @masked_product
// CHECK-NOT: plan.gemm
// CHECK: plan.sddmm
// CHECK: plan.sigmoid %{{.*}} : tensor<?xf32>
func.func @masked_product(%z: !dense, %mask: !csr) -> tensor<f32> {
  %zt = sparse.transpose %z : !dense
  %scores = sparse.matmul %z, %zt : !dense
  %chances = sparse.sigmoid %scores : !dense
  %edges = sparse.mask_as %chances, %mask : (!dense, !csr) -> !csr
  %sum = sparse.sum %edges : (!csr) -> tensor<f32>
  return %sum : tensor<f32>
}

// CHECK-LABEL: @its_gradient
// CHECK-NOT: plan.{{gemm|reduce_at|densify}}
// CHECK: plan.spmm
// CHECK-NOT: plan.{{gemm|reduce_at|densify}}
func.func @its_gradient(%z: !dense, %mask: !csr) -> !dense {
  %sum, %dz = sparse.grad @masked_product(%z, %mask) : (!dense, !csr) -> (tensor<f32>, !dense)
  return %dz : !dense
}

// CHECK-LABEL: @row_plus_column
// CHECK-COUNT-2: plan.read_at
// CHECK: plan.add %{{.*}} : tensor<?xf32>
func.func @row_plus_column(%u: tensor<?x1xf32>, %v: tensor<?xf32>, %mask: !csr) -> !csr {
  %all = sparse.add %u, %v : (tensor<?x1xf32>, tensor<?xf32>) -> !dense
  %edges = sparse.mask_as %all, %mask : (!dense, !csr) -> !csr
  return %edges : !csr
}

// CHECK-LABEL: @filled_factor
// CHECK-NOT: plan.densify
// CHECK: plan.spmm
func.func @filled_factor(%a: !csr, %x: !dense) -> !dense {
  %filled = sparse.to_dense %a : (!csr) -> !dense
  %y = sparse.matmul %filled, %x : !dense
  return %y : !dense
}

// CHECK-LABEL: @needed_in_full
// CHECK: plan.gemm
// CHECK-NOT: plan.sddmm
func.func @needed_in_full(%a: !dense, %mask: !csr) -> (!dense, !csr) {
  %all = sparse.matmul %a, %a : !dense
  %some = sparse.mask_as %all, %mask : (!dense, !csr) -> !csr
  return %all, %some : !dense, !csr
}
