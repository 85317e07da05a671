// RUN: sparse-opt %s --sparse-split | FileCheck %s

!csr = !sparse.csr<?x?xf32>
!coo = !sparse.coo<?x?xf32>
!dense = tensor<?x?xf32>

// CHECK-LABEL: @add_to_own_pattern
// CHECK-NOT: = plan.{{union|intersect|align|collapse|[a-z]+_pattern}}
// CHECK: plan.add %{{.*}} : tensor<?xf32>
// CHECK-NOT: = plan.{{union|intersect|align|collapse|[a-z]+_pattern}}
func.func @add_to_own_pattern(%x: !csr) -> !csr {
  %ones = sparse.full_like %x, 1.0 : !csr
  %sum = sparse.add %x, %ones : !csr
  return %sum : !csr
}

// CHECK-LABEL: @two_adds_share_a_plan
// CHECK: %[[UNION:.*]] = plan.union
// CHECK: %[[LHS:.*]] = plan.align %{{.*}}, %[[UNION]]
// CHECK: %[[RHS:.*]] = plan.align %{{.*}}, %[[UNION]]
// CHECK: plan.merge_add %[[LHS]], %[[RHS]]
// CHECK-NOT: = plan.{{union|intersect|align|collapse|[a-z]+_pattern}}
// CHECK: plan.merge_add %[[LHS]], %[[RHS]]
func.func @two_adds_share_a_plan(%a: !csr, %b: !coo) -> (!csr, !coo) {
  %first = sparse.add %a, %b : (!csr, !coo) -> !csr
  %twice = sparse.multiply %a, 2.0 : !csr
  %second = sparse.add %twice, %b : (!csr, !coo) -> !coo
  return %first, %second : !csr, !coo
}

// CHECK-LABEL: @the_result_type_decides
// CHECK: plan.read_at
// CHECK: plan.add_at
func.func @the_result_type_decides(%a: !csr, %d: !dense) -> (!csr, !dense) {
  %bias = sparse.add %a, %d : (!csr, !dense) -> !csr
  %sum = sparse.add %d, %a : (!dense, !csr) -> !dense
  return %bias, %sum : !csr, !dense
}

// CHECK-LABEL: @convert_is_free
// CHECK-NEXT: %[[PATTERN:.*]] = plan.pattern
// CHECK-NEXT: %[[VALUES:.*]] = plan.values
// CHECK-NEXT: plan.with_values %[[PATTERN]], %[[VALUES]]
func.func @convert_is_free(%a: !csr) -> !coo {
  %b = sparse.convert %a : (!csr) -> !coo
  return %b : !coo
}

// CHECK-LABEL: @unused_gradient
// CHECK-NOT: plan.reduce_at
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
