// RUN: sparse-opt %s --split-input-file --sparse-autodiff --verify-diagnostics | FileCheck %s

!table = tensor<?x4xf32>
!rows = !sparse.coo<?x4xf32, dense_dims = 1>

func.func private @f(%t: !table, %ids: tensor<?xi64>) -> tensor<f32> {
  %rows = sparse.gather %t, %ids : (!table, tensor<?xi64>) -> !table
  %sum = sparse.sum %rows : (!table) -> tensor<f32>
  return %sum : tensor<f32>
}

// CHECK-LABEL: func @touched
// CHECK-NOT: plan.group
// CHECK: %[[PLAN:.*]], %[[ROWS:.*]] = plan.rows
// CHECK: plan.group_sum %[[PLAN]]
// CHECK: plan.with_values %[[ROWS]]
func.func @touched(%t: !table, %ids: tensor<?xi64>) -> !rows {
  %sum, %g = sparse.grad @f(%t, %ids) : (!table, tensor<?xi64>) -> (tensor<f32>, !rows)
  return %g : !rows
}

// -----

!table = tensor<?x4xf32>
!rows = !sparse.coo<?x4xf32, dense_dims = 1>

func.func private @f(%t: !table) -> tensor<f32> {
  // expected-error @+1 {{'sparse.square' op uses an argument whose gradient is declared sparse}}
  %squares = sparse.square %t : !table
  %sum = sparse.sum %squares : (!table) -> tensor<f32>
  return %sum : tensor<f32>
}

func.func @whole(%t: !table) -> !rows {
  %sum, %g = sparse.grad @f(%t) : (!table) -> (tensor<f32>, !rows)
  return %g : !rows
}

// -----

!table = tensor<?x?xf32>
!rows = !sparse.coo<?x?xf32, dense_dims = 1>

func.func private @f(%t: !table, %ids: tensor<?xi64>) -> !table {
  // expected-error @+1 {{allows only sparse.gather on axis 0}}
  %columns = sparse.gather %t, %ids {axis = 1} : (!table, tensor<?xi64>) -> !table
  return %columns : !table
}

func.func @columns(%t: !table, %ids: tensor<?xi64>) -> !rows {
  %y, %g = sparse.vjp @f(%t, %ids, %t) : (!table, tensor<?xi64>, !table) -> (!table, !rows)
  return %g : !rows
}

// -----

!table = tensor<?x?xf32>

func.func private @f(%t: !table) -> !table {
  return %t : !table
}

func.func @not_by_rows(%t: !table) {
  // expected-error @+1 {{!sparse.coo<?x?xf32, dense_dims = 1>), but has}}
  %y, %g = sparse.vjp @f(%t, %t) : (!table, !table) -> (!table, !sparse.csr<?x?xf32>)
  return
}
