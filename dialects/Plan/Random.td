// Random numbers. A seed is a count, or a vector that also says which numbers to draw.
include "Plan/Dialect.td"

class Plan_RandomOp<string mnemonic, string form, dag attributes>
    : Plan_PureOp<mnemonic, form, "s.contents(op.getShape(), rank)"> {
  let summary = "`sparse." # mnemonic # "` in a shape";
  let arguments = !con((ins Seed:$seed, Sizes:$shape), Stream, attributes);
  let results = (outs Dense:$result);
}

def RandomUniformOp : Plan_RandomOp<"random_uniform",
    "!isComplex(describe(op.getType()).dtype) && op.getLow() < op.getHigh()", UniformRange>;
def RandomNormalOp : Plan_RandomOp<"random_normal", "isReal(op.getResult())", (ins)>;

def FoldSeedOp : Plan_PureOp<"fold_seed", "true", None> {
  let summary = "Hashes a seed and an integer into a new seed";
  let arguments = (ins DeviceCount:$seed, DeviceCount:$value);
  let results = (outs DeviceCount:$result);
}

def DropoutOp : Plan_KernelOp<"dropout", "isWellFormed(op)", "s.of(op.getInput())"> {
  let summary = "`sparse.dropout` of a tensor";
  let arguments = !con((ins Dense:$input, Seed:$seed, Optional<Dense>:$enabled),
                       DropoutRate, Stream);
}

def SampleNeighborsOp : Plan_PickingOp<"sample_neighbors",
    "f.in(0) == 2 && f.in(1) == 1 && f.out(1) == 2 && op.getK() >= 0",
    "result == 1 ? s.of(op.getNodes()) + unknown(1) : slice(s.of(op.getResult()), 1)"> {
  let summary = "The pattern and the sources of `sparse.sample_neighbors`";
  let arguments = !con((ins Positions:$pattern, Indices:$nodes, DeviceCount:$seed, IntegerValue:$k),
                       Stream);
  let results = (outs Picks:$plan, Positions:$result, RowNumbers:$sources);
}
