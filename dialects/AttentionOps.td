// Attention over the entries of a pattern.
include "Base.td"

def AttentionOp : Sparse_ValueOp<"attention"> {
  let summary = "`softmax(scale * q @ k^T at the mask's pattern) @ v`";
  let description = [{
    The operands are `[..., length, features]`, and their batches broadcast; one mask may serve the
    whole batch. Each flag announces a further operand that is added after scaling: `key_bias` is
    `[..., keys]` and `bias` is `[..., queries, keys]`. A query with no keys gives zeros. `scale`
    defaults to `1 / sqrt(features)`.
  }];
  let arguments = (ins Dense:$q, Dense:$k, Dense:$v, SparseOrPattern:$mask,
                       Variadic<AnyValue>:$biases, OptionalAttr<NumberValue>:$scale,
                       UnitAttr:$key_bias, UnitAttr:$bias);
  let results = (outs Dense:$result);
}

// `AttendOperands` tells the tensors apart.
class Sparse_AttendOp<string mnemonic> : Sparse_LoweredOp<mnemonic, "isWellFormed(op)"> {
  let arguments = (ins Positions:$pattern, Variadic<Dense>:$tensors, Integer<0>:$head_dims,
                       OptionalAttr<NumberValue>:$scale, UnitAttr:$additive, Number<"0.0">:$slope,
                       UnitAttr:$key_bias, UnitAttr:$bias, UnitAttr:$dropout, Number<"0.0">:$rate,
                       Integer<0>:$stream);
}

def AttendOp : Sparse_AttendOp<"attend"> {
  let summary = "Scores, `row_softmax`, `dropout` and `spmm`, with nothing stored for an entry";
  let description = [{
    For a pattern `[members..., n, m]` the tensors are queries `[batch..., n, heads..., F]`, keys
    `[batch..., m, heads..., F]` and values `[batch..., m, heads..., G]`, where the batch is
    `[copies..., members...]`. Nothing broadcasts. A score is `scale` times the dot product of a
    query and a key, or with `additive`, where F is 1, `leaky_relu` of their sum.

    The flags announce further tensors, in this order: `key_bias` is `[batch..., m, heads...]`,
    `bias` is `[copies..., nnz, heads...]`, and `dropout` takes a seed and a rank-0 `i1`.

    The normalizers, `[batch..., n, heads..., 2]` in the accumulator type, are each row's largest
    score and the inverse of its sum. They serve `attend_grad`, and no gradient flows through them.
  }];
  let results = (outs Dense:$result, Dense:$normalizers);
}

def AttendGradOp : Sparse_AttendOp<"attend_grad"> {
  let summary = "The gradients of `attend`";
  let description = [{
    Takes the operands of `attend`, its results and the first one's cotangent. Gives a gradient for
    the queries, keys, values and each bias. An unused result is not computed.
  }];
  let results = (outs Variadic<Dense>:$gradients);
}
