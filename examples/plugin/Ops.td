// A dialect of our own, on the types of sparse-mlir.
include "Base.td"
include "mlir/Interfaces/InferTypeOpInterface.td"

def Graphs_Dialect : Dialect {
  let name = "graphs";
  let cppNamespace = "::graphs";
  let dependentDialects = ["::sparse_mlir::compiler::SparseDialect"];
}

def LaplacianOp : Op<Graphs_Dialect, "laplacian", [Pure, SameOperandsAndResultType]> {
  let summary = "The degrees of a graph's nodes on the diagonal, less its adjacency matrix";
  let arguments = (ins SparseValue:$adjacency);
  let results = (outs SparseValue:$result);
  let assemblyFormat = "$adjacency attr-dict `:` type($result)";
}
