include "mlir/Pass/PassBase.td"

defvar Dialects = ["rt::RuntimeDialect", "::mlir::scf::SCFDialect"];

class Sparse_FunctionPass<string flag> : Pass<"sparse-" # flag, "::mlir::func::FuncOp"> {
  let dependentDialects = Dialects;
}

class Sparse_ModulePass<string flag> : Pass<"sparse-" # flag, "::mlir::ModuleOp"> {
  let dependentDialects = Dialects;
}

def SparseImport : Sparse_ModulePass<"import"> {
  let summary = "Turn arith, math, tensor, linalg and sparse_tensor on tensors into ops of sparse";
}

def SparseInline : Sparse_ModulePass<"inline"> {
  let summary = "Inline every call that is not recursive, and drop unused private functions";
}

def SparseDecompose : Sparse_FunctionPass<"decompose"> {
  let summary = "Replace composite ops by the ops that they stand for";
}

def SparseCheckpoint : Sparse_ModulePass<"checkpoint"> {
  let summary = "Let each outermost loop save its carried values, and resume from them";
}

def SparseShard : Sparse_ModulePass<"shard"> {
  let summary = "Rewrite each public function into the work of one rank, by its sparse.shard marks";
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

def SparseReorder : Sparse_FunctionPass<"reorder"> {
  let summary = "Move products, slices, reshapes and joins from the edges of a graph to its nodes";
}

def SparseAutodiff : Sparse_ModulePass<"autodiff"> {
  let summary = "Expand sparse.grad, sparse.vjp, sparse.jvp and sparse.jacobian";
  let options = [
    Option<"avoidDense", "avoid-dense", "bool", "true",
           "Run --sparse-avoid-dense on a function before differentiating it">,
    Option<"foldPatterns", "fold-patterns", "bool", "true",
           "Run --sparse-fold-patterns on a function before differentiating it">,
    Option<"fuseAttention", "fuse-attention", "bool", "true",
           "Run --sparse-fuse-attention on a function before differentiating it">,
    Option<"reorder", "reorder", "bool", "true",
           "Run --sparse-reorder on a function before differentiating it">
  ];
}

def SparseFuseEdges : Sparse_FunctionPass<"fuse-edges"> {
  let summary = "Make one kernel of what stands between gathers and a reduction";
  let options = [
    Option<"remarks", "remarks", "bool", "false", "Say why a tensor of edges x features is stored">
  ];
}

def SparseHalves : Sparse_ModulePass<"halves"> {
  let summary = "Cut marked functions into a forward and a backward half, joined by a tape";
}

def SparseHoist : Sparse_FunctionPass<"hoist"> {
  let summary = "Do plans and other invariant work once, and not in every iteration of a loop";
  let options = [Option<"remarks", "remarks", "bool", "false", "Say why a plan stays in its loop">];
}

def SparseReadInPlace : Sparse_FunctionPass<"read-in-place"> {
  let summary = "Let sparse products and slices read a table, instead of rows gathered from it";
}

def SparseFuseEpilogues : Sparse_FunctionPass<"fuse-epilogues"> {
  let summary = "Fold a bias, an addend, a relu or its gradient into the product before them";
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

def SparseToRuntime : Sparse_ModulePass<"to-runtime"> {
  let summary = "Turn ops into calls of the runtime, and fused regions into generated kernels";
  let options = [
    Option<"device", "device", "std::string", "\"cpu\"", "cpu or cuda">,
    Option<"reuse", "reuse", "bool", "true", "As for --sparse-plan-memory, whose work this does afresh">,
    Option<"precision", "precision", "std::string", "\"full\"", "full or tf32">
  ];
}

def SparseToLLVM : Sparse_ModulePass<"to-llvm"> {
  let summary = "Turn the runtime dialect into the LLVM dialect, with calls of the runtime's C ABI";
  let dependentDialects = Dialects # ["::mlir::LLVM::LLVMDialect", "::mlir::cf::ControlFlowDialect"];
}

def SparseDraw : Sparse_ModulePass<"draw"> {
  let summary = "Write the graph of ops as Graphviz, with work on patterns coloured apart";
  let options = [Option<"file", "file", "std::string", "\"\"", "Where to, instead of the output">];
}
