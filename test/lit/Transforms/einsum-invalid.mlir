// RUN: sparse-opt %s --sparse-decompose --verify-diagnostics

// Every two operands share one label, so any product of two has 14.
!t = tensor<2x2x2x2x2x2x2x2xf32>
func.func @f(%x: !t) -> tensor<f32> {
  // expected-error @+1 {{'sparse.einsum' op needs an intermediate of rank 14, above the limit of 12}}
  %y = sparse.einsum %x, %x, %x, %x, %x, %x, %x, %x, %x
      {equation = "abcdefgh,aijklmno,bipqrstu,cjpvwxyz,dkqvABCD,elrwAEFG,fmsxBEHI,gntyCFHJ,houzDGIJ->"}
      : (!t, !t, !t, !t, !t, !t, !t, !t, !t) -> tensor<f32>
  return %y : tensor<f32>
}
