// RUN: sparse-opt %s --sparse-fuse --sparse-plan-memory --sparse-to-runtime \
// RUN:   | FileCheck %s --implicit-check-not='= {{sparse|plan}}.'

// CHECK: runtime.device = "cpu"
// CHECK: runtime.call "plan_union"({{.*}} -> !sparse.pattern<coo, ?x?>
// CHECK: runtime.call "merge_add"({{.*}}parameters = {subtract}
// CHECK: runtime.call "fused"({{.*}}kernel = 0
// CHECK: runtime.call "with_values"({{.*}} -> !sparse.csr<?x?xf32>
// CHECK: runtime.kernel {code = "{{.*}}fmul
!csr = !sparse.csr<?x?xf32>
func.func @main(%a: !csr, %b: !csr) -> !csr {
  %difference = sparse.subtract %a, %b : !csr
  %squares = sparse.square %difference : !csr
  return %squares : !csr
}
