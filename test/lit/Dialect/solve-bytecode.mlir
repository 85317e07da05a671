// RUN: sparse-opt %s --emit-bytecode | sparse-opt | FileCheck %s

// `solve` encodes its attributes itself.
func.func @attributes(%a: !sparse.csr<3x3xf32>, %b: tensor<3xf32>) {
  // CHECK: {max_iterations = 7{{.*}}, method = "cg", preconditioner = "amg", tolerance = 5.0
  %0 = sparse.solve %a, %b, %b {method = "cg", preconditioner = "amg", tolerance = 0.5, max_iterations = 7}
      : (!sparse.csr<3x3xf32>, tensor<3xf32>, tensor<3xf32>) -> tensor<3xf32>
  // CHECK: {method = "gmres"}
  %1 = sparse.solve %a, %b {method = "gmres"} : (!sparse.csr<3x3xf32>, tensor<3xf32>) -> tensor<3xf32>
  return
}
