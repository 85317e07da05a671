// RUN: sparse-opt %s --sparse-split | FileCheck %s --check-prefix=SPLIT
// RUN: sparse-opt %s --sparse-avoid-dense --sparse-fuse | FileCheck %s

!csr = !sparse.csr<?x?xf32>
!dense = tensor<?x?xf32>

// One check serves both sums, and goes again because the first sum is still there.
// SPLIT-LABEL: @made_by_the_op
// SPLIT: plan.check_sizes {{.*}}"elementwise"
// SPLIT-NOT: plan.check_sizes
// SPLIT: return
// CHECK-LABEL: @made_by_the_op
// CHECK-NOT: plan.check_sizes
// CHECK: return
func.func @made_by_the_op(%x: !dense, %y: !dense) -> !dense {
  %sum = sparse.add %x, %y : !dense
  %again = sparse.add %sum, %y : !dense
  return %again : !dense
}

// CHECK-LABEL: @op_is_removed
// CHECK: plan.check_sizes {{.*}}"gemm"
// CHECK: plan.check_sizes {{.*}}"read_at"
// CHECK-NOT: plan.gemm
// CHECK: plan.sddmm
func.func @op_is_removed(%x: !dense, %y: !dense, %mask: !csr) -> !csr {
  %product = sparse.matmul %x, %y : !dense
  %masked = sparse.mask_as %product, %mask : (!dense, !csr) -> !csr
  return %masked : !csr
}
