// RUN: sparse-opt %s --sparse-simplify | FileCheck %s

!dense = tensor<?x?xf32>

// CHECK-LABEL: @shape_without_the_value
// CHECK-NOT: plan.exp
func.func @shape_without_the_value(%x: !dense) -> tensor<2xi64> {
  %y = sparse.exp %x : !dense
  %shape = sparse.shape %y : (!dense) -> tensor<2xi64>
  return %shape : tensor<2xi64>
}

// CHECK-LABEL: @transposes_fold
// CHECK-NOT: plan.transpose
// CHECK: plan.gemm %arg0, %arg1 {transpose_lhs}
func.func @transposes_fold(%a: !dense, %b: !dense) -> !dense {
  %at = sparse.transpose %a : !dense
  %bt = sparse.transpose %b : !dense
  %btt = sparse.transpose %bt : !dense
  %c = sparse.matmul %at, %btt : !dense
  return %c : !dense
}

// A declared size is checked unless it is known to hold.
// CHECK-LABEL: @declared_sizes
// CHECK: %[[EXP:.*]] = plan.exp
// CHECK: %[[CHECKED:.*]] = plan.refine %[[EXP]] {sizes = [-1, 4]}
// CHECK-NEXT: %[[LOG:.*]] = plan.log %[[CHECKED]]
// CHECK-NEXT: plan.sin %[[LOG]]
func.func @declared_sizes(%x: !dense) -> !dense {
  %y = sparse.exp %x : (!dense) -> tensor<?x4xf32>
  %z = sparse.log %y : tensor<?x4xf32>
  %w = sparse.sin %z : (tensor<?x4xf32>) -> !dense
  return %w : !dense
}

// CHECK-LABEL: @dead_around_a_loop
// CHECK-NOT: plan.cos
// CHECK: plan.sin
// CHECK-NOT: plan.cos
func.func @dead_around_a_loop(%x: !dense, %one: index, %n: index) -> !dense {
  %r:2 = scf.for %i = %one to %n step %one iter_args(%a = %x, %b = %x) -> (!dense, !dense) {
    %sin = sparse.sin %a : !dense
    %cos = sparse.cos %b : !dense
    scf.yield %sin, %cos : !dense, !dense
  }
  return %r#0 : !dense
}
