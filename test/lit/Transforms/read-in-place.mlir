// RUN: sparse-opt %s --sparse-autodiff --sparse-simplify --sparse-read-in-place | FileCheck %s

!csr = !sparse.csr<?x?xf32>
!rows = tensor<?x16xf32>
!index = tensor<?xi64>

// Only the block's own rows are gathered.
// CHECK-LABEL: @first_layer
// CHECK-NOT: plan.gather %
// CHECK: %[[RENAMED:.*]] = plan.gather_columns
// CHECK: plan.spmm %[[RENAMED]]
// CHECK: %[[FIRST:.*]] = plan.read_range {{.*}}xi64>
// CHECK: plan.gather %{{.*}}, %[[FIRST]]
// CHECK-NOT: plan.gather %
func.func @first_layer(%block: !csr, %x: !rows, %sources: !index) -> (!rows, !rows) {
  %h = sparse.gather %x, %sources : (!rows, !index) -> !rows
  %mean = sparse.matmul %block, %h {reduce = "mean"} : (!csr, !rows) -> !rows
  %count = sparse.dim %block : (!csr) -> tensor<i64>
  %own = sparse.slice %h, 0, %count : (!rows, tensor<i64>) -> !rows
  return %mean, %own : !rows, !rows
}

func.func private @aggregate(%block: !csr, %x: !rows, %sources: !index) -> !rows {
  %h = sparse.gather %x, %sources : (!rows, !index) -> !rows
  %sum = sparse.matmul %block, %h : (!csr, !rows) -> !rows
  return %sum : !rows
}

// CHECK-LABEL: @gradients
// CHECK-NOT: plan.gather %
// CHECK: %[[RENAMED:.*]] = plan.gather_columns
// CHECK: plan.sddmm %[[RENAMED]]
// CHECK-NOT: plan.gather %
func.func @gradients(%block: !csr, %x: !rows, %sources: !index, %g: !rows) -> (!rows, !csr, !rows) {
  %0:3 = sparse.vjp @aggregate(%block, %x, %sources, %g) {wrt = [0, 1]}
      : (!csr, !rows, !index, !rows) -> (!rows, !csr, !rows)
  return %0#0, %0#1, %0#2 : !rows, !csr, !rows
}

// CHECK-LABEL: @stored_anyway
// CHECK-NOT: plan.gather_columns
func.func @stored_anyway(%block: !csr, %x: !rows, %sources: !index) -> (!rows, !rows) {
  %h = sparse.gather %x, %sources : (!rows, !index) -> !rows
  %sum = sparse.matmul %block, %h : (!csr, !rows) -> !rows
  return %sum, %h : !rows, !rows
}

// CHECK-LABEL: @table_is_not_kept
// CHECK-NOT: plan.gather_columns
func.func @table_is_not_kept(%block: !csr, %x: !rows, %sources: !index) -> !rows {
  %table = sparse.tanh %x : !rows
  %sum = func.call @aggregate(%block, %table, %sources) : (!csr, !rows, !index) -> !rows
  return %sum : !rows
}
