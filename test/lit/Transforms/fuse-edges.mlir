// RUN: sparse-opt %s --sparse-simplify --sparse-fuse-edges=remarks --verify-diagnostics \
// RUN:   | sparse-opt | FileCheck %s

!rows = tensor<?x32xf32>
!index = tensor<?xi64>
!int = tensor<i64>

// Two reductions of the same messages share a pass. The indices are checked in front of it, and the
// ops stand beside it, for sizes that turn out not to fit.
// CHECK-LABEL: @two_reductions
// CHECK: plan.group %arg1
// CHECK: plan.group %arg2
// CHECK: plan.edge_map_fits
// CHECK: scf.if
// CHECK-NEXT: %{{.*}}:2 = plan.edge_map
// CHECK-NEXT: ^bb0(%[[A:.*]]: tensor<f32>, %[[B:.*]]: tensor<f32>)
// CHECK-NEXT: %[[D:.*]] = plan.subtract %[[A]], %[[B]]
// CHECK-NEXT: %[[M:.*]] = plan.tanh %[[D]]
// CHECK-NEXT: plan.yield %[[M]], %[[M]]
// CHECK: } else {
// CHECK: plan.group_sum
// CHECK: plan.group_extreme
// CHECK-NOT: plan.edge_map
func.func @two_reductions(%x: !rows, %source: !index, %target: !index, %n: !int) -> (!rows, !rows) {
  %xs = sparse.gather %x, %source : (!rows, !index) -> !rows
  %xt = sparse.gather %x, %target : (!rows, !index) -> !rows
  %d = sparse.subtract %xs, %xt : !rows
  %m = sparse.tanh %d : !rows
  %sum = sparse.segment_reduce %m, %target, %n : (!rows, !index, !int) -> !rows
  %max = sparse.segment_reduce %m, %target, %n {reduce = "max"} : (!rows, !index, !int) -> !rows
  return %sum, %max : !rows, !rows
}

// CHECK-LABEL: @stored
// CHECK: plan.edge_map
// CHECK: plan.gemm
func.func @stored(%x: !rows, %source: !index, %target: !index, %w: tensor<32x32xf32>) -> !rows {
  %xs = sparse.gather %x, %source : (!rows, !index) -> !rows
  %xt = sparse.gather %x, %target : (!rows, !index) -> !rows
  // expected-remark-re @+1 {{edges x features is stored: sparse.matmul in line {{[0-9]+}} needs it whole}}
  %m = sparse.multiply %xs, %xt : !rows
  // expected-remark-re @+1 {{is stored: sparse.matmul in line {{[0-9]+}} gives it whole}}
  %h = sparse.matmul %m, %w : (!rows, tensor<32x32xf32>) -> !rows
  // expected-remark @+1 {{is stored: it is a result}}
  %y = sparse.add %h, %xs : !rows
  return %y : !rows
}

// CHECK-LABEL: @narrow
// CHECK-NOT: plan.edge_map
func.func @narrow(%x: tensor<?x3xf32>, %source: !index, %target: !index, %n: !int) -> tensor<?x3xf32> {
  %xs = sparse.gather %x, %source : (tensor<?x3xf32>, !index) -> tensor<?x3xf32>
  %m = sparse.tanh %xs : tensor<?x3xf32>
  %y = sparse.segment_reduce %m, %target, %n : (tensor<?x3xf32>, !index, !int) -> tensor<?x3xf32>
  return %y : tensor<?x3xf32>
}

// Two sums read the operands of a wider value again, as that moves fewer bytes than storing it.
// CHECK-LABEL: @widened
// CHECK-COUNT-2: plan.edge_map %
func.func @widened(%a: !rows, %b: !rows, %source: !index, %target: !index, %n: !int)
    -> (tensor<?x32xf64>, tensor<?x32xf64>) {
  %m = sparse.multiply %a, %b : !rows
  %wide = sparse.cast %m : (!rows) -> tensor<?x32xf64>
  %out = sparse.segment_reduce %wide, %source, %n : (tensor<?x32xf64>, !index, !int) -> tensor<?x32xf64>
  %in = sparse.segment_reduce %wide, %target, %n : (tensor<?x32xf64>, !index, !int) -> tensor<?x32xf64>
  return %out, %in : tensor<?x32xf64>, tensor<?x32xf64>
}
