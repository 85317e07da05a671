// Choosing, joining and renumbering entries.
include "Base.td"

def SliceOp : Sparse_ValueOp<"slice"> {
  let summary = "Python's `x[start:stop:step]` along an axis";
  let description = [{
    Each bound is a `tensor<i64>` or an integer. A negative one counts from the end, and one beyond
    either end stops there.
  }];
  string operandNames = "%input, %start, %stop";
  let typedOperands = 1;
  let takesNumbers = 1;
  let arguments = (ins AnyValue:$input, Variadic<Count>:$bounds, Integer<0>:$axis, Integer<1>:$step,
                       OptionalAttr<ArrayAttr>:$literals);
}

def ConcatOp : Sparse_ValueOp<"concat"> {
  let summary = "Joins values along an axis";
  let description = [{
    A sparse result needs sparse operands, of any layouts. Along a dense dimension it has the union
    of their patterns.
  }];
  let arguments = (ins Variadic<AnyValue>:$inputs, Integer<0>:$axis);
}

// Sizes are worked out on the host by ops of their own, so that they leave loops in which values
// change.

def SliceRangeOp : Sparse_LoweredOp<"slice_range", "op.getStep() != 0"> {
  let summary = "The first position and the length of a Python slice of `size` positions";
  let arguments = (ins Count:$size, Count:$start, Count:$stop, IntegerValue:$step);
  let results = (outs Sizes:$range);
}

def AddSizesOp : Sparse_LoweredOp<"add_sizes", "true"> {
  let summary = "The sum of sizes";
  let arguments = (ins Variadic<Count>:$sizes);
  let results = (outs Count:$result);
}

class Sparse_AlongAxisOp<string mnemonic, string rule>
    : Sparse_LoweredOp<mnemonic, rule # " && f.hasAxisBelow(f.out())"> {
  let results = (outs Dense:$result);
}

def ReadRangeOp : Sparse_AlongAxisOp<"read_range", "f.alike({0})"> {
  let summary = "The slices of a tensor at a range, which is a first position and a length";
  let arguments = (ins Dense:$input, Sizes:$range, Integer<0>:$axis, IntegerValue:$step);
}

def FillRangeOp : Sparse_AlongAxisOp<"fill_range", "f.alike({0})"> {
  let summary = "Puts a tensor at a range among `size` slices of zeros: the gradient of `read_range`";
  let arguments = (ins Dense:$input, Sizes:$range, Count:$size, Integer<0>:$axis,
                       IntegerValue:$step);
}

def JoinOp : Sparse_AlongAxisOp<"join", "hasAlikeParts(op)"> {
  let summary = "`concat` of tensors, whose sizes along the axis add up to `size`";
  let arguments = (ins Count:$size, Variadic<Dense>:$parts, Integer<0>:$axis);
}
