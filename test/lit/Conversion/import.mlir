// RUN: sparse-opt %s --sparse-import | FileCheck %s --implicit-check-not=linalg --implicit-check-not=sparse_tensor

#csr = #sparse_tensor.encoding<{map = (i, j) -> (i : dense, j : compressed)}>
#dcsc = #sparse_tensor.encoding<{map = (i, j) -> (j : compressed, i : compressed)}>
#full = #sparse_tensor.encoding<{map = (i, j) -> (j : dense, i : dense)}>

// CHECK-LABEL: @types(!sparse.csr<?x4xf32>, !sparse.coo<3x4xi64>, tensor<3x4xf32>)
func.func private @types(tensor<?x4xf32, #csr>, tensor<3x4xindex, #dcsc>, tensor<3x4xf32, #full>)

// An output of zeros costs nothing.
// CHECK-LABEL: @spmm
// CHECK-NEXT: %[[Y:.*]] = sparse.einsum %arg0, %arg1 {equation = "ik,kj->ij"}
// CHECK-NEXT: return %[[Y]]
func.func @spmm(%a: tensor<8x8xf32, #csr>, %x: tensor<8x4xf32>) -> tensor<8x4xf32> {
  %zero = arith.constant 0.0 : f32
  %empty = tensor.empty() : tensor<8x4xf32>
  %zeros = linalg.fill ins(%zero : f32) outs(%empty : tensor<8x4xf32>) -> tensor<8x4xf32>
  %y = linalg.matmul ins(%a, %x : tensor<8x8xf32, #csr>, tensor<8x4xf32>)
      outs(%zeros : tensor<8x4xf32>) -> tensor<8x4xf32>
  return %y : tensor<8x4xf32>
}

// CHECK-LABEL: @sparse_product
// CHECK-NEXT: sparse.einsum %arg0, %arg0 {{.*}} -> !sparse.coo<?x?xf32>
// CHECK-NEXT: sparse.cast {{.*}} -> !sparse.csr<?x?xf32>
// CHECK-NEXT: return
func.func @sparse_product(%a: tensor<?x?xf32, #csr>, %n: index) -> tensor<?x?xf32, #csr> {
  %empty = tensor.empty(%n, %n) : tensor<?x?xf32, #csr>
  %y = linalg.matmul ins(%a, %a : tensor<?x?xf32, #csr>, tensor<?x?xf32, #csr>)
      outs(%empty : tensor<?x?xf32, #csr>) -> tensor<?x?xf32, #csr>
  return %y : tensor<?x?xf32, #csr>
}

// Scalars, loops and their attributes stay.
// CHECK-LABEL: @loop
// CHECK: scf.for {{.*}} -> (tensor<4xf32>)
// CHECK-NEXT: sparse.multiply
// CHECK-NEXT: sparse.exp
// CHECK: } {sparse.recompute}
// CHECK-NEXT: arith.addi
func.func @loop(%x: tensor<4xf32>, %n: index) -> (tensor<4xf32>, index) {
  %y = scf.for %i = %n to %n step %n iter_args(%z = %x) -> tensor<4xf32> {
    %product = arith.mulf %z, %x : tensor<4xf32>
    %next = math.exp %product : tensor<4xf32>
    scf.yield %next : tensor<4xf32>
  } {sparse.recompute}
  %twice = arith.addi %n, %n : index
  return %y, %twice : tensor<4xf32>, index
}
