// The dialect in which all that is left of a graph is calls of the runtime, counts of references,
// and scalar control flow.
#ifndef RUNTIME_DIALECT_TD
#define RUNTIME_DIALECT_TD

include "mlir/IR/OpBase.td"

def Runtime_Dialect : Dialect {
  let name = "runtime";
  let cppNamespace = "::sparse_mlir::compiler::rt";
  let summary = "Typed calls of the runtime, and counts of references";
  let dependentDialects = ["::sparse_mlir::compiler::plan::PlanDialect"];
}

#endif
