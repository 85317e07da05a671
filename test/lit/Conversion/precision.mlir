// Only the calls that multiply may round, and only if the pipeline is told so.
// RUN: sparse-opt %s --sparse-fuse --sparse-to-runtime=precision=tf32 \
// RUN:   | FileCheck %s --implicit-check-not=tf32
// RUN: sparse-opt %s --sparse-lower=precision=tf32 | grep tf32
// RUN: sparse-opt %s --sparse-lower | not grep tf32
// RUN: not sparse-opt %s --sparse-lower=precision=half 2>&1 | FileCheck %s --check-prefix=BAD

// CHECK: runtime.call "gemm"{{.*}}tf32
// CHECK: runtime.call "spmm"{{.*}}tf32
// CHECK: runtime.call "fused"
// BAD: unknown precision 'half'; expected full or tf32
!dense = tensor<?x?xf32>
func.func @main(%a: !sparse.csr<?x?xf32>, %x: !dense) -> !dense {
  %square = sparse.matmul %x, %x : !dense
  %y = sparse.matmul %a, %square : (!sparse.csr<?x?xf32>, !dense) -> !dense
  %z = sparse.multiply %y, %y : !dense
  return %z : !dense
}
