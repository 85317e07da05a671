// RUN: sparse-run %s --input=1.5 --input=3 --input=true | FileCheck %s

// CHECK: 2.25
// CHECK-NEXT: 9
// CHECK-NEXT: [3, 9]
func.func @main(%x: bf16, %y: f16, %first: i1) -> (bf16, f16, tensor<2xf16>) {
  %xx = arith.mulf %x, %x : bf16
  %yy = arith.mulf %y, %y : f16
  %rising = tensor.from_elements %y, %yy : tensor<2xf16>
  %falling = tensor.from_elements %yy, %y : tensor<2xf16>
  %pair = arith.select %first, %rising, %falling : tensor<2xf16>
  return %xx, %yy, %pair : bf16, f16, tensor<2xf16>
}
