// RUN: sparse-opt %s --sparse-autodiff --sparse-simplify | FileCheck %s
// RUN: sparse-opt %S/../../../examples/galerkin/coarsen.mlir --sparse-inline --sparse-hoist=remarks --verify-diagnostics | FileCheck %s --check-prefix=GALERKIN

// GALERKIN-COUNT-3: sparse.plan.product
// GALERKIN-NOT: sparse.plan.product

!csr = !sparse.csr<?x?xf32>

func.func private @product(%a: !csr, %b: !csr) -> !csr {
  %c = sparse.matmul %a, %b : !csr
  return %c : !csr
}

// CHECK-LABEL: @one_plan_serves_both_gradients
// CHECK: %[[PLAN:[^,]*]], %{{.*}} = sparse.plan.product
// CHECK-NOT: sparse.plan.product
// CHECK-DAG: sparse.spgemm %[[PLAN]], {{.*}}gives = "lhs"
// CHECK-DAG: sparse.spgemm %[[PLAN]], {{.*}}gives = "rhs"
func.func @one_plan_serves_both_gradients(%a: !csr, %b: !csr, %g: !csr) -> (!csr, !csr) {
  %c, %da, %db = sparse.vjp @product(%a, %b, %g) {wrt = [0, 1]} : (!csr, !csr, !csr) -> (!csr, !csr, !csr)
  return %da, %db : !csr, !csr
}

// CHECK-LABEL: @only_masked
// CHECK-NOT: sparse.plan.product %
// CHECK: sparse.plan.product_at
// CHECK-NEXT: sparse.spgemm
// CHECK-NOT: sparse.realign
func.func @only_masked(%a: !csr, %b: !csr, %mask: !csr) -> !csr {
  %c = sparse.matmul %a, %b : !csr
  %masked = sparse.mask_as %c, %mask : !csr
  return %masked : !csr
}

// CHECK-LABEL: @also_whole
// CHECK-NOT: sparse.plan.product_at
// CHECK: sparse.realign
func.func @also_whole(%a: !csr, %b: !csr, %mask: !csr) -> (!csr, !csr) {
  %c = sparse.matmul %a, %b : !csr
  %masked = sparse.mask_as %c, %mask : !csr
  return %c, %masked : !csr, !csr
}

// CHECK-LABEL: @times_a_sparse_value
// CHECK-NOT: sparse.plan.product %
// CHECK: sparse.plan.product_within
// CHECK-NOT: sparse.plan.product %
func.func @times_a_sparse_value(%a: !csr, %b: !csr, %mask: !csr) -> !csr {
  %c = sparse.matmul %a, %b : !csr
  %bent = sparse.cos %c : !csr
  %masked = sparse.multiply %mask, %bent : !csr
  return %masked : !csr
}
