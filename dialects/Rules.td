// What the passes ask of an op. The layer that holds a pass attaches these to the ops from outside,
// so the dialects depend on no pass.
include "mlir/IR/OpBase.td"

class RuleInterface<string name> : OpInterface<name> {
  let cppNamespace = "::sparse_mlir::compiler::rules";
}

def SplittableOp : RuleInterface<"SplittableOp"> {
  let description = "An op that `--sparse-split` can convert. See `lib/Conversion/SparseToPlan`.";
  let methods = [
    InterfaceMethod<"Builds the patterns and values of the results, from those of the operands.",
                    "void", "split",
                    (ins "Splitter &":$splitter, "::llvm::SmallVectorImpl<Parts> &":$results)>
  ];
}

def ShardableOp : RuleInterface<"ShardableOp"> {
  let description = "An op that takes operands which are split over ranks.";
  let methods = [
    InterfaceMethod<"Builds one rank's part of the first result, or of each.", "void", "shard",
                    (ins "sparse::Sharder &":$sharder,
                         "::llvm::SmallVectorImpl<sparse::Placed> &":$results)>
  ];
}

def DifferentiableOp : RuleInterface<"DifferentiableOp"> {
  let description = "An op with a gradient rule. See `lib/Autodiff/Rules`.";
  let methods = [
    InterfaceMethod<"Adds to the cotangents of the operands, from those of the results.",
                    "void", "pullBack", (ins "Pullback &":$pullback)>
  ];
}
