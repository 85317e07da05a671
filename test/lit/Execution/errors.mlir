// RUN: not sparse-run %s --function=fused --input=[1,2] --input=[1,2,3] 2>&1 | FileCheck %s --check-prefix=FUSED
func.func @fused(%x: tensor<?xf32>, %y: tensor<?xf32>) -> tensor<?xf32> {
  %a = sparse.exp %x : tensor<?xf32>
  // FUSED: errors.mlir:[[#@LINE+1]]:8: error: sparse.multiply: the shapes 2 and 3 do not broadcast
  %b = sparse.multiply %a, %y : tensor<?xf32>
  %c = sparse.log %b : tensor<?xf32>
  return %c : tensor<?xf32>
}

// A hoisted op fails only if the loop reaches it.
// RUN: sparse-run %s --function=hoisted --input=[1,2] --input=5 --input=0 | FileCheck %s --check-prefix=UNREACHED
// RUN: not sparse-run %s --function=hoisted --input=[1,2] --input=5 --input=1000000000000 2>&1 | FileCheck %s --check-prefix=REACHED
// UNREACHED: [1, 2]
func.func @hoisted(%x: tensor<?xf32>, %index: tensor<i64>, %n: index) -> tensor<?xf32> {
  %zero = arith.constant 0 : index
  %one = arith.constant 1 : index
  %r = scf.for %i = %zero to %n step %one iter_args(%y = %x) -> tensor<?xf32> {
    // REACHED: errors.mlir:[[#@LINE+1]]:{{.*}} error: sparse.gather: {{.*}}5
    %picked = sparse.gather %x, %index : (tensor<?xf32>, tensor<i64>) -> tensor<f32>
    %next = sparse.add %y, %picked : (tensor<?xf32>, tensor<f32>) -> tensor<?xf32>
    scf.yield %next : tensor<?xf32>
  }
  return %r : tensor<?xf32>
}

// RUN: not sparse-run %s --function=scalar --input=1 --input=0 2>&1 | FileCheck %s --check-prefix=ZERO
// RUN: sparse-run %s --function=scalar --input=-2147483648 --input=-1 | FileCheck %s --check-prefix=WRAPS
// WRAPS: -2147483648
func.func @scalar(%x: i32, %y: i32) -> i32 {
  // ZERO: errors.mlir:[[#@LINE+1]]:{{.*}} error: arith.divsi: integer division by zero
  %quotient = arith.divsi %x, %y : i32
  return %quotient : i32
}

// RUN: not sparse-run %s --function=step --input=0 2>&1 | FileCheck %s --check-prefix=STEP
func.func @step(%zero: index) {
  %one = arith.constant 1 : index
  // STEP: errors.mlir:[[#@LINE+1]]:{{.*}} error: scf.for: the step must be positive
  scf.for %i = %zero to %one step %zero {
    sparse.print %i : index
  }
  return
}

// RUN: not sparse-run %s --function=extract --input=[1,2] --input=2 2>&1 | FileCheck %s --check-prefix=EXTRACT
func.func @extract(%x: tensor<?xf32>, %i: index) -> f32 {
  // EXTRACT: errors.mlir:[[#@LINE+1]]:{{.*}} error: tensor.extract: the index 2 is out of range for a size of 2
  %element = tensor.extract %x[%i] : tensor<?xf32>
  return %element : f32
}

// RUN: not sparse-run %s --function=forever --input=1 2>&1 | FileCheck %s --check-prefix=DEEP
func.func @forever(%x: tensor<f32>) -> tensor<f32> {
  // DEEP: errors.mlir:[[#@LINE+1]]:{{.*}} error: func.call: calls are nested more than 1000 deep
  %y = call @forever(%x) : (tensor<f32>) -> tensor<f32>
  return %y : tensor<f32>
}

// RUN: not sparse-run %s --function=fusde 2>&1 | FileCheck %s --check-prefix=NAME
// NAME: has no public function @fusde; did you mean

// RUN: echo 'func.func @f() { sparse.prnt }' | not sparse-run - 2>&1 | FileCheck %s --check-prefix=OP
// OP: :1:18: error: {{.*}}did you mean 'sparse.print'?

// A failed run of sparse-opt leaves its output file as it was.
// RUN: echo KEPT > %t
// RUN: echo 'nonsense' | not sparse-opt -o %t
// RUN: grep KEPT %t
