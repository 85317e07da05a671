// Normalisation of each row of features.
include "Sparse/Dialect.td"

def LayerNormOp : Sparse_ValueOp<"layer_norm"> {
  let summary = "`(x - mean) / sqrt(variance + epsilon) * scale + bias`, over the last dimension";
  let description = [{
    Each row has its own mean and biased variance. A sparse result needs a hybrid, whose last
    dimension is dense.
  }];
  let arguments = (ins AnyValue:$input, Dense:$scale, Dense:$bias, Number<"1e-5">:$epsilon);
}
