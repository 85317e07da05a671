// What `sparse-opt` and `sparse-run` share: the dialects, the passes and their order.
#pragma once

#include "mlir/IR/DialectRegistry.h"
#include "mlir/Pass/PassManager.h"

#include <string>

namespace sparse_mlir::compiler {

struct PipelineOptions {
  std::string device = "cpu";
  bool optimize = true;
  std::string precision = "full";
  bool remarks = false;
  bool shard = false;
  bool checkpoint = false;
};

void registerDialects(mlir::DialectRegistry &registry);
/// Gives each pass its flag, and the whole pipeline `--sparse-lower`.
void registerPasses();
void buildPipeline(mlir::OpPassManager &manager, const PipelineOptions &options);

} // namespace sparse_mlir::compiler
