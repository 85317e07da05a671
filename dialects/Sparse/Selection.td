// Choosing, joining and sorting entries.
include "Sparse/Dialect.td"

def SliceOp : Sparse_ValueOp<"slice", [MakesPattern]> {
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

def ConcatOp : Sparse_ValueOp<"concat", [MakesPattern]> {
  let summary = "Joins values along an axis";
  let description = [{
    A sparse result needs sparse operands, of any layouts. Along a dense dimension it has the union
    of their patterns.
  }];
  let arguments = (ins Variadic<AnyValue>:$inputs, Integer<0>:$axis);
}

def DiagonalOp : Sparse_ValueOp<"diagonal", [MakesPattern]> {
  let summary = "Reads a diagonal of a matrix, or builds the square matrix from one";
  let description = [{
    The result's rank says which. A positive `offset` lies above the main diagonal. Leading
    dimensions are a batch, and a hybrid's dense ones come along. A sparse result stores what a
    sparse operand does, or all of a tensor's diagonal.
  }];
  let arguments = (ins AnyValue:$input, Integer<0>:$offset);
}

def PruneOp : Sparse_ValueOp<"prune", [MakesPattern]> {
  let summary = "Drops the entries whose magnitude is at most `threshold`";
  let description = [{
    NaN stays, and so does a hybrid's block if any of its elements would. For floats the threshold
    is first rounded to their type. Every element of a tensor is an entry.
  }];
  let arguments = (ins AnyValue:$input, Number<"0.0">:$threshold);
}

def TopKOp : Sparse_ValueOp<"top_k", [MakesPattern]> {
  let summary = "Keeps the `k` largest entries of each line along an axis, in their places";
  let description = [{
    It compares stored values, or with `magnitude` their magnitudes. NaN is the largest, the first
    of equals wins, and a hybrid's block counts as its largest element. The default axis is the last
    sparse one. Every element of a tensor is an entry.
  }];
  let arguments = (ins AnyValue:$input, IntegerValue:$k, OptionalAttr<IntegerValue>:$axis,
                       UnitAttr:$magnitude);
}

def SortOp : Sparse_ValueOp<"sort"> {
  let summary = "A tensor sorted along an axis, and the `i64` position that each element comes from";
  let description = "Equal elements keep their order, and NaN is the largest.";
  let arguments = (ins Dense:$input, Integer<-1>:$axis, UnitAttr:$descending);
  let results = (outs Dense:$sorted, Dense:$positions);
}

def UniqueOp : Sparse_ValueOp<"unique"> {
  let summary = "The distinct integers of a vector, ascending, and each element's `i64` place among them";
  let arguments = (ins Dense:$input);
  let results = (outs Dense:$distinct, Dense:$places);
}
