// RUN: sparse-opt %s --sparse-lower | FileCheck %s --implicit-check-not='= {{sparse|plan|runtime}}.{{[a-z_]+}} '

// CHECK: sparse.program = {abi = 2 : i64, device = "cpu"
// CHECK-SAME: name = "main", symbol = "entry.main", type = (!sparse.csr<?x?xf32>, !sparse.csr<?x?xf32>) -> !sparse.csr<?x?xf32>
// CHECK-SAME: fmul <16 x float>
// CHECK-SAME: callee = "plan_union"{{.*}}lower.mlir:[[#@LINE+8]]:
// CHECK: llvm.func @graph.main
// CHECK: llvm.call @sparse_rt_plan_union
// CHECK: llvm.call @sparse_rt_merge_add
// CHECK: llvm.call @sparse_rt_fused
// CHECK: llvm.call @sparse_rt_with_values
!csr = !sparse.csr<?x?xf32>
func.func @main(%a: !csr, %b: !csr) -> !csr {
  %sum = sparse.add %a, %b : !csr
  %squares = sparse.square %sum : !csr
  return %squares : !csr
}
