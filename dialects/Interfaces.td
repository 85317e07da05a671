include "mlir/IR/OpBase.td"

def DifferentiableOp : OpInterface<"DifferentiableOp"> {
  let cppNamespace = "::sparse_mlir::compiler";
  let description = "An op with a gradient rule. The rules are attached in `lib/Autodiff`.";
  let methods = [
    InterfaceMethod<"Adds to the cotangents of the operands, from those of the results.",
                    "void", "pullBack", (ins "::sparse_mlir::compiler::Pullback &":$pullback)>
  ];
}
