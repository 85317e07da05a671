// Adds the op `graphs.laplacian` to sparse-opt, and a pass that turns it into ops of `sparse`.
#include "sparse-mlir/Dialect/Sparse/IR/Ops.h"

#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/ImplicitLocOpBuilder.h"
#include "mlir/Pass/Pass.h"
#include "mlir/Tools/Plugins/DialectPlugin.h"
#include "mlir/Tools/Plugins/PassPlugin.h"

#include "dialect-decls.inc"
#include "dialect-defs.inc"
#define GET_OP_CLASSES
#include "op-decls.inc"
#define GET_OP_CLASSES
#include "op-defs.inc"

using namespace mlir;
using namespace sparse_mlir::compiler;

void graphs::GraphsDialect::initialize() { addOperations<LaplacianOp>(); }

namespace {

void lower(graphs::LaplacianOp op) {
  ImplicitLocOpBuilder builder(op.getLoc(), op);
  Type matrix = op.getType();
  Type vector = RankedTensorType::get({ShapedType::kDynamic}, elementOf(matrix));
  auto degrees = sparse::SumOp::create(builder, vector, op.getAdjacency());
  degrees.setAxesAttr(builder.getI64ArrayAttr({1}));
  Value diagonal = sparse::DiagonalOp::create(builder, matrix, degrees.getResult());
  op->replaceAllUsesWith(
      sparse::SubtractOp::create(builder, matrix, {diagonal, op.getAdjacency()}));
  op.erase();
}

struct LowerPass : PassWrapper<LowerPass, OperationPass<ModuleOp>> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(LowerPass)

  StringRef getArgument() const override { return "graphs-to-sparse"; }
  void runOnOperation() override { getOperation().walk(lower); }
};

} // namespace

extern "C" DialectPluginLibraryInfo mlirGetDialectPluginInfo() {
  return {MLIR_PLUGIN_API_VERSION, "graphs", "1",
          [](DialectRegistry *registry) { registry->insert<graphs::GraphsDialect>(); }};
}

extern "C" PassPluginLibraryInfo mlirGetPassPluginInfo() {
  return {MLIR_PLUGIN_API_VERSION, "graphs", "1", [] { PassRegistration<LowerPass>(); }};
}
