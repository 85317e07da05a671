// The common equations are one tuned kernel each, with no copy of an operand.
// RUN: sparse-opt %s --sparse-simplify | FileCheck %s --implicit-check-not=plan.transpose \
// RUN:   --implicit-check-not=plan.densify --implicit-check-not=plan.read_at \
// RUN:   --implicit-check-not=plan.cast --implicit-check-not=plan.intersect

!csr = !sparse.csr<?x?xf32>
!matrix = tensor<?x?xf32>

// CHECK-LABEL: @spmv
// CHECK: plan.spmm
func.func @spmv(%a: !csr, %x: tensor<?xf32>) -> tensor<?xf32> {
  %y = sparse.einsum %a, %x {equation = "ij,j->i"} : (!csr, tensor<?xf32>) -> tensor<?xf32>
  return %y : tensor<?xf32>
}

// The kernel itself sums in f32.
// CHECK-LABEL: @spmm
// CHECK: plan.spmm {{.*}} -> tensor<?x?xbf16>
func.func @spmm(%x: tensor<?x?xbf16>, %a: !sparse.csr<?x?xbf16>) -> tensor<?x?xbf16> {
  %y = sparse.einsum %x, %a {equation = "jk,ij->ik"}
      : (tensor<?x?xbf16>, !sparse.csr<?x?xbf16>) -> tensor<?x?xbf16>
  return %y : tensor<?x?xbf16>
}

// CHECK-LABEL: @sddmm
// CHECK: plan.sddmm
// CHECK: plan.multiply
func.func @sddmm(%a: !csr, %u: !matrix, %v: !matrix) -> !csr {
  %y = sparse.einsum %a, %u, %v {equation = "ij,ik,jk->ij"} : (!csr, !matrix, !matrix) -> !csr
  return %y : !csr
}

// As in `masked_matmul`, the kernel needs the features of a column side by side.
// CHECK-LABEL: @sddmm_of_columns
// CHECK: plan.transpose {{.*}}[1, 0]
// CHECK: plan.sddmm
func.func @sddmm_of_columns(%a: !csr, %u: !matrix, %v: !matrix) -> !csr {
  %y = sparse.einsum %a, %u, %v {equation = "ij,ik,kj->ij"} : (!csr, !matrix, !matrix) -> !csr
  return %y : !csr
}

// CHECK-LABEL: @spgemm
// CHECK: plan.product
// CHECK: plan.spgemm
func.func @spgemm(%a: !csr, %b: !csr) -> !csr {
  %y = sparse.einsum %a, %b {equation = "jk,ij->ik"} : !csr
  return %y : !csr
}

// CHECK-LABEL: @gemm
// CHECK: plan.gemm {{.*}} {transpose_lhs, transpose_rhs}
func.func @gemm(%a: tensor<?x?x?xf32>, %b: !matrix) -> tensor<?x?x?xf32> {
  %y = sparse.einsum %a, %b {equation = "kij,lk->ijl"}
      : (tensor<?x?x?xf32>, !matrix) -> tensor<?x?x?xf32>
  return %y : tensor<?x?x?xf32>
}

// Static sizes choose the order: the narrow end of the chain comes first.
// CHECK-LABEL: @chain
// CHECK: plan.gemm {{.*}} -> tensor<500x2xf32>
// CHECK: plan.gemm {{.*}} : (tensor<400x500xf32>, tensor<500x2xf32>)
func.func @chain(%a: tensor<400x500xf32>, %b: tensor<500x600xf32>, %c: tensor<600x2xf32>)
    -> !matrix {
  %y = sparse.einsum %a, %b, %c {equation = "ij,jk,kl->il"}
      : (tensor<400x500xf32>, tensor<500x600xf32>, tensor<600x2xf32>) -> !matrix
  return %y : !matrix
}
