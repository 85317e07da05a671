// Softmax along an axis of a tensor or the rows of a pattern, and the loss that is built on it.
include "Plan/Dialect.td"

class Plan_SoftmaxOp<string mnemonic>
    : Plan_KernelOp<mnemonic, "f.alike({0}) && f.hasAxisBelow(f.out()) && isReal(op.getInput())",
                    "s.of(op.getInput())"> {
  let summary = "`sparse." # mnemonic # "` of a tensor";
  let arguments = (ins Dense:$input, Integer<0>:$axis);
}

def SoftmaxOp : Plan_SoftmaxOp<"softmax">;
def LogSoftmaxOp : Plan_SoftmaxOp<"log_softmax">;

def SoftmaxGradOp : Plan_KernelOp<"softmax_grad", "f.alike({0, 1}) && f.hasAxisBelow(f.out())",
                                  "s.of(op.getOut())"> {
  let summary = "`row_softmax_grad` along an axis of a tensor";
  let arguments = (ins Dense:$out, Dense:$dout, Integer<0>:$axis, UnitAttr:$log);
}

def RowSoftmaxOp : Plan_KernelOp<"row_softmax", "f.alike({1})",
                                 "s.blocks(s.entriesOf(op.getPattern()), op.getValues())"> {
  let summary = "`softmax`, or with `log` `log_softmax`, along a pattern's last dimension";
  let description = [{
    Each position of the dense dimensions is on its own. A row of only -Inf gives 0, or with `log`
    -Inf.
  }];
  let arguments = (ins Positions:$pattern, Dense:$values, UnitAttr:$log);
}

def RowSoftmaxGradOp : Plan_KernelOp<"row_softmax_grad", "f.alike({1, 2})",
                                     "s.blocks(s.entriesOf(op.getPattern()), op.getOut())"> {
  let summary = "The gradient of `row_softmax`, from its result";
  let description = "`out * (dout - sum(dout * out))`, or with `log` `dout - exp(out) * sum(dout)`.";
  let arguments = (ins Positions:$pattern, Dense:$out, Dense:$dout, UnitAttr:$log);
}

def CrossEntropyOp : Plan_KernelOp<"cross_entropy",
    "f.share({0}) && f.in(0) == 2 && f.in(1) == 1 && isReal(op.getLogits())", None> {
  let summary = "As `sparse.cross_entropy`";
  let arguments = (ins Dense:$logits, Indices:$labels);
}

def CrossEntropyGradOp : Plan_KernelOp<"cross_entropy_grad",
    "f.share({0, 2}) && f.in(0) == 2 && f.in(1) == 1 && f.in(2) == 0", "s.of(op.getLogits())"> {
  let summary = "The gradient of `cross_entropy`";
  let description = "`(softmax(logits) - one_hot(labels)) * dout / N`, with the same checks.";
  let arguments = (ins Dense:$logits, Indices:$labels, Dense:$dout);
}
