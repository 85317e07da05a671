// RUN: sparse-opt %s --sparse-fold-patterns | FileCheck %s

!csr = !sparse.csr<?x?xf32>

// CHECK-LABEL: @unions_absorb
// CHECK: plan.union
// CHECK-NOT: plan.union
// CHECK-NOT: plan.intersect
func.func @unions_absorb(%a: !csr, %b: !csr) -> (!csr, !csr) {
  %ab = sparse.add %a, %b : !csr
  %ba = sparse.subtract %b, %a : !csr
  %all = sparse.add %ab, %ba : !csr
  %inside = sparse.multiply %all, %a : !csr
  return %all, %inside : !csr, !csr
}

// CHECK-LABEL: @double_transpose
// CHECK-NOT: = plan.{{union|intersect|align|collapse|[a-z]+_pattern}}
// CHECK-NOT: plan.group_sum
func.func @double_transpose(%a: !csr) -> !csr {
  %t = sparse.transpose %a : !csr
  %tt = sparse.transpose %t : !csr
  %sum = sparse.add %a, %tt : !csr
  return %sum : !csr
}

// CHECK-LABEL: @mask_there_and_back
// CHECK-NOT: plan.realign
func.func @mask_there_and_back(%a: !csr, %b: !csr) -> !csr {
  %union = sparse.add %a, %b : !csr
  %wide = sparse.mask_as %a, %union : !csr
  %back = sparse.mask_as %wide, %a : !csr
  return %back : !csr
}

// CHECK-LABEL: @through_branches
// CHECK: plan.union
// CHECK: scf.if
// CHECK-NOT: plan.union
func.func @through_branches(%a: !csr, %b: !csr, %c: i1) -> !csr {
  %ab = sparse.add %a, %b : !csr
  %r = scf.if %c -> !csr {
    %ba = sparse.subtract %b, %a : !csr
    scf.yield %ba : !csr
  } else {
    scf.yield %ab : !csr
  }
  %sum = sparse.add %r, %ab : !csr
  return %sum : !csr
}

// The first iteration runs in front, after which the pattern has settled.
// CHECK-LABEL: @accumulate
// CHECK: scf.if
// CHECK: plan.union
// CHECK: scf.for {{.*}} -> (tensor<?xf32>)
// CHECK-NOT: plan.union
func.func @accumulate(%start: !csr, %p: !csr, %one: index, %n: index) -> !csr {
  %r = scf.for %i = %one to %n step %one iter_args(%g = %start) -> !csr {
    %next = sparse.add %g, %p : !csr
    scf.yield %next : !csr
  }
  return %r : !csr
}
