// The types of the new ops are inferred.
// RUN: sparse-opt %s --sparse-decompose | FileCheck %s --implicit-check-not=sparse.silu

// CHECK-LABEL: @stored
// CHECK-NEXT: %[[GATE:.*]] = sparse.sigmoid %arg0 : !sparse.csr<4x?xf32>
// CHECK-NEXT: %[[Y:.*]] = sparse.multiply %arg0, %[[GATE]] : !sparse.csr<4x?xf32>
// CHECK-NEXT: return %[[Y]]
func.func @stored(%x: !sparse.csr<4x?xf32>) -> !sparse.csr<4x?xf32> {
  %y = sparse.silu %x : !sparse.csr<4x?xf32>
  return %y : !sparse.csr<4x?xf32>
}

// It rounds once, and gives the type that the user declared.
// CHECK-LABEL: @half
// CHECK: sparse.sigmoid {{.*}} : tensor<3xf32>
// CHECK: sparse.cast {{.*}} : (tensor<3xf32>) -> tensor<?xf16>
func.func @half(%x: tensor<3xf16>) -> tensor<?xf16> {
  %y = sparse.silu %x : (tensor<3xf16>) -> tensor<?xf16>
  return %y : tensor<?xf16>
}
