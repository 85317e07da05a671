// RUN: sparse-opt %s | sparse-opt | FileCheck %s
// RUN: sparse-opt %s --emit-bytecode | sparse-opt | FileCheck %s
// RUN: sparse-opt %s --mlir-print-op-generic | sparse-opt | FileCheck %s

// CHECK-LABEL: @types
// CHECK-SAME: !sparse.coo<?xi1>
// CHECK-SAME: !sparse.csr<2x?x0xcomplex<f64>>
// CHECK-SAME: !sparse.coo<?x?x16xbf16, dense_dims = 1>
// CHECK-SAME: !sparse.pattern<csr, ?x3>
func.func private @types(!sparse.coo<?xi1>, !sparse.csr<2x?x0xcomplex<f64>, dense_dims = 0>,
                         !sparse.coo<?x?x16xbf16, dense_dims = 1>, !sparse.pattern<csr, ?x3>)

// CHECK-LABEL: @numbers
func.func @numbers(%x: tensor<?xf64>, %n: tensor<i64>, %c: tensor<?xi1>) {
  // CHECK: sparse.multiply %arg0, 0.9 : tensor<?xf64>
  %0 = sparse.multiply %x, 0.9 : tensor<?xf64>
  // CHECK: sparse.subtract -2, %arg0 : tensor<?xf64>
  %1 = sparse.subtract -2, %x : (tensor<?xf64>) -> tensor<?xf64>
  // CHECK: sparse.add %arg0, 1.0e-08 : tensor<?xf64>
  %2 = sparse.add %x, 1e-8 : tensor<?xf64>
  // CHECK: sparse.add %arg1, 9007199254740993 : tensor<i64>
  %3 = sparse.add %n, 9007199254740993 : tensor<i64>
  // CHECK: sparse.select %arg2, 1.0, 300.0 : (tensor<?xi1>) -> tensor<?xf64>
  %4 = sparse.select %c, 1.0, 3e2 : (tensor<?xi1>) -> tensor<?xf64>
  return
}

// CHECK-LABEL: @attributes
func.func @attributes(%x: tensor<?x?xf32>, %seed: tensor<i64>, %on: tensor<i1>) {
  // CHECK: sparse.sum %arg0 {axes = [0], keep_dims} : (tensor<?x?xf32>) -> tensor<1x?xf32>
  %0 = sparse.sum %x {axes = [0], keep_dims = true} : (tensor<?x?xf32>) -> tensor<1x?xf32>
  // CHECK: sparse.sum %arg0 : (tensor<?x?xf32>) -> tensor<f32>
  %1 = sparse.sum %x {keep_dims = false} : (tensor<?x?xf32>) -> tensor<f32>
  // CHECK: sparse.dropout %arg0, %arg1, %arg2 {rate = 1 : i64} : tensor<?x?xf32>
  %2 = sparse.dropout %x, %seed, %on {rate = 1} : tensor<?x?xf32>
  // CHECK: sparse.expect_close %arg0, %arg0 {atol = 1.000000e-03 : f64, rtol = 0 : i64}
  sparse.expect_close %x, %x {atol = 1e-3, rtol = 0} : tensor<?x?xf32>
  // CHECK: sparse.eye : !sparse.csr<3x3xf32>
  %3 = sparse.eye : !sparse.csr<3x3xf32>
  return
}
