// RUN: sparse-opt %s --split-input-file --sparse-autodiff --sparse-simplify --sparse-halves --verify-diagnostics | FileCheck %s

!csr = !sparse.csr<?x?xf32>
!dense = tensor<?x?xf32>

func.func private @layer(%a: !csr, %x: !dense) -> !dense {
  %h = sparse.matmul %a, %x : (!csr, !dense) -> !dense
  %y = sparse.tanh %h : !dense
  return %y : !dense
}

// The forward half plans no transpose, and the backward half repeats no forward work.
// CHECK-LABEL: func.func @both(
// CHECK-SAME:    -> (tensor<?x?xf32>, !plan.tape)
// CHECK-NOT:   plan.transpose_pattern
// CHECK:       plan.spmm
// CHECK-NOT:   plan.transpose_pattern
// CHECK:       %[[Y:.*]] = plan.tanh
// CHECK-NOT:   plan.transpose_pattern
// CHECK:       plan.tape.push {{.*}}%[[Y]]
// CHECK-LABEL: func.func @both.backward(
// CHECK-SAME:    !plan.tape) -> tensor<?x?xf32>
// CHECK-NEXT:  plan.tape.pop
// CHECK-NOT:   plan.{{tanh|spmm}}
// CHECK:       plan.transpose_pattern
// CHECK:       plan.spmm
// CHECK-NOT:   plan.{{tanh|spmm}}
func.func @both(%a: !csr, %x: !dense, %dy: !dense) -> (!dense, !dense)
    attributes {sparse.halves = array<i32: 2, 1>} {
  %y, %dx = sparse.vjp @layer(%a, %x, %dy) {wrt = [1]} : (!csr, !dense, !dense) -> (!dense, !dense)
  return %y, %dx : !dense, !dense
}

// -----

// expected-error @below {{has a forward half that needs a cotangent}}
func.func @early(%x: f32, %dy: f32) -> (f32, f32) attributes {sparse.halves = array<i32: 1, 1>} {
  return %dy, %x : f32, f32
}

// -----

// expected-error @below {{with no more of either than it has}}
func.func @many(%x: f32) -> f32 attributes {sparse.halves = array<i32: 2, 1>} {
  return %x : f32
}
