// RUN: sparse-opt %s --sparse-fold-patterns --sparse-fuse-attention | FileCheck %s

!csr = !sparse.csr<?x?xf32>
!matrix = tensor<?x?xf32>

// CHECK-LABEL: @scaled_with_dropout
// CHECK-NOT: plan.{{sddmm|row_softmax|dropout}}
// CHECK: plan.attend {{.*}} {dropout, head_dims = 0{{.*}}, rate = 2.5{{.*}}, scale = 1.25{{.*}}, stream = 3
// CHECK-NOT: plan.spmm
func.func @scaled_with_dropout(%a: !csr, %q: !matrix, %k: !matrix, %v: !matrix, %seed: tensor<i64>) -> !matrix {
  %dots = sparse.masked_matmul %q, %k, %a : (!matrix, !matrix, !csr) -> !csr
  %scores = sparse.divide %dots, 8.0 : !csr
  %weights = sparse.softmax %scores : !csr
  %kept = sparse.dropout %weights, %seed {rate = 0.25, stream = 3} : !csr
  %y = sparse.matmul %kept, %v : (!csr, !matrix) -> !matrix
  return %y : !matrix
}

// CHECK-LABEL: @static_heads
// CHECK: plan.attend {{.*}} {additive, head_dims = 1{{.*}}, slope = 2.0
// CHECK-NOT: plan.spmm
!edges = !sparse.csr<5x7x2xf16, dense_dims = 1>
func.func @static_heads(%a: !sparse.coo<?x?xi1>, %s: tensor<5x1x2xf16>, %t: tensor<1x?x?xf16>,
                        %v: tensor<?x2x3xf16>) -> tensor<5x2x3xf16> {
  %left = sparse.mask_as %s, %a : (tensor<5x1x2xf16>, !sparse.coo<?x?xi1>) -> !edges
  %right = sparse.mask_as %t, %a : (tensor<1x?x?xf16>, !sparse.coo<?x?xi1>) -> !edges
  %sums = sparse.add %left, %right : !edges
  %scores = sparse.leaky_relu %sums {slope = 0.2} : !edges
  %weights = sparse.softmax %scores : !edges
  %y = sparse.matmul %weights, %v : (!edges, tensor<?x2x3xf16>) -> tensor<5x2x3xf16>
  return %y : tensor<5x2x3xf16>
}

// CHECK-LABEL: @weights_are_needed
// CHECK-NOT: plan.attend
func.func @weights_are_needed(%a: !csr, %q: !matrix, %v: !matrix) -> (!matrix, !csr) {
  %scores = sparse.masked_matmul %q, %q, %a : (!matrix, !matrix, !csr) -> !csr
  %weights = sparse.softmax %scores : !csr
  %y = sparse.matmul %weights, %v : (!csr, !matrix) -> !matrix
  return %y, %weights : !matrix, !csr
}

// CHECK-LABEL: @other_reduction
// CHECK-NOT: plan.attend
func.func @other_reduction(%a: !csr, %q: !matrix, %v: !matrix) -> !matrix {
  %scores = sparse.masked_matmul %q, %q, %a : (!matrix, !matrix, !csr) -> !csr
  %weights = sparse.softmax %scores : !csr
  %y = sparse.matmul %weights, %v {reduce = "mean"} : (!csr, !matrix) -> !matrix
  return %y : !matrix
}

// CHECK-LABEL: @logarithms
// CHECK-NOT: plan.attend
func.func @logarithms(%a: !csr, %q: !matrix, %v: !matrix) -> !matrix {
  %scores = sparse.masked_matmul %q, %q, %a : (!matrix, !matrix, !csr) -> !csr
  %weights = sparse.log_softmax %scores : !csr
  %y = sparse.matmul %weights, %v : (!csr, !matrix) -> !matrix
  return %y : !matrix
}

// CHECK-LABEL: @factor_for_each_entry
// CHECK-NOT: plan.attend
func.func @factor_for_each_entry(%a: !csr, %q: !matrix, %v: !matrix) -> !matrix {
  %dots = sparse.masked_matmul %q, %q, %a : (!matrix, !matrix, !csr) -> !csr
  %scores = sparse.multiply %dots, %a : !csr
  %weights = sparse.softmax %scores : !csr
  %y = sparse.matmul %weights, %v : (!csr, !matrix) -> !matrix
  return %y : !matrix
}

// CHECK-LABEL: @weights_serve_a_batch
// CHECK-NOT: plan.attend
func.func @weights_serve_a_batch(%a: !csr, %q: !matrix, %v: tensor<?x?x?xf32>) -> tensor<?x?x?xf32> {
  %scores = sparse.masked_matmul %q, %q, %a : (!matrix, !matrix, !csr) -> !csr
  %weights = sparse.softmax %scores : !csr
  %y = sparse.matmul %weights, %v : (!csr, tensor<?x?x?xf32>) -> tensor<?x?x?xf32>
  return %y : tensor<?x?x?xf32>
}
