// RUN: sparse-opt %s --loop-invariant-code-motion | FileCheck %s --check-prefix=MOTION
// RUN: sparse-opt %s --inline --symbol-dce | FileCheck %s --check-prefix=INLINE
// RUN: sparse-opt %s --sparse-split | FileCheck %s --check-prefix=SPLIT

!v = tensor<?xf32>

// Two vectors may not fit, and that must stay no error if the loop never runs.
// MOTION-LABEL: @motion
// MOTION: sparse.exp
// MOTION-NEXT: scf.for
// MOTION-NEXT: sparse.add
// SPLIT: plan.exp {{.*}}{tool.checked = false, tool.name = "first"}
func.func @motion(%x: !v, %y: !v, %n: index) -> !v {
  %one = arith.constant 1 : index
  %r = scf.for %i = %one to %n step %one iter_args(%h = %x) -> !v {
    %e = sparse.exp %x {tool.name = "first", tool.checked = false} : !v
    %s = sparse.add %x, %y : !v
    %t = sparse.multiply %e, %s : !v
    %next = sparse.add %h, %t : !v
    scf.yield %next : !v
  }
  return %r : !v
}

// INLINE-NOT: @plain
// INLINE: func.func private @ruled(%{{.*}}) -> {{.*}} attributes {sparse.vjp = @rule}
// INLINE: func.func private @rule(%{{[^,]*}}, %{{[^,]*}}, %{{[^,]*}})
// INLINE: func.func private @loss(%{{[^,]*}}, %{{[^,]*}})
// INLINE-NEXT: sparse.sin
// INLINE-NEXT: call @ruled
func.func private @plain(%x: !v) -> !v {
  %y = sparse.sin %x : !v
  return %y : !v
}
func.func private @ruled(%x: !v) -> !v attributes {sparse.vjp = @rule} {
  %y = sparse.round %x : !v
  return %y : !v
}
func.func private @rule(%x: !v, %y: !v, %dy: !v) -> !v {
  return %dy : !v
}
func.func private @loss(%x: !v, %unused: !v) -> tensor<f32> {
  %a = call @plain(%x) : (!v) -> !v
  %b = call @ruled(%a) : (!v) -> !v
  %sum = sparse.sum %b : (!v) -> tensor<f32>
  return %sum : tensor<f32>
}
func.func @gradient(%x: !v) -> !v {
  %y, %g = sparse.grad @loss(%x, %x) : (!v, !v) -> (tensor<f32>, !v)
  return %g : !v
}
