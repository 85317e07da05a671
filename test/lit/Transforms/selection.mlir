// A remark would say that a plan is made again in each iteration.
// RUN: sparse-opt %s --sparse-autodiff --sparse-simplify --sparse-hoist=remarks --verify-diagnostics | FileCheck %s

!csr = !sparse.csr<?x?xf32>
!dense = tensor<?x?xf32>
!index = tensor<?xi64>

func.func private @part(%a: !csr, %rows: !index) -> tensor<f32> {
  %chosen = sparse.gather %a, %rows : (!csr, !index) -> !csr
  %left = sparse.slice %chosen, 0, 8 {axis = 1} : !csr
  %both = sparse.concat %left, %chosen {axis = 1} : !csr
  %sums = sparse.sum %both {axes = [0]} : (!csr) -> !sparse.coo<?xf32>
  %largest = sparse.max %sums : (!sparse.coo<?xf32>) -> tensor<f32>
  return %largest : tensor<f32>
}

// Each plan is made once, and serves both passes.
// CHECK-LABEL: @values_change
// CHECK: plan.gather_pattern
// CHECK: plan.slice_pattern
// CHECK: plan.concat_pattern
// CHECK: plan.collapse
// CHECK: plan.reshape_pattern
// CHECK-NOT: = plan.{{union|intersect|align|collapse|[a-z]+_pattern}}
// CHECK: return
func.func @values_change(%a: !csr, %rows: !index, %one: index, %n: index) -> !csr {
  %r = scf.for %i = %one to %n step %one iter_args(%x = %a) -> !csr {
    %loss, %dx = sparse.grad @part(%x, %rows) : (!csr, !index) -> (tensor<f32>, !csr)
    scf.yield %dx : !csr
  }
  return %r : !csr
}

// The sizes of slices and joins do not wait for the values either.
// CHECK-LABEL: @sizes_stay
// CHECK: plan.slice_range
// CHECK: plan.embed
// CHECK-NEXT: plan.cache.put
func.func @sizes_stay(%start: !dense, %one: index, %n: index) -> !dense {
  %r = scf.for %i = %one to %n step %one iter_args(%x = %start) -> !dense {
    %odd = sparse.slice %x, 1, 99 {step = 2} : !dense
    %more = sparse.concat %x, %odd : !dense
    %diagonal = sparse.diagonal %more : (!dense) -> tensor<?xf32>
    %trace = sparse.sum %diagonal : (tensor<?xf32>) -> tensor<f32>
    %next = sparse.divide %x, %trace : (!dense, tensor<f32>) -> !dense
    scf.yield %next : !dense
  }
  return %r : !dense
}
