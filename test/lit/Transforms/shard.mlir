// RUN: sparse-opt %s --split-input-file --verify-diagnostics --sparse-shard --sparse-autodiff \
// RUN:   --sparse-simplify --sparse-fuse --sparse-hoist=remarks | FileCheck %s

!a = !sparse.csr<?x?xf32>
!x = tensor<?x?xf32>

func.func private @loss(%w: !x, %a: !a, %x: !x) -> tensor<f32> {
  %h = sparse.matmul %x, %w : !x
  %y = sparse.matmul %a, %h : (!a, !x) -> !x
  %z = sparse.square %y : !x
  %l = sparse.sum %z : (!x) -> tensor<f32>
  return %l : tensor<f32>
}

// The exchange is planned once, and in both directions a product runs while rows travel.
// CHECK-LABEL: func.func @train
// CHECK: plan.cache.new {keep = "always"}
// CHECK: scf.for
// CHECK: plan.shard.exchange
// CHECK-NEXT: plan.cache.put
// CHECK: plan.shard.send
// CHECK-NOT: plan.shard.
// CHECK: plan.spmm
// CHECK-NEXT: plan.shard.receive
// CHECK: plan.shard.send {{.*}}reverse
// CHECK: plan.spmm
// CHECK: plan.shard.receive {{.*}}reverse
// CHECK: plan.gemm
// CHECK: plan.shard.sum
// CHECK: scf.yield
func.func @train(%w: !x, %a: !a {sparse.shard = 0}, %x: !x {sparse.shard = 0}, %n: index) -> !x {
  %zero = arith.constant 0 : index
  %one = arith.constant 1 : index
  %r = scf.for %i = %zero to %n step %one iter_args(%v = %w) -> !x {
    %l, %g = sparse.grad @loss(%v, %a, %x) : (!x, !a, !x) -> (tensor<f32>, !x)
    %next = sparse.subtract %v, %g : !x
    scf.yield %next : !x
  }
  return %r : !x
}

// -----

func.func @all_pairs(%x: tensor<?x?xf32> {sparse.shard = 0}) -> tensor<?x?xf32> {
  %t = sparse.transpose %x : tensor<?x?xf32>
  // expected-error @+1 {{cannot be split over ranks: every rank would need all of an operand}}
  %y = sparse.matmul %x, %t : tensor<?x?xf32>
  return %y : tensor<?x?xf32>
}

// -----

// expected-error @+1 {{did you mean 'sparse.shard'?}}
func.func @misspelt(%x: tensor<?xf32> {sparse.shrad = 0}) { return }

// -----

// expected-error @+1 {{can only be split by rows}}
func.func @columns(%x: tensor<?x?xf32> {sparse.shard = 1}) { return }

// -----

// expected-error @+1 {{has no rows to split}}
func.func @scalar(%x: tensor<f32> {sparse.shard = 0}) { return }
