// Normalisation along the last dimension of a tensor.
include "Plan/Dialect.td"

def LayerNormOp : Plan_KernelOp<"layer_norm",
    "f.alike({0}) && f.share({1, 2}) && f.in(1) == 1 && f.in(2) == 1 && isReal(op.getInput())",
    "s.of(op.getInput())"> {
  let summary = "`sparse.layer_norm` of a tensor";
  let arguments = (ins Dense:$input, Dense:$scale, Dense:$bias, NumberValue:$epsilon);
}

def LayerNormGradOp : Plan_KernelOp<"layer_norm_grad", "isWellFormed(op)",
                                    "s.of(op->getOperand(result == 0 ? 0 : 1))"> {
  let summary = "The gradients of `layer_norm`";
  let description = [{
    It measures each row again, so the forward pass keeps only its input. An unused result is not
    computed.
  }];
  let arguments = (ins Dense:$input, Dense:$scale, Dense:$dout, NumberValue:$epsilon);
  let results = (outs Dense:$dinput, Dense:$dscale, Dense:$dbias);
}
