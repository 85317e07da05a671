// Attention over the entries of a pattern.
include "Plan/Dialect.td"

// `AttendOperands` tells the tensors apart.
class Plan_AttendOp<string mnemonic, string sizes, list<Trait> traits = []>
    : Plan_PureOp<mnemonic, "isWellFormed(op)", sizes, traits # [MayRoundToTf32]> {
  let arguments = (ins Positions:$pattern, Variadic<Dense>:$tensors, Integer<0>:$head_dims,
                       OptionalAttr<NumberValue>:$scale, UnitAttr:$additive, Number<"0.0">:$slope,
                       UnitAttr:$key_bias, UnitAttr:$bias, UnitAttr:$dropout, Number<"0.0">:$rate,
                       Integer<0>:$stream);
}

def AttendOp : Plan_AttendOp<"attend", "infer(op, s, result)", [Differentiable]> {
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

def AttendGradOp : Plan_AttendOp<"attend_grad", "s.of(op.getTensors()[result])"> {
  let summary = "The gradients of `attend`";
  let description = [{
    Takes the operands of `attend`, its results and the first one's cotangent. Gives a gradient for
    the queries, keys, values and each bias. An unused result is not computed.
  }];
  let results = (outs Variadic<Dense>:$gradients);
}
