// RUN: sparse-opt %s --sparse-autodiff | FileCheck %s --implicit-check-not=sparse.grad

!csr = !sparse.csr<?x?xf32>
!dense = tensor<?x?xf32>
!real = tensor<f32>

func.func private @product(%a: !csr, %x: !dense) -> !real {
  %h = sparse.matmul %a, %x : (!csr, !dense) -> !dense
  %sum = sparse.sum %h : (!dense) -> !real
  return %sum : !real
}

// CHECK-LABEL: @only_the_values
// CHECK: %[[PATTERN:.*]] = plan.pattern %arg0
// CHECK-NOT: plan.{{spmm|transpose_pattern}}
// CHECK: %[[VALUES:.*]] = plan.sddmm %[[PATTERN]]
// CHECK-NEXT: plan.with_values %[[PATTERN]], %[[VALUES]]
func.func @only_the_values(%a: !csr, %x: !dense) -> !csr {
  %sum, %da = sparse.grad @product(%a, %x) {wrt = [0]} : (!csr, !dense) -> (!real, !csr)
  return %da : !csr
}

// CHECK-LABEL: @only_the_features
// CHECK-NOT: plan.sddmm
// CHECK: plan.transpose_pattern
// CHECK-NOT: plan.sddmm
func.func @only_the_features(%a: !csr, %x: !dense) -> !dense {
  %sum, %dx = sparse.grad @product(%a, %x) {wrt = [1]} : (!csr, !dense) -> (!real, !dense)
  return %dx : !dense
}

func.func private @repeated(%x: !real, %one: index, %n: index) -> !real {
  %r = scf.for %i = %one to %n step %one iter_args(%y = %x) -> !real {
    %scaled = sparse.multiply %y, 3.0 : !real
    %next = sparse.tanh %scaled : !real
    scf.yield %next : !real
  }
  return %r : !real
}

// Only the result of `tanh` is taped.
// CHECK-LABEL: @loop
// CHECK: %[[TANH:.*]] = plan.tanh
// CHECK-NEXT: plan.tape.push %{{[^,]*}}, %[[TANH]] :
// CHECK: scf.for
// CHECK: plan.tape.pop
func.func @loop(%x: !real, %one: index, %n: index) -> !real {
  %y, %dx = sparse.grad @repeated(%x, %one, %n) : (!real, index, index) -> (!real, !real)
  return %dx : !real
}
