// The output of every stage runs, and gives what the source gives.
// DEFINE: %{run} = sparse-run - --input='[[1, 0], [0, 2]]' --input='[[0, 3], [0, 4]]' | FileCheck %s
// RUN: cat %s | %{run}
// RUN: sparse-opt %s --sparse-split | %{run}
// RUN: sparse-opt %s --sparse-autodiff | %{run}
// RUN: sparse-opt %s --sparse-autodiff | sparse-opt --sparse-fuse | %{run}
// RUN: sparse-opt %s --sparse-autodiff | sparse-opt --sparse-fuse --sparse-plan-memory | %{run}
// RUN: sparse-opt %s --sparse-autodiff --sparse-fuse --sparse-plan-memory --sparse-to-runtime | %{run}
// RUN: sparse-opt %s --sparse-lower | %{run}
// RUN: sparse-opt %s --sparse-lower=optimize=false --emit-bytecode | %{run}

!csr = !sparse.csr<?x?xf32>

func.func private @norm(%a: !csr, %b: !csr) -> tensor<f32> {
  %sum = sparse.add %a, %b : !csr
  %squares = sparse.square %sum : !csr
  %norm = sparse.sum %squares : (!csr) -> tensor<f32>
  return %norm : tensor<f32>
}

// CHECK: 46
// CHECK-NEXT: 2x2{(0, 0): 2, (1, 1): 12}
func.func @main(%a: !csr, %b: !csr) -> (tensor<f32>, !csr) {
  %norm, %da = sparse.grad @norm(%a, %b) : (!csr, !csr) -> (tensor<f32>, !csr)
  return %norm, %da : tensor<f32>, !csr
}
