// RUN: sparse-opt %s --sparse-hoist=remarks --verify-diagnostics | FileCheck %s

!csr = !sparse.csr<?x?xf32>
!dense = tensor<?x?xf32>

// The sort does not wait for the table, whose size never changes.
// CHECK-LABEL: @unchanging_index
// CHECK: sparse.plan.group {{.*}}sparse.speculative
// CHECK: scf.for
// CHECK-NEXT: sparse.group_sum
func.func @unchanging_index(%table: !dense, %index: tensor<?xi64>, %rows: !dense, %one: index, %n: index) -> !dense {
  %r = scf.for %i = %one to %n step %one iter_args(%t = %table) -> !dense {
    %next = sparse.scatter_add %t, %index, %rows : (!dense, tensor<?xi64>, !dense) -> !dense
    scf.yield %next : !dense
  }
  return %r : !dense
}

// CHECK-LABEL: @under_a_condition
// CHECK: sparse.plan.union
// CHECK: scf.for
// CHECK: scf.if
// CHECK-NOT: sparse.plan
// CHECK: sparse.merge_add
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
// CHECK: sparse.plan.nonzeros
func.func @changing_values(%x: !dense, %one: index, %n: index) -> !dense {
  %r = scf.for %i = %one to %n step %one iter_args(%t = %x) -> !dense {
    // expected-remark @+1 {{plan.nonzeros stays in its loop: it depends on a carried value}}
    %stored = sparse.from_dense %t : (!dense) -> !csr
    %next = sparse.matmul %stored, %t : (!csr, !dense) -> !dense
    scf.yield %next : !dense
  }
  return %r : !dense
}
