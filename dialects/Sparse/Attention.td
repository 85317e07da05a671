// Attention over the entries of a pattern.
include "Sparse/Dialect.td"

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
