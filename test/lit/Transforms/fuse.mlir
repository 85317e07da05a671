// RUN: sparse-opt %s --sparse-split --sparse-fuse | FileCheck %s
// RUN: sparse-opt %s --sparse-split --sparse-fuse=chains=false | FileCheck %s --check-prefix=APART

!dense = tensor<?x?xf32>
!row = tensor<?xf32>

// CHECK-LABEL: @chain_with_a_sum
// CHECK: :2 = plan.fused
// CHECK: plan.subtract
// CHECK-NEXT: plan.square
// CHECK-NEXT: plan.reduce_to
// CHECK-NEXT: plan.yield
// APART-LABEL: @chain_with_a_sum
// APART-COUNT-2: plan.fused
func.func @chain_with_a_sum(%x: !dense, %mean: tensor<?xf32>) -> (!dense, tensor<?xf32>) {
  %centred = sparse.subtract %x, %mean : (!dense, tensor<?xf32>) -> !dense
  %squares = sparse.square %centred : !dense
  %sums = sparse.sum %squares {axes = [0]} : (!dense) -> tensor<?xf32>
  return %centred, %sums : !dense, tensor<?xf32>
}

// The exponential is taken once for each row, not for each element.
// CHECK-LABEL: @smaller_operand
// CHECK: plan.exp
// CHECK-NEXT: plan.yield
func.func @smaller_operand(%x: !dense, %scale: tensor<?x1xf32>) -> !dense {
  %factor = sparse.exp %scale : tensor<?x1xf32>
  %y = sparse.multiply %x, %factor : (!dense, tensor<?x1xf32>) -> !dense
  return %y : !dense
}

// CHECK-LABEL: @needed_in_between
// CHECK: plan.fused
// CHECK: plan.gemm
// CHECK: plan.fused
func.func @needed_in_between(%x: !dense) -> !dense {
  %y = sparse.tanh %x : !dense
  %product = sparse.matmul %y, %y : !dense
  %z = sparse.multiply %product, %y : !dense
  return %z : !dense
}

// The first two sums read `%x` together. The third goes along another axis.
// CHECK-LABEL: @siblings
// CHECK: :2 = plan.fused
// CHECK: plan.yield
// CHECK: = plan.fused
// CHECK-NEXT: ^bb0
// CHECK-NEXT: plan.tanh
func.func @siblings(%x: !dense, %a: !row, %b: !row) -> (!row, !row, !row) {
  %xa = sparse.multiply %x, %a : (!dense, !row) -> !dense
  %xb = sparse.multiply %x, %b : (!dense, !row) -> !dense
  %bent = sparse.tanh %x : !dense
  %first = sparse.sum %xa {axes = [1]} : (!dense) -> !row
  %second = sparse.sum %xb {axes = [1]} : (!dense) -> !row
  %third = sparse.sum %bent {axes = [0]} : (!dense) -> !row
  return %first, %second, %third : !row, !row, !row
}

// `%x` may be one row, or one column, beside two tensors of other sizes.
// CHECK-LABEL: @strangers
// CHECK-NOT: :2 = plan.fused
func.func @strangers(%x: !dense, %a: !dense, %b: !dense) -> (!dense, !dense) {
  %first = sparse.pow %x, %a : !dense
  %second = sparse.pow %x, %b : !dense
  return %first, %second : !dense, !dense
}

// CHECK-LABEL: @hand_written
// CHECK-NOT: plan.fused
func.func @hand_written(%x: tensor<?xi32>) -> tensor<?xi32> {
  %sum = sparse.add %x, %x : tensor<?xi32>
  %quotient = sparse.divide %sum, %x : tensor<?xi32>
  return %quotient : tensor<?xi32>
}
