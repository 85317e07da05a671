// Each step down fails on an op of the level above that it cannot take.
// RUN: sparse-opt %s --split-input-file --sparse-to-runtime --sparse-to-llvm --verify-diagnostics
// RUN: echo 'module attributes {runtime.device = "cpu"} { func.func @f() { \
// RUN:   %%0 = plan.tape.new : () -> !plan.tape return } }' \
// RUN:   | not sparse-opt --sparse-to-llvm 2>&1 | FileCheck %s
// CHECK: 'plan.tape.new' op has no place in a graph that --sparse-to-runtime has lowered

func.func @of_sparse(%x: tensor<?xf32>) -> tensor<?xf32> attributes {sparse.split} {
  // expected-error @+1 {{'sparse.sin' op has no call of the runtime to become}}
  %y = sparse.sin %x : tensor<?xf32>
  return %y : tensor<?xf32>
}

// -----

func.func @unfused(%x: tensor<?xf32>) -> tensor<?xf32> attributes {sparse.split} {
  // expected-error @+1 {{'plan.sin' op must be put in a region by --sparse-fuse first}}
  %y = plan.sin %x : tensor<?xf32>
  return %y : tensor<?xf32>
}
