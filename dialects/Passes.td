include "mlir/Pass/PassBase.td"

class Sparse_FunctionPass<string flag> : Pass<"sparse-" # flag, "::mlir::func::FuncOp"> {
  let dependentDialects = ["SparseDialect", "::mlir::scf::SCFDialect"];
}

class Sparse_ModulePass<string flag> : Pass<"sparse-" # flag, "::mlir::ModuleOp"> {
  let dependentDialects = ["SparseDialect", "::mlir::scf::SCFDialect"];
}

def SparseInline : Sparse_ModulePass<"inline"> {
  let summary = "Inline every call that is not recursive, and drop unused private functions";
}

def SparseSplit : Sparse_FunctionPass<"split"> {
  let summary = "Split sparse values into patterns and values, and ops into plans and kernels";
}

def SparseSimplify : Sparse_FunctionPass<"simplify"> {
  let summary = "Resolve sizes, fold what does nothing, share equal ops and drop dead ones";
}

def SparseFoldPatterns : Sparse_FunctionPass<"fold-patterns"> {
  let summary = "Prove patterns equal or nested, through loops and branches, and fold their plans";
}

def SparseAvoidDense : Sparse_FunctionPass<"avoid-dense"> {
  let summary = "Compute only the stored entries of what is masked, and keep products sparse";
}

def SparseFuseAttention : Sparse_FunctionPass<"fuse-attention"> {
  let summary = "Turn scores, a softmax and a product on one pattern into one attention kernel";
}

def SparseAutodiff : Sparse_ModulePass<"autodiff"> {
  let summary = "Expand sparse.grad and sparse.vjp";
  let options = [
    Option<"avoidDense", "avoid-dense", "bool", "true",
           "Run --sparse-avoid-dense on a function before differentiating it">,
    Option<"foldPatterns", "fold-patterns", "bool", "true",
           "Run --sparse-fold-patterns on a function before differentiating it">,
    Option<"fuseAttention", "fuse-attention", "bool", "true",
           "Run --sparse-fuse-attention on a function before differentiating it">
  ];
}

def SparseHoist : Sparse_FunctionPass<"hoist"> {
  let summary = "Do plans and other invariant work once, and not in every iteration of a loop";
  let options = [Option<"remarks", "remarks", "bool", "false", "Say why a plan stays in its loop">];
}

def SparseFuseEpilogues : Sparse_FunctionPass<"fuse-epilogues"> {
  let summary = "Fold a bias and a relu into the product before them";
}

def SparseRecompute : Sparse_FunctionPass<"recompute"> {
  let summary = "Compute a cheap elementwise value again, instead of keeping it for a late use";
}

def SparseFuse : Sparse_FunctionPass<"fuse"> {
  let summary = "Gather elementwise ops into regions that each become one kernel";
  let options = [
    Option<"chains", "chains", "bool", "true", "Put more than one op in a region">
  ];
}

def SparsePlanMemory : Sparse_FunctionPass<"plan-memory"> {
  let summary = "Count references, so that memory is released or reused at its last use";
  let options = [
    Option<"reuse", "reuse", "bool", "true", "Let an op overwrite an operand at its last use">
  ];
}

def SparseToRuntime : Pass<"sparse-to-runtime", "::mlir::ModuleOp"> {
  let summary = "Turn ops into calls of the runtime, and fused regions into generated kernels";
  let dependentDialects = ["::mlir::LLVM::LLVMDialect", "::mlir::scf::SCFDialect",
                           "::mlir::arith::ArithDialect"];
  let options = [Option<"device", "device", "std::string", "\"cpu\"", "cpu or cuda">];
}

def SparseDraw : Sparse_ModulePass<"draw"> {
  let summary = "Write the graph of ops as Graphviz, with work on patterns coloured apart";
  let options = [Option<"file", "file", "std::string", "\"\"", "Where to, instead of the output">];
}
