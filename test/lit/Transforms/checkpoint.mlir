// RUN: sparse-opt %s --sparse-checkpoint | FileCheck %s
// RUN: sparse-opt %s --sparse-draw | FileCheck %s --check-prefix=DRAW

// The count of steps is saved with the state, and the matrix, which never changes, is not.
// CHECK: %[[SAVED:.*]]:2 = plan.checkpoint.restore %{{.*}}, %arg0 {loop = 0
// CHECK: scf.for {{.*}} iter_args(%{{.*}} = %[[SAVED]]#1)
// CHECK-NEXT: %[[NEXT:.*]] = sparse.matmul
// CHECK: plan.checkpoint.save %{{[^,]*}}, %[[NEXT]] {loop = 0
// CHECK-NEXT: scf.yield %[[NEXT]]

// DRAW: digraph
// DRAW: [[PATTERN:n[0-9]+]] [label="pattern
// DRAW: label="for
// DRAW: [[PRODUCT:n[0-9]+]] [label="spmm
// DRAW: [[PATTERN]] -> [[PRODUCT]]
func.func @main(%x: tensor<?xf32>, %a: !sparse.csr<?x?xf32>, %n: index) -> tensor<?xf32> {
  %one = arith.constant 1 : index
  %y = scf.for %i = %one to %n step %one iter_args(%h = %x) -> tensor<?xf32> {
    %next = sparse.matmul %a, %h : (!sparse.csr<?x?xf32>, tensor<?xf32>) -> tensor<?xf32>
    scf.yield %next : tensor<?xf32>
  }
  return %y : tensor<?xf32>
}
