// The results of one fused kernel differ in shape when a `?` is 1.
// RUN: sparse-run %s --input=[3] --input=[1,2] | FileCheck %s
// RUN: sparse-run %s --input=[3] --input=[] | FileCheck %s --check-prefix=EMPTY

// CHECK: [9]
// CHECK-NEXT: [9, 18]
// EMPTY: [9]
// EMPTY-NEXT: []
func.func @main(%x: tensor<?xf32>, %y: tensor<?xf32>) -> (tensor<?xf32>, tensor<?xf32>) {
  %squares = sparse.square %x : tensor<?xf32>
  %product = sparse.multiply %squares, %y : tensor<?xf32>
  return %squares, %product : tensor<?xf32>, tensor<?xf32>
}
