// Indexing, reductions, products and random numbers.
include "Base.td"

def AddGradOp : Sparse_ValueOp<"add_grad"> {
  let summary = "The gradients of `add`";
  let description = [{
    Each has its operand's type and pattern, and is summed over broadcast dimensions. A sparse
    `dout` says that the sum was sparse. An unused result is not computed.
  }];
  let arguments = (ins AnyValue:$x, AnyValue:$y, AnyValue:$dout, Integer<-1>:$axis);
  let results = (outs AnyValue:$dx, AnyValue:$dy);
}

def DivideGradOp : Sparse_ValueOp<"divide_grad"> {
  let summary = "The gradients of `divide`";
  let description = [{
    `dx = dout / conj(y)` and `dy = -dout * conj(out / y)`, summed over broadcast dimensions. An
    unused result is not computed.
  }];
  let arguments = (ins AnyValue:$x, AnyValue:$y, AnyValue:$out, AnyValue:$dout, Integer<-1>:$axis);
  let results = (outs AnyValue:$dx, AnyValue:$dy);
}

def GatherOp : Sparse_ValueOp<"gather"> {
  let summary = "NumPy's `take`";
  let description = [{
    An index in `[-size, 0)` wraps, and one outside `[-size, size)` is an error. An `[N, 1]` index
    counts as `[N]` if the result's rank says so. A sparse `x` gives the chosen rows or columns.
  }];
  let arguments = (ins AnyValue:$input, Indices:$index, Integer<0>:$axis);
}

class Sparse_ScatterOp<string mnemonic> : Sparse_ValueOp<mnemonic, "checkScatter(op)"> {
  let arguments = (ins AnyValue:$input, Indices:$index, AnyValue:$updates, Integer<0>:$axis);
}

def GatherGradOp : Sparse_ScatterOp<"gather_grad"> {
  let summary = "Adds `dout` into zeros shaped like `x`, at the index";
  let description = [{
    A hybrid COO result holds only the touched rows (axis 0). For a sparse `x` the result has its
    pattern.
  }];
}

def ScatterAddOp : Sparse_ScatterOp<"scatter_add"> {
  let summary = "`x` plus the updates, which may broadcast, at the index";
}

class Sparse_ReductionOp<string mnemonic, string what, string domain, bit widens>
    : Sparse_ValueOp<mnemonic, "checkReduction(op, Domain::" # domain # ", " #
                               !if(widens, "true", "false") # ")"> {
  let summary = what;
  let description = "No `axes` means all. Of a sparse operand it sees the stored entries, and a " #
      "slice with none gives 0, or no entry in a sparse result." #
      !if(widens, " It adds in the result's type, which may be wider.", "");
  let arguments = (ins AnyValue:$input, OptionalAttr<I64ArrayAttr>:$axes, UnitAttr:$keep_dims);
}

def SumOp : Sparse_ReductionOp<"sum", "Sum", "All", 1>;
def MeanOp : Sparse_ReductionOp<"mean", "Mean", "All", 1>;
def MaxOp : Sparse_ReductionOp<"max", "Largest element", "Ordered", 0>;
def MinOp : Sparse_ReductionOp<"min", "Smallest element", "Ordered", 0>;

def ArgmaxOp : Sparse_ValueOp<"argmax"> {
  let summary = "The position of the first largest element";
  let description = "Absent entries count as 0. Without `axis` it is the position in row-major order.";
  let arguments = (ins AnyValue:$input, OptionalAttr<IntegerValue>:$axis, UnitAttr:$keep_dims);
  let results = (outs Indices:$result);
}

class Sparse_SoftmaxOp<string mnemonic, string what> : Sparse_ValueOp<mnemonic, "checkSoftmax(op)"> {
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
  let arguments = (ins Dense:$logits, Dense:$labels);
  let results = (outs Dense:$result);
}

def MatmulOp : Sparse_ValueOp<"matmul"> {
  let summary = "Matrix product";
  let description = [{
    Of matrices, vectors and batches, in any mix of sparse and dense. For sparse times dense,
    `reduce` is over stored entries, and the dense dimensions of a hybrid are heads:
    `[n, m, H] x [m, H, F] -> [n, H, F]`. Sparse times sparse stores every position that a pair of
    stored entries reaches.
  }];
  let arguments = (ins AnyValue:$lhs, AnyValue:$rhs, Choice<["sum", "mean", "max", "min"]>:$reduce);
}

def MaskedMatmulOp : Sparse_ValueOp<"masked_matmul"> {
  let summary = "A product of tensors, computed only at a pattern";
  let description = "A hybrid result has heads: `[n, H, F] x [F, H, m] -> [n, m, H]`.";
  let arguments = (ins Dense:$lhs, Dense:$rhs, SparseOrPattern:$mask);
}

class Sparse_RandomOp<string mnemonic, dag attributes> : Sparse_ValueOp<mnemonic> {
  let description = "Counter-based: an equal seed and `stream` give equal numbers on every device.";
  let typedOperands = 0;
  let arguments =
      !con((ins CountOrSizes:$seed, Variadic<CountOrSizes>:$sizes, Integer<0>:$stream), attributes);
  let results = (outs Dense:$result);
}

def RandomUniformOp
    : Sparse_RandomOp<"random_uniform", (ins Number<"0.0">:$low, Number<"1.0">:$high)> {
  let summary = "Uniform numbers in `[low, high)`";
}

def RandomNormalOp : Sparse_RandomOp<"random_normal", (ins)> {
  let summary = "Standard normal numbers";
}

def FoldSeedOp : Sparse_ValueOp<"fold_seed"> {
  let summary = "Hashes a seed and an integer or `index` into a new seed";
  let takesNumbers = 1;
  let arguments = (ins Count:$seed, Optional<AnyType>:$value, OptionalAttr<ArrayAttr>:$literals);
  let results = (outs Count:$result);
}

def DropoutOp : Sparse_ValueOp<"dropout"> {
  let summary = "Zeroes each stored value with probability `rate` and scales up the rest";
  let description = "The pattern stays. A rank-0 `i1` operand turns it off when false.";
  let typedOperands = 1;
  let arguments = (ins AnyValue:$input, CountOrSizes:$seed, Optional<Dense>:$enabled, Number<"0.5">:$rate,
                       Integer<0>:$stream);
}
