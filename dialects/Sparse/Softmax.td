// Softmax, and the losses that are built on it.
include "Sparse/Dialect.td"

class Sparse_SoftmaxOp<string mnemonic, string what>
    : Sparse_ValueOp<mnemonic, [], "inferSoftmax(op)"> {
  let summary = what;
  let description = [{
    Over the stored entries of a sparse operand. The default axis is the last, or a hybrid's last
    sparse one.
  }];
  let arguments = (ins AnyValue:$input, OptionalAttr<IntegerValue>:$axis);
}

def SoftmaxOp : Sparse_SoftmaxOp<"softmax", "`exp(x) / sum(exp(x))`; a row of only -Inf gives zeros">;
def LogSoftmaxOp : Sparse_SoftmaxOp<"log_softmax", "The logarithm of `softmax`">;

def CrossEntropyOp : Sparse_ValueOp<"cross_entropy"> {
  let summary = "The mean over the rows of `[N, C]` logits of `-log_softmax` at each row's label";
  let description = "Rows with the label `ignore_index` add nothing, and do not count in the mean.";
  let arguments = (ins Dense:$logits, Dense:$labels, OptionalAttr<IntegerValue>:$ignore_index);
  let results = (outs Dense:$result);
}

def BinaryCrossEntropyOp : Sparse_ValueOp<"binary_cross_entropy"> {
  let summary = "The mean of `-t * log(sigmoid(x)) - (1 - t) * log(sigmoid(-x))`, without overflow";
  let description = "The logits `x` and the targets `t` have one shape. Absent entries count as 0.";
  let arguments = (ins AnyValue:$logits, AnyValue:$targets);
  let results = (outs Dense:$result);
}
