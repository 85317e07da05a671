// RUN: sparse-opt %s --sparse-autodiff --sparse-simplify | FileCheck %s
// RUN: sparse-opt %S/../../../examples/galerkin/coarsen.mlir --sparse-inline --sparse-hoist=remarks --verify-diagnostics | FileCheck %s --check-prefix=GALERKIN

// GALERKIN-COUNT-3: plan.product
// GALERKIN-NOT: plan.product

!csr = !sparse.csr<?x?xf32>

func.func private @product(%a: !csr, %b: !csr) -> !csr {
  %c = sparse.matmul %a, %b : !csr
  return %c : !csr
}

// CHECK-LABEL: @one_plan_serves_both_gradients
// CHECK: %[[PLAN:[^,]*]], %{{.*}} = plan.product
// CHECK-NOT: plan.product
// CHECK-DAG: plan.spgemm %[[PLAN]], {{.*}}gives = "lhs"
// CHECK-DAG: plan.spgemm %[[PLAN]], {{.*}}gives = "rhs"
func.func @one_plan_serves_both_gradients(%a: !csr, %b: !csr, %g: !csr) -> (!csr, !csr) {
  %c, %da, %db = sparse.vjp @product(%a, %b, %g) {wrt = [0, 1]} : (!csr, !csr, !csr) -> (!csr, !csr, !csr)
  return %da, %db : !csr, !csr
}

// CHECK-LABEL: @only_masked
// CHECK-NOT: plan.product %
// CHECK: plan.product_at
// CHECK-NEXT: plan.spgemm
// CHECK-NOT: plan.realign
func.func @only_masked(%a: !csr, %b: !csr, %mask: !csr) -> !csr {
  %c = sparse.matmul %a, %b : !csr
  %masked = sparse.mask_as %c, %mask : !csr
  return %masked : !csr
}

// CHECK-LABEL: @also_whole
// CHECK-NOT: plan.product_at
// CHECK: plan.realign
func.func @also_whole(%a: !csr, %b: !csr, %mask: !csr) -> (!csr, !csr) {
  %c = sparse.matmul %a, %b : !csr
  %masked = sparse.mask_as %c, %mask : !csr
  return %c, %masked : !csr, !csr
}

// CHECK-LABEL: @times_a_sparse_value
// CHECK-NOT: plan.product %
// CHECK: plan.product_within
// CHECK-NOT: plan.product %
func.func @times_a_sparse_value(%a: !csr, %b: !csr, %mask: !csr) -> !csr {
  %c = sparse.matmul %a, %b : !csr
  %bent = sparse.cos %c : !csr
  %masked = sparse.multiply %mask, %bent : !csr
  return %masked : !csr
}
