// Each pass leaves in the types every size that is known.
// RUN: sparse-opt %s --sparse-split | FileCheck %s
// RUN: sparse-opt %s --sparse-split | sparse-opt --sparse-simplify | FileCheck %s
// RUN: sparse-opt %s --sparse-fuse --sparse-hoist | FileCheck %s --check-prefix=LATE

!csr = !sparse.csr<?x?xf32>
!any = tensor<?x?xf32>

// The user left the widths open; they follow from the weights.
// CHECK-LABEL: @layer
// CHECK: plan.gemm {{.*}} -> tensor<?x16xf32>
// CHECK: plan.spmm {{.*}} -> tensor<?x16xf32>
// CHECK: plan.tanh {{.*}} : tensor<?x16xf32>
// LATE-LABEL: @layer
// LATE: plan.fused {{.*}} -> tensor<16xf32> {
// LATE-NEXT: (%{{.*}}: tensor<?x16xf32>
// LATE-NEXT: plan.tanh {{.*}} : tensor<?x16xf32>
func.func @layer(%a: !csr, %x: !any, %w: tensor<?x16xf32>) -> tensor<f32> {
  %h = sparse.matmul %x, %w : (!any, tensor<?x16xf32>) -> !any
  %s = sparse.matmul %a, %h : (!csr, !any) -> !any
  %t = sparse.tanh %s : !any
  %columns = sparse.sum %t {axes = [0]} : (!any) -> tensor<?xf32>
  %most = sparse.max %columns : (tensor<?xf32>) -> tensor<f32>
  return %most : tensor<f32>
}

// A loop keeps the width, and changes the number of rows.
// CHECK-LABEL: @growing
// CHECK: scf.for {{.*}} -> (tensor<?x3xf32>)
// CHECK: plan.gemm {{.*}} -> tensor<2x2xf32>
// LATE-LABEL: @growing
// LATE: scf.if {{.*}} -> (tensor<2x3xf32>)
func.func @growing(%x: tensor<2x3xf32>, %n: index) -> tensor<f32> {
  %zero = arith.constant 0 : index
  %one = arith.constant 1 : index
  %start = tensor.cast %x : tensor<2x3xf32> to !any
  %first = sparse.negate %start : !any
  %all = scf.for %i = %zero to %n step %one iter_args(%rows = %first) -> !any {
    %t = sparse.transpose %start : !any
    %square = sparse.matmul %start, %t : !any
    %more = sparse.matmul %square, %start : !any
    %next = sparse.concat %rows, %more : !any
    scf.yield %next : !any
  }
  %sum = sparse.sum %all : (!any) -> tensor<f32>
  return %sum : tensor<f32>
}
