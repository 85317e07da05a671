// RUN: sparse-opt %s --canonicalize | FileCheck %s

!csr = !sparse.csr<?x?xf32>
!coo = !sparse.coo<?x?xf32>

// CHECK-LABEL: @neutral_numbers
// CHECK-NEXT: return %arg0
func.func @neutral_numbers(%x: !csr) -> !csr {
  %a = sparse.multiply 1, %x : !csr
  %b = sparse.divide %a, 1.0 : !csr
  %c = sparse.subtract %b, 0.0 : !csr
  %d = sparse.add %c, -0.0 : !csr
  %y = sparse.pow %d, 1 : !csr
  return %y : !csr
}

// CHECK-LABEL: @neutral_constants
// CHECK-NEXT: return %arg0
func.func @neutral_constants(%x: tensor<3xi32>) -> tensor<3xi32> {
  %zeros = arith.constant dense<0> : tensor<3xi32>
  %one = arith.constant dense<1> : tensor<i32>
  %a = sparse.add %zeros, %x : tensor<3xi32>
  %b = sparse.floor %a : tensor<3xi32>
  %y = sparse.multiply %b, %one : (tensor<3xi32>, tensor<i32>) -> tensor<3xi32>
  return %y : tensor<3xi32>
}

// CHECK-LABEL: @involutions
// CHECK-NEXT: return %arg0
func.func @involutions(%x: !csr) -> !csr {
  %a = sparse.negate %x : !csr
  %b = sparse.negate %a : !csr
  %c = sparse.transpose %b : (!csr) -> !coo
  %d = sparse.transpose %c : (!coo) -> !csr
  %e = sparse.convert %d : (!csr) -> !coo
  %y = sparse.convert %e : (!coo) -> !csr
  return %y : !csr
}

// CHECK-LABEL: @nothing_to_do
// CHECK-NEXT: return %arg0
func.func @nothing_to_do(%x: tensor<2x3xf32>) -> tensor<2x3xf32> {
  %a = sparse.cast %x : tensor<2x3xf32>
  %b = sparse.to_dense %a : tensor<2x3xf32>
  %c = sparse.reshape %b : tensor<2x3xf32>
  %d = sparse.broadcast %c : tensor<2x3xf32>
  %e = sparse.conj %d : tensor<2x3xf32>
  %f = sparse.real %e : tensor<2x3xf32>
  %y = sparse.concat %f : tensor<2x3xf32>
  return %y : tensor<2x3xf32>
}

// CHECK-LABEL: @own_parts
// CHECK-NEXT: return %arg0
func.func @own_parts(%x: !csr) -> !csr {
  %v = sparse.values %x : (!csr) -> tensor<?xf32>
  %a = sparse.with_values %x, %v : (!csr, tensor<?xf32>) -> !csr
  %b = sparse.mask_as %a, %x : !csr
  %y = sparse.maximum %b, %x : !csr
  return %y : !csr
}

// CHECK-LABEL: @idempotent
// CHECK-NEXT: %[[ONCE:.*]] = sparse.relu %arg0
// CHECK-NEXT: return %[[ONCE]]
func.func @idempotent(%x: !csr) -> !csr {
  %a = sparse.relu %x : !csr
  %y = sparse.relu %a : !csr
  return %y : !csr
}

// CHECK-LABEL: @known_size
// CHECK-NEXT: arith.constant dense<7>
func.func @known_size(%x: !sparse.csr<?x7xf32>) -> tensor<i64> {
  %y = sparse.dim %x {axis = -1} : (!sparse.csr<?x7xf32>) -> tensor<i64>
  return %y : tensor<i64>
}

// CHECK-LABEL: @two_transposes
// CHECK-NEXT: sparse.transpose %arg0 {permutation = [1, 2, 0]}
// CHECK-NEXT: return
func.func @two_transposes(%x: tensor<?x?x?xf32>) -> tensor<?x?x?xf32> {
  %a = sparse.transpose %x {permutation = [1, 0, 2]} : tensor<?x?x?xf32>
  %y = sparse.transpose %a : tensor<?x?x?xf32>
  return %y : tensor<?x?x?xf32>
}

// -0.0 + 0.0 is 0.0.
// CHECK-LABEL: @signed_zero
// CHECK-NEXT: sparse.add
func.func @signed_zero(%x: !csr) -> !csr {
  %y = sparse.add %x, 0.0 : !csr
  return %y : !csr
}

// The declared size is a check.
// CHECK-LABEL: @declared_size
// CHECK-COUNT-2: sparse.negate
func.func @declared_size(%x: tensor<?xf32>) -> tensor<?xf32> {
  %a = sparse.negate %x : (tensor<?xf32>) -> tensor<3xf32>
  %y = sparse.negate %a : (tensor<3xf32>) -> tensor<?xf32>
  return %y : tensor<?xf32>
}

// A vector of ones may stretch the other operand.
// CHECK-LABEL: @stretching
// CHECK: sparse.multiply
func.func @stretching(%x: tensor<?xf32>) -> tensor<?xf32> {
  %ones = arith.constant dense<1.0> : tensor<3xf32>
  %y = sparse.multiply %x, %ones : (tensor<?xf32>, tensor<3xf32>) -> tensor<?xf32>
  return %y : tensor<?xf32>
}

// The zeros of `%x` get no gradient through this.
// CHECK-LABEL: @through_sparse
// CHECK-NEXT: sparse.from_dense
func.func @through_sparse(%x: tensor<?x?xf32>) -> tensor<?x?xf32> {
  %a = sparse.from_dense %x : (tensor<?x?xf32>) -> !csr
  %y = sparse.to_dense %a : (!csr) -> tensor<?x?xf32>
  return %y : tensor<?x?xf32>
}
