// Convolution, pooling and normalisation of point clouds.
include "Sparse/Dialect.td"

def PerAxis : AnyAttrOf<[IntegerValue, I64ArrayAttr], "an integer or a list of integers">;

def ConvOp : Sparse_ValueOp<"conv"> {
  let summary = "Cross-correlation of `[N, (D,) H, W, C]` with weights `[(D,) H, W, C / groups, Cout]`";
  let description = [{
    Only the channels of the input are dense. A site is stored if its window holds a stored input;
    `submanifold` keeps the input's pattern and centres the kernel instead.
  }];
  let arguments = (ins AnyValue:$input, Dense:$weights, OptionalAttr<PerAxis>:$strides,
                       OptionalAttr<PerAxis>:$padding, OptionalAttr<PerAxis>:$dilations,
                       Integer<1>:$groups, UnitAttr:$submanifold);
}

def ConvTransposeOp : Sparse_ValueOp<"conv_transpose"> {
  let summary = "The way back from a `conv` to the sites of `like`, with weights `[(D,) H, W, C, Cout / groups]`";
  let description = [{
    It is that `conv`'s gradient for its input, with the last two axes of the weights swapped. Of
    `like` only the pattern and its sizes count. A site that nothing reaches stores 0.
  }];
  let arguments = (ins AnyValue:$input, Dense:$weights, SparseOrPattern:$like,
                       OptionalAttr<PerAxis>:$strides, OptionalAttr<PerAxis>:$padding,
                       OptionalAttr<PerAxis>:$dilations, Integer<1>:$groups);
}

defvar Pooling = (ins AnyValue:$input, PerAxis:$window, OptionalAttr<PerAxis>:$strides,
                      OptionalAttr<PerAxis>:$padding);

def MaxPoolOp : Sparse_ValueOp<"max_pool", [MakesPattern]> {
  let summary = "The largest stored value in each window of `[N, (D,) H, W, C]`, by channel";
  let description = [{
    A site is stored if its window holds a stored input. `strides` defaults to `window`. The first
    of equal values gets the gradient.
  }];
  let arguments = Pooling;
}

def AvgPoolOp : Sparse_ValueOp<"avg_pool", [MakesPattern]> {
  let summary = "The mean of the stored sites in each window of `[N, (D,) H, W, C]`, by channel";
  let description = "A site is stored if its window holds a stored input. `strides` defaults to `window`.";
  let arguments = Pooling;
}

def BatchNormOp : Sparse_ValueOp<"batch_norm"> {
  let summary = "`(x - mean) / sqrt(variance + epsilon) * scale + bias`, by the last dimension";
  let description = [{
    Gives `(y, mean, variance)`, with the mean and the biased variance of the stored entries, or 0
    if there are none. Given `%mean, %variance` too, it uses those and gives `y` alone.
  }];
  string operandNames = "%input, %scale, %bias, [%mean, %variance]";
  let arguments = (ins AnyValue:$input, Dense:$scale, Dense:$bias, Variadic<Dense>:$given,
                       Number<"1e-5">:$epsilon);
  let results = (outs AnyValue:$result, Variadic<Dense>:$measured);
}
