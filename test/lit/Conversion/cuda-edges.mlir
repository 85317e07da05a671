// REQUIRES: cuda-toolkit
// RUN: sparse-opt %s --sparse-lower=device=cuda \
// RUN:   | FileCheck %s --implicit-check-not=atom. --implicit-check-not=.local

!rows = tensor<?x128xf32>
!index = tensor<?xi64>

// Rows move as whole vectors, and the sum over features goes through the warp and not memory.
// CHECK: .maxntid
// CHECK-SAME: ld.global.{{v4.[bf]32|v2.b64}}
// CHECK-SAME: shfl.sync.bfly
// CHECK-SAME: vote.sync.any
func.func @main(%x: !rows, %source: !index, %target: !index) -> tensor<?xf32> {
  %xs = sparse.gather %x, %source : (!rows, !index) -> !rows
  %xt = sparse.gather %x, %target : (!rows, !index) -> !rows
  %d = sparse.subtract %xs, %xt : !rows
  %m = sparse.tanh %d : !rows
  %score = sparse.sum %m {axes = [1]} : (!rows) -> tensor<?xf32>
  return %score : tensor<?xf32>
}
