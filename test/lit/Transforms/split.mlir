// RUN: sparse-opt %s --sparse-split | FileCheck %s

!csr = !sparse.csr<?x?xf32>
!coo = !sparse.coo<?x?xf32>
!dense = tensor<?x?xf32>

// CHECK-LABEL: @add_to_own_pattern
// CHECK-NOT: sparse.plan
// CHECK: sparse.add %{{.*}} : tensor<?xf32>
// CHECK-NOT: sparse.plan
func.func @add_to_own_pattern(%x: !csr) -> !csr {
  %ones = sparse.full_like %x, 1.0 : !csr
  %sum = sparse.add %x, %ones : !csr
  return %sum : !csr
}

// CHECK-LABEL: @two_adds_share_a_plan
// CHECK: %[[UNION:.*]] = sparse.plan.union
// CHECK: %[[LHS:.*]] = sparse.plan.align %{{.*}}, %[[UNION]]
// CHECK: %[[RHS:.*]] = sparse.plan.align %{{.*}}, %[[UNION]]
// CHECK: sparse.merge_add %[[LHS]], %[[RHS]]
// CHECK-NOT: sparse.plan
// CHECK: sparse.merge_add %[[LHS]], %[[RHS]]
func.func @two_adds_share_a_plan(%a: !csr, %b: !coo) -> (!csr, !coo) {
  %first = sparse.add %a, %b : (!csr, !coo) -> !csr
  %twice = sparse.multiply %a, 2.0 : !csr
  %second = sparse.add %twice, %b : (!csr, !coo) -> !coo
  return %first, %second : !csr, !coo
}

// CHECK-LABEL: @the_result_type_decides
// CHECK: sparse.read_at
// CHECK: sparse.add_at
func.func @the_result_type_decides(%a: !csr, %d: !dense) -> (!csr, !dense) {
  %bias = sparse.add %a, %d : (!csr, !dense) -> !csr
  %sum = sparse.add %d, %a : (!dense, !csr) -> !dense
  return %bias, %sum : !csr, !dense
}

// CHECK-LABEL: @convert_is_free
// CHECK-NEXT: %[[PATTERN:.*]] = sparse.pattern
// CHECK-NEXT: %[[VALUES:.*]] = sparse.values
// CHECK-NEXT: sparse.with_values %[[PATTERN]], %[[VALUES]]
func.func @convert_is_free(%a: !csr) -> !coo {
  %b = sparse.convert %a : (!csr) -> !coo
  return %b : !coo
}

// CHECK-LABEL: @unused_gradient
// CHECK-NOT: sparse.reduce_at
func.func @unused_gradient(%a: !csr, %bias: tensor<?xf32>, %dout: !csr) -> !csr {
  %da, %dbias = sparse.add_grad %a, %bias, %dout : (!csr, tensor<?xf32>, !csr) -> (!csr, tensor<?xf32>)
  return %da : !csr
}

// CHECK-LABEL: @loop_carries_only_values
// CHECK: scf.for {{.*}} -> (tensor<?xf32>)
func.func @loop_carries_only_values(%a: !csr, %one: index, %n: index) -> !csr {
  %r = scf.for %i = %one to %n step %one iter_args(%x = %a) -> !csr {
    %y = sparse.tanh %x : !csr
    scf.yield %y : !csr
  }
  return %r : !csr
}
