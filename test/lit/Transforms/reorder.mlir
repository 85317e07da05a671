// RUN: sparse-opt %s --sparse-split --sparse-reorder | FileCheck %s

!index = tensor<?xi64>
!int = tensor<i64>
!any = tensor<?x?xf32>
!bias = tensor<?xf32>
!column = tensor<?x1xf32>
!rows = tensor<?x16xf32>
!heads = tensor<?x2x8xf32>
!hybrid = !sparse.coo<?x?x?xf32, dense_dims = 1>

// The plan checks the index, and the sizes are still checked as the user wrote them.
// CHECK-LABEL: @chain_product_and_bias
// CHECK-NOT: plan.gather
// CHECK: %[[PLAN:.*]] = plan.group %arg1
// CHECK: %[[USED:[^,]*]], %[[ALL:[^,]*]], %{{.*}} = plan.compact %[[PLAN]]
// CHECK: %[[ROWS:.*]] = plan.group_spread %[[ALL]], %arg0
// CHECK: %[[ACTIVE:.*]] = plan.relu %[[ROWS]]
// CHECK: plan.check_sizes {{.*}} {rule = "gemm"}
// CHECK: %[[PRODUCT:.*]] = plan.gemm %[[ACTIVE]], %arg2
// CHECK: %[[BIASED:.*]] = plan.add %[[PRODUCT]], %arg3
// CHECK: plan.group_spread %[[USED]], %[[BIASED]]
func.func @chain_product_and_bias(%x: !any, %j: !index, %w: !any, %b: !bias) -> !any {
  %x_j = sparse.gather %x, %j : (!any, !index) -> !any
  %h = sparse.relu %x_j : !any
  %p = sparse.matmul %h, %w : !any
  %y = sparse.add %p, %b : (!any, !bias) -> !any
  return %y : !any
}

// Two products on nodes, one on edges, and none for the column.
// CHECK-LABEL: @concat
// CHECK: plan.check_sizes {{.*}} {axis = 1 : i64, rule = "join"}
// CHECK-NOT: plan.join
// CHECK: plan.gemm
// CHECK-NEXT: plan.group_spread
// CHECK: plan.gemm
// CHECK-NEXT: plan.group_spread
// CHECK: plan.multiply
// CHECK: plan.gemm %arg3
// CHECK-NOT: plan.{{gemm|join}}
func.func @concat(%x: !any, %i: !index, %j: !index, %e: !any, %d: !column, %w: !any) -> !any {
  %x_i = sparse.gather %x, %i : (!any, !index) -> !any
  %x_j = sparse.gather %x, %j : (!any, !index) -> !any
  %all = sparse.concat %x_i, %x_j, %e, %d {axis = 1} : (!any, !any, !any, !column) -> !any
  %y = sparse.matmul %all, %w : !any
  return %y : !any
}

// CHECK-LABEL: @difference_of_inputs
// CHECK-COUNT-2: plan.gemm {{.*}} tensor<?x?xf64>
// CHECK: plan.add {{.*}} tensor<?x?xf64>
// CHECK-NEXT: plan.cast
func.func @difference_of_inputs(%x: !any, %i: !index, %j: !index, %w: !any) -> !any {
  %x_i = sparse.gather %x, %i : (!any, !index) -> !any
  %x_j = sparse.gather %x, %j : (!any, !index) -> !any
  %d = sparse.subtract %x_j, %x_i : !any
  %y = sparse.matmul %d, %w : !any
  return %y : !any
}

// CHECK-LABEL: @difference_of_products
// CHECK-NOT: f64
// CHECK-COUNT-2: plan.compact
// CHECK-NOT: f64
func.func @difference_of_products(%x: !any, %i: !index, %j: !index, %w: !any) -> !any {
  %h = sparse.matmul %x, %w : !any
  %h_i = sparse.gather %h, %i : (!any, !index) -> !any
  %h_j = sparse.gather %h, %j : (!any, !index) -> !any
  %d = sparse.subtract %h_j, %h_i : !any
  %y = sparse.matmul %d, %w : !any
  return %y : !any
}

// CHECK-LABEL: @difference_of_points
// CHECK-NOT: plan.compact
// CHECK: plan.subtract
// CHECK: plan.gemm
func.func @difference_of_points(%x: tensor<?x3xf32>, %i: !index, %j: !index, %w: !any) -> !any {
  %x_i = sparse.gather %x, %i : (tensor<?x3xf32>, !index) -> tensor<?x3xf32>
  %x_j = sparse.gather %x, %j : (tensor<?x3xf32>, !index) -> tensor<?x3xf32>
  %d = sparse.subtract %x_j, %x_i : tensor<?x3xf32>
  %y = sparse.matmul %d, %w : (tensor<?x3xf32>, !any) -> !any
  return %y : !any
}

// A product on the edges would remain.
// CHECK-LABEL: @gather_plus_edges
// CHECK-NOT: plan.compact
// CHECK: plan.gemm
// CHECK-NOT: plan.gemm
func.func @gather_plus_edges(%x: !any, %j: !index, %e: !any, %w: !any) -> !any {
  %x_j = sparse.gather %x, %j : (!any, !index) -> !any
  %h = sparse.add %x_j, %e : !any
  %y = sparse.matmul %h, %w : !any
  return %y : !any
}

// CHECK-LABEL: @one_column
// CHECK-NOT: plan.gemm
// CHECK: plan.multiply
// CHECK: plan.reduce_to
func.func @one_column(%x: !any, %j: !index, %e: !any, %w: !column) -> !column {
  %x_j = sparse.gather %x, %j : (!any, !index) -> !any
  %h = sparse.add %x_j, %e : !any
  %y = sparse.matmul %h, %w : (!any, !column) -> !column
  return %y : !column
}

