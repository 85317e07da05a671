// A plugin's pass has no flag of its own, so it is named in a pipeline.
// RUN: sparse-opt "%s" --load-dialect-plugin=%plugin --load-pass-plugin=%plugin \
// RUN:     --pass-pipeline='builtin.module(graphs-to-sparse)' \
// RUN:   | sparse-run - --input='[[0, 1], [1, 0]]' | FileCheck "%s"

!csr = !sparse.csr<?x?xf32>

func.func private @energy(%a: !csr) -> tensor<f32> {
  %l = graphs.laplacian %a : !csr
  %squares = sparse.square %l : !csr
  %sum = sparse.sum %squares : (!csr) -> tensor<f32>
  return %sum : tensor<f32>
}

// Each weight is squared twice: as itself, and as a degree.
// CHECK: 4
// CHECK-NEXT: 2x2{(0, 1): 4, (1, 0): 4}
func.func @main(%a: !csr) -> (tensor<f32>, !csr) {
  %energy, %da = sparse.grad @energy(%a) : (!csr) -> (tensor<f32>, !csr)
  return %energy, %da : tensor<f32>, !csr
}
