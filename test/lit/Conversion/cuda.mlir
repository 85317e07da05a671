// REQUIRES: cuda-toolkit
// RUN: sparse-opt %s --sparse-lower=device=cuda -o %t
// RUN: FileCheck %s --input-file=%t --implicit-check-not=.extern
// RUN: not sparse-run %t --input=[1] 2>&1 | FileCheck %s --check-prefix=ELSEWHERE

// CHECK: device = "cuda"
// CHECK-SAME: .entry kernel
// CHECK-SAME: ld.global.{{v4.[bf]32|v2.b64}}
// CHECK-SAME: sqrt.rn.f32
// ELSEWHERE: the graph was lowered for cuda; lower it with --sparse-lower=device=cpu
func.func @main(%x: tensor<?xf32>) -> tensor<?xf32> {
  %root = sparse.sqrt %x : tensor<?xf32>
  %y = sparse.tanh %root : tensor<?xf32>
  return %y : tensor<?xf32>
}
