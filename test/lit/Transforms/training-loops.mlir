// No plan is made again in a training loop, which a remark would say.
// DEFINE: %{optimize} = sparse-opt --sparse-inline --sparse-autodiff --sparse-fold-patterns --sparse-fuse --sparse-hoist=remarks --verify-diagnostics
// RUN: %{optimize} %examples/gcn/train.mlir | FileCheck %s --check-prefix=GCN
// RUN: %{optimize} %s | FileCheck %s

// GCN: scf.for
// GCN: plan.cross_entropy_grad
// GCN: plan.transpose_pattern
// GCN-NEXT: plan.cache.put

!csr = !sparse.csr<?x?xf32>
!dense = tensor<?x?xf32>

func.func private @loss(%w: !csr, %x: !dense) -> tensor<f32> {
  %h = sparse.matmul %w, %x : (!csr, !dense) -> !dense
  %y = sparse.matmul %w, %h : (!csr, !dense) -> !dense
  %loss = sparse.sum %y : (!dense) -> tensor<f32>
  return %loss : tensor<f32>
}

// The weights and both moments keep one pattern, and Adam is one kernel on their values.
// CHECK: scf.for {{.*}} -> (tensor<?xf32>, tensor<?xf32>, tensor<?xf32>)
// CHECK-NOT: plan.{{union|align|merge_add|realign|fused}}
// CHECK: :3 = plan.fused
// CHECK-NOT: plan.{{union|align|merge_add|realign|fused}}
// CHECK: return
func.func @main(%start: !csr, %x: !dense, %one: index, %n: index) -> !csr {
  %zeros = sparse.full_like %start, 0.0 : !csr
  %r:3 = scf.for %i = %one to %n step %one iter_args(%w = %start, %m = %zeros, %v = %zeros) -> (!csr, !csr, !csr) {
    %loss, %g = sparse.grad @loss(%w, %x) : (!csr, !dense) -> (tensor<f32>, !csr)
    %m_old = sparse.multiply %m, 0.9 : !csr
    %m_new = sparse.multiply %g, 0.1 : !csr
    %m1 = sparse.add %m_old, %m_new : !csr
    %squares = sparse.multiply %g, %g : !csr
    %v_old = sparse.multiply %v, 0.999 : !csr
    %v_new = sparse.multiply %squares, 0.001 : !csr
    %v1 = sparse.add %v_old, %v_new : !csr
    %spread = sparse.sqrt %v1 : !csr
    %safe = sparse.add %spread, 1e-8 : !csr
    %direction = sparse.divide %m1, %safe : !csr
    %change = sparse.multiply %direction, 0.01 : !csr
    %w1 = sparse.subtract %w, %change : !csr
    scf.yield %w1, %m1, %v1 : !csr, !csr, !csr
  }
  return %r#0 : !csr
}
