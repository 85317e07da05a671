#pragma once

#include "sparse-mlir/Execution/Pipeline.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/IR/BuiltinOps.h"

namespace sparse_mlir::compiler {

/// A graph on its way from text or bytecode to the LLVM dialect. A failure is a
/// `runtime::LocatedError` with the first diagnostic; remarks go to stderr.
class ParsedGraph {
public:
  ParsedGraph(std::string_view graph, std::string name);

  mlir::ModuleOp module() const { return *module_; }
  bool isLowered() const;
  /// Makes all functions private but this one. Fails if it is not public, or the graph is lowered.
  mlir::func::FuncOp isolate(const std::string &function) const;
  /// Goes only as far as `plan`, without derivatives and without dead ops.
  void split();
  void lower(const PipelineOptions &options);
  /// Runs `work`, and names the file in a failure that has no place yet.
  void locating(llvm::function_ref<void()> work) const;

private:
  void runPasses(llvm::function_ref<void(mlir::OpPassManager &)> add);
  void record(mlir::Diagnostic &diagnostic);
  void require(bool succeeded) const;

  std::string name_;
  std::string error_;
  /// LLVM's threads heed no limit, and it aborts if one cannot start.
  mlir::MLIRContext context_{mlir::MLIRContext::Threading::DISABLED};
  mlir::OwningOpRef<mlir::ModuleOp> module_;
};

} // namespace sparse_mlir::compiler
