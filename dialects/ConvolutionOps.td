// Convolution, pooling and normalisation of point clouds.
include "Base.td"

def PerAxis : AnyAttrOf<[IntegerValue, I64ArrayAttr], "an integer or a list of integers">;
defvar Neighbours = Plan<"neighbours">;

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

def MaxPoolOp : Sparse_ValueOp<"max_pool"> {
  let summary = "The largest stored value in each window of `[N, (D,) H, W, C]`, by channel";
  let description = [{
    A site is stored if its window holds a stored input. `strides` defaults to `window`. The first
    of equal values gets the gradient.
  }];
  let arguments = (ins AnyValue:$input, PerAxis:$window, OptionalAttr<PerAxis>:$strides,
                       OptionalAttr<PerAxis>:$padding);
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

// How a window of the sizes `window` slides: `padding` has a pair for each axis.
defvar Sliding = (ins Sizes:$window, I64ArrayAttr:$strides, I64ArrayAttr:$padding,
                      I64ArrayAttr:$dilations);

def PlanWindowsOp : Sparse_PlanOp<"windows", "f.in(0) == f.out()"> {
  let summary = "The places of a sliding window at which it holds an entry of the pattern";
  let arguments = !con((ins Positions:$pattern), Sliding);
  let results = (outs Positions:$result);
}

def PlanNeighboursOp : Sparse_PlanOp<"neighbours", "f.in(0) == f.in(1)"> {
  let summary = "For each entry of `to` and each tap of its window, the entry of `from` there";
  let description = "With `submanifold` the window is centred, and both patterns have one shape.";
  let arguments = !con((ins Positions:$from, Positions:$to), Sliding, (ins UnitAttr:$submanifold));
  let results = (outs Neighbours:$plan);
}

def ConvolveOp : Sparse_LoweredOp<"convolve",
    "f.alike({1}) && f.share({2}) && f.out() == 2 && f.in(2) > 2 && isInexact(op.getType())"> {
  let summary = "Adds up each entry's neighbours, each times the weights of its tap";
  let description = [{
    From the plan's `from` to its `to`. With `reverse` it is the transpose of that linear map, which
    conjugates nothing.
  }];
  let arguments = (ins Neighbours:$plan, Dense:$values, Dense:$weights, IntegerValue:$groups,
                       UnitAttr:$reverse);
  let results = (outs Dense:$result);
}

def CorrelateOp : Sparse_LoweredOp<"correlate",
    "f.share({1, 2}) && f.in(1) == 2 && f.in(2) == 2 && f.out() > 2 && isInexact(op.getType())"> {
  let summary = "The gradient of `convolve` for its weights, which have the sizes `shape`";
  let description = "For each tap, the sum of the outer products of neighbours. It conjugates nothing.";
  let arguments = (ins Neighbours:$plan, Dense:$from, Dense:$to, Sizes:$shape, IntegerValue:$groups);
  let results = (outs Dense:$result);
}

def PoolMaxOp : Sparse_LoweredOp<"pool_max",
    "f.share({1}) && f.in(1) == 2 && f.out() == 2 && isWinners(op.getWinners())"> {
  let summary = "The largest of each entry's neighbours, and which entry that is, by channel";
  let description = "A NaN wins, and so does the first of equals. Unused winners are not stored.";
  let arguments = (ins Neighbours:$plan, Dense:$values);
  let results = (outs Dense:$result, Dense:$winners);
}

def PoolRouteOp : Sparse_LoweredOp<"pool_route",
    "f.alike({2}) && f.out() == 2 && isWinners(op.getWinners())"> {
  let summary = "Reads values at the winners of a `pool_max`, or with `reverse` adds them there";
  let arguments = (ins Neighbours:$plan, Dense:$winners, Dense:$values, UnitAttr:$reverse);
  let results = (outs Dense:$result);
}
