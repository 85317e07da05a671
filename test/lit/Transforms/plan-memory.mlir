// RUN: sparse-opt %s --sparse-fuse=chains=false --sparse-plan-memory | FileCheck %s
// RUN: sparse-opt %s --sparse-fuse=chains=false --sparse-plan-memory=reuse=false | FileCheck %s --check-prefix=FRESH

!vector = tensor<?xf32>

// CHECK-LABEL: @last_use
// CHECK-NEXT: runtime.release %arg2
// CHECK-NEXT: %[[SUM:.*]] = plan.add %arg0, %arg1 {runtime.consumes = [1]}
// CHECK-NEXT: plan.divide %[[SUM]], %arg0 {runtime.consumes = [0, 1]}
// FRESH-LABEL: @last_use
// FRESH: plan.add %arg0, %arg1 :
// FRESH-NEXT: runtime.release %arg1
func.func @last_use(%x: !vector, %y: !vector, %unused: !vector) -> !vector {
  %sum = sparse.add %x, %y : !vector
  %quotient = sparse.divide %sum, %x : !vector
  return %quotient : !vector
}

// CHECK-LABEL: @read_in_a_loop
// CHECK: runtime.retain %arg0
// CHECK-NEXT: scf.for
// CHECK-NEXT: plan.add %{{.*}}, %arg0 {runtime.consumes = [0]}
// CHECK: runtime.release %arg0
func.func @read_in_a_loop(%x: !vector, %one: index, %n: index) -> !vector {
  %r = scf.for %i = %one to %n step %one iter_args(%sum = %x) -> !vector {
    %next = sparse.add %sum, %x : !vector
    scf.yield %next : !vector
  }
  return %r : !vector
}

// CHECK-LABEL: @dies_in_a_branch
// CHECK: plan.add %arg0, %arg1 {runtime.consumes = [0, 1]}
// CHECK: else
// CHECK-NEXT: runtime.release %arg1
// CHECK-NEXT: scf.yield %arg0
func.func @dies_in_a_branch(%x: !vector, %y: !vector, %c: i1) -> !vector {
  %r = scf.if %c -> !vector {
    %sum = sparse.add %x, %y : !vector
    scf.yield %sum : !vector
  } else {
    scf.yield %x : !vector
  }
  return %r : !vector
}
