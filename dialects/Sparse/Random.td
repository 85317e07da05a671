// Random numbers.
include "Sparse/Dialect.td"

class Sparse_RandomOp<string mnemonic, dag attributes> : Sparse_ValueOp<mnemonic, [FromSizes]> {
  let description = "Counter-based: an equal seed and `stream` give equal numbers on every device.";
  let typedOperands = 0;
  let arguments = !con((ins CountOrSizes:$seed, Variadic<CountOrSizes>:$sizes), Stream, attributes);
  let results = (outs Dense:$result);
}

def RandomUniformOp : Sparse_RandomOp<"random_uniform", UniformRange> {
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
  let arguments = !con((ins AnyValue:$input, CountOrSizes:$seed, Optional<Dense>:$enabled),
                       DropoutRate, Stream);
}

def SampleNeighborsOp : Sparse_ValueOp<"sample_neighbors", [MakesPattern]> {
  let summary = "Draws up to `k` entries of each node's row, uniformly and without replacement";
  let description = [{
    For a square matrix or pattern and distinct nodes it gives `(block, sources)`. `sources` (`i64`)
    is `nodes`, then the other columns reached, ascending. `block` is `[len(nodes), len(sources)]`
    and holds the drawn values. The draw is the same on every device.
  }];
  let arguments = !con((ins SparseOrPattern:$a, Indices:$nodes, Count:$seed, IntegerValue:$k), Stream);
  let results = (outs Shaped:$block, Dense:$sources);
}
