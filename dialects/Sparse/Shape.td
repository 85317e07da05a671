// Reading and changing shapes, and values that are made from one.
include "Sparse/Dialect.td"

def ShapeOp : Sparse_ValueOp<"shape", [FromSizes]> {
  let summary = "All sizes";
  let arguments = (ins Shaped:$input);
  let results = (outs Sizes:$result);
}

def DimOp : Sparse_ValueOp<"dim"> {
  let summary = "One size";
  let arguments = (ins Shaped:$input, Integer<0>:$axis);
  let results = (outs Count:$result);
}

def TransposeOp : Sparse_ValueOp<"transpose", [MakesPattern]> {
  let summary = "Permutes dimensions";
  let description = [{
    Dimension `i` of the result is dimension `permutation[i]`. By default the last two sparse
    dimensions swap, or a tensor's last two. Sparse and dense dimensions do not mix.
  }];
  let arguments = (ins Shaped:$input, OptionalAttr<I64ArrayAttr>:$permutation);
  let results = (outs Shaped:$result);
}

def ReshapeOp : Sparse_ValueOp<"reshape"> {
  let summary = "The same elements in another shape";
  let description = [{
    No sizes are needed if the result has at most one `?`. One size may be -1. Of a sparse value,
    the sparse and the dense dimensions are each reshaped among themselves.
  }];
  let arguments = (ins AnyValue:$input, Variadic<CountOrSizes>:$sizes);
}

def BroadcastOp : Sparse_ValueOp<"broadcast", [MakesPattern]> {
  let summary = "Stretches a value to a shape";
  let description = "A sparse value's entries are stored again in every copy.";
  let arguments = (ins AnyValue:$input, Variadic<CountOrSizes>:$sizes);
}

def EyeOp : Sparse_ValueOp<"eye", [FromSizes]> {
  let summary = "The identity matrix, dense or sparse";
  let typedOperands = 0;
  let arguments = (ins Variadic<CountOrSizes>:$sizes);
}

def IotaOp : Sparse_ValueOp<"iota", [FromSizes]> {
  let summary = "Counts from 0 along an axis";
  let typedOperands = 0;
  let arguments = (ins Variadic<CountOrSizes>:$sizes, Integer<0>:$axis);
  let results = (outs Dense:$result);
}
