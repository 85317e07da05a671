// RUN: sparse-opt %s --split-input-file --verify-diagnostics

func.func @f(%a: !sparse.csr<2x3xf32>, %b: !sparse.coo<4x5xf32>) {
  // expected-error @+1 {{cannot multiply 2x3 by 4x5: the inner sizes differ}}
  %0 = sparse.matmul %a, %b : (!sparse.csr<2x3xf32>, !sparse.coo<4x5xf32>) -> !sparse.csr<2x5xf32>
  return
}

// -----

!heads = !sparse.csr<?x?x4xf32, dense_dims = 1>
func.func @f(%a: !heads, %b: !sparse.csr<?x?xf32>) {
  // expected-error @+1 {{needs the same dense dimensions, its heads, in}}
  %0 = sparse.matmul %a, %b : (!heads, !sparse.csr<?x?xf32>) -> !heads
  return
}

// -----

!heads = !sparse.csr<?x?x4xf32, dense_dims = 1>
func.func @f(%a: !heads) {
  // expected-error @+1 {{needs its result to have 2 sparse dimensions}}
  %0 = sparse.matmul %a, %a : (!heads, !heads) -> !sparse.coo<?x?x4xf32>
  return
}

// -----

!batch = !sparse.csr<3x?x?xf32>
func.func @f(%a: !batch, %b: !sparse.csr<1x?x?xf32>) {
  // expected-error @+1 {{would stretch the sparse batch 1 to 3}}
  %0 = sparse.matmul %a, %b : (!batch, !sparse.csr<1x?x?xf32>) -> !batch
  return
}

// -----

!matrix = !sparse.pattern<coo, ?x?>
func.func @f(%a: !matrix, %v: !sparse.pattern<coo, ?>) {
  // expected-error @+1 {{wrong rank or element type}}
  %0 = plan.product_at %a, %v, %a : (!matrix, !sparse.pattern<coo, ?>, !matrix) -> !plan.of<"product">
  return
}
