// RUN: sparse-opt %s --sparse-hoist=remarks --verify-diagnostics | FileCheck %s

!csr = !sparse.csr<?x?xf32>
!dense = tensor<?x?xf32>

// The sort does not wait for the table, whose size never changes.
// CHECK-LABEL: @unchanging_index
// CHECK: plan.cache.new {keep = "in_budget"}
// CHECK: scf.for
// CHECK: plan.group
// CHECK: plan.cache.put
// CHECK: plan.group_sum
func.func @unchanging_index(%table: !dense, %index: tensor<?xi64>, %rows: !dense, %one: index, %n: index) -> !dense {
  %r = scf.for %i = %one to %n step %one iter_args(%t = %table) -> !dense {
    %next = sparse.scatter_add %t, %index, %rows : (!dense, tensor<?xi64>, !dense) -> !dense
    scf.yield %next : !dense
  }
  return %r : !dense
}

// Nothing runs unless the condition holds.
// CHECK-LABEL: @under_a_condition
// CHECK-NOT: = plan.{{union|intersect|align|collapse|[a-z]+_pattern}}
// CHECK: scf.for
// CHECK-NEXT: scf.if %arg2
// CHECK: plan.union
// CHECK: plan.merge_add
// CHECK: plan.cache.put
// CHECK: plan.print
func.func @under_a_condition(%a: !csr, %b: !csr, %c: i1, %one: index, %n: index) {
  scf.for %i = %one to %n step %one {
    scf.if %c {
      %sum = sparse.add %a, %b : !csr
      sparse.print %sum : !csr
    }
  }
  return
}

// CHECK-LABEL: @changing_values
// CHECK: scf.for
// CHECK: plan.nonzeros
func.func @changing_values(%x: !dense, %one: index, %n: index) -> !dense {
  %r = scf.for %i = %one to %n step %one iter_args(%t = %x) -> !dense {
    // expected-remark @+1 {{plan.nonzeros stays in its loop: it depends on a carried value}}
    %stored = sparse.from_dense %t : (!dense) -> !csr
    %next = sparse.matmul %stored, %t : (!csr, !dense) -> !dense
    scf.yield %next : !dense
  }
  return %r : !dense
}

// A division may fail, so it stays, but what follows from it is still done once.
// CHECK-LABEL: @after_a_division
// CHECK: scf.for
// CHECK: arith.remsi
// CHECK: plan.cache.has
// CHECK: plan.random_uniform
func.func @after_a_division(%seed: tensor<i64>, %a: i64, %b: i64, %one: index, %n: index) {
  scf.for %i = %one to %n step %one {
    %rest = arith.remsi %a, %b : i64
    %size = tensor.from_elements %rest : tensor<i64>
    %numbers = sparse.random_uniform %seed, %size : (tensor<i64>, tensor<i64>) -> tensor<?xf32>
    sparse.print %numbers : tensor<?xf32>
  }
  return
}