// CHECK-LABEL: @product_before_mean
// CHECK: %[[USED:[^,]*]], %[[ALL:[^,]*]], %{{.*}} = plan.compact
// CHECK: %[[SUMS:.*]] = plan.group_sum %[[USED]]
// CHECK: plan.gemm %[[SUMS]], %arg3
// CHECK: plan.group_sum %[[USED]]
// CHECK: plan.group_sum %[[ALL]]
// CHECK: plan.divide
func.func @product_before_mean(%e: !any, %i: !index, %n: !int, %w: !any, %b: !bias) -> !any {
  %p = sparse.matmul %e, %w : !any
  %m = sparse.add %p, %b : (!any, !bias) -> !any
  %y = sparse.segment_reduce %m, %i, %n {reduce = "mean"} : (!any, !index, !int) -> !any
  return %y : !any
}

// CHECK-LABEL: @product_is_needed
// CHECK-NOT: plan.compact
// CHECK: return
func.func @product_is_needed(%e: !any, %i: !index, %n: !int, %w: !any) -> (!any, !any) {
  %p = sparse.matmul %e, %w : !any
  %y = sparse.segment_reduce %p, %i, %n : (!any, !index, !int) -> !any
  return %y, %p : !any, !any
}

// CHECK-LABEL: @product_before_sum_of_entries
// CHECK: plan.places
// CHECK: %[[SUMS:.*]] = plan.group_sum
// CHECK: plan.gemm %[[SUMS]]
// CHECK-NOT: plan.reduce_at
func.func @product_before_sum_of_entries(%a: !hybrid, %w: !any) -> !any {
  %e = sparse.values %a : (!hybrid) -> !any
  %p = sparse.matmul %e, %w : !any
  %m = sparse.with_values %a, %p : (!hybrid, !any) -> !hybrid
  %y = sparse.sum %m {axes = [1]} : (!hybrid) -> !any
  return %y : !any
}

// CHECK-LABEL: @product_of_entries
// CHECK-NOT: plan.read_at
// CHECK: plan.places
// CHECK: %[[PRODUCT:.*]] = plan.gemm
// CHECK: plan.group_spread %{{.*}}, %[[PRODUCT]]
func.func @product_of_entries(%a: !hybrid, %x: tensor<?x1x?xf32>, %w: !any) -> !any {
  %x_i = sparse.mask_as %x, %a : (tensor<?x1x?xf32>, !hybrid) -> !hybrid
  %rows = sparse.values %x_i : (!hybrid) -> !any
  %y = sparse.matmul %rows, %w : !any
  return %y : !any
}

// CHECK-LABEL: @relations
// CHECK: %[[PAIRS:[^,]*]], %[[ROW:[^,]*]], %[[RELATION:[^,]*]], %{{.*}} = plan.group_pairs
// CHECK: %[[ROWS:.*]] = plan.group_spread %[[ROW]]
// CHECK: %[[PRODUCT:.*]] = plan.grouped_gemm %[[RELATION]], %[[ROWS]]
// CHECK: plan.group_spread %[[PAIRS]], %[[PRODUCT]]
func.func @relations(%x: !any, %j: !index, %r: !index, %w: tensor<?x?x?xf32>) -> !any {
  %x_j = sparse.gather %x, %j : (!any, !index) -> !any
  %y = sparse.grouped_matmul %x_j, %w, %r : (!any, tensor<?x?x?xf32>, !index) -> !any
  return %y : !any
}

// CHECK-LABEL: @slice_and_reshape
// CHECK: plan.read_range
// CHECK: plan.reshape
// CHECK: plan.group_spread {{.*}} -> tensor<?x2x8xf32>
// CHECK-NOT: plan.{{read_range|reshape}}
// CHECK: plan.relu
// CHECK: plan.tanh
func.func @slice_and_reshape(%x: tensor<?x32xf32>, %j: !index) -> !heads {
  %x_j = sparse.gather %x, %j : (tensor<?x32xf32>, !index) -> tensor<?x32xf32>
  %h = sparse.relu %x_j : tensor<?x32xf32>
  %half = sparse.slice %h, 0, 16 {axis = 1} : (tensor<?x32xf32>) -> !rows
  %by_head = sparse.reshape %half : (!rows) -> !heads
  %y = sparse.tanh %by_head : !heads
  return %y : !heads
}

// CHECK-LABEL: @reshape_and_concat_before_maximum
// CHECK-NOT: plan.{{join|reshape}}
// CHECK: plan.group_extreme {{.*}} -> tensor<?x2x8xf32>
// CHECK: plan.reshape
// CHECK: plan.group_extreme {{.*}} -> tensor<?x16xf32>
// CHECK: plan.join
func.func @reshape_and_concat_before_maximum(%x: !heads, %i: !index, %j: !index, %e: !rows,
                                             %alpha: tensor<?x2x1xf32>) -> tensor<?x32xf32> {
  %n = sparse.dim %x : (!heads) -> !int
  %x_j = sparse.gather %x, %j : (!heads, !index) -> !heads
  %m = sparse.multiply %x_j, %alpha : (!heads, tensor<?x2x1xf32>) -> !heads
  %merged = sparse.reshape %m : (!heads) -> !rows
  %both = sparse.concat %merged, %e {axis = 1} : (!rows, !rows) -> tensor<?x32xf32>
  %h = sparse.tanh %both : tensor<?x32xf32>
  %y = sparse.segment_reduce %h, %i, %n {reduce = "max"}
      : (tensor<?x32xf32>, !index, !int) -> tensor<?x32xf32>
  return %y : tensor<?x32xf32>
}
