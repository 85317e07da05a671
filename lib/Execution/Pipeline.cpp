#include "sparse-mlir/Execution/Pipeline.h"

#include "Passes.h"
#include "StandardPasses.h"
#include "sparse-mlir/Autodiff/Autodiff.h"
#include "sparse-mlir/Conversion/SparseToPlan.h"
#include "sparse-mlir/Conversion/UpstreamToSparse.h"
#include "sparse-mlir/Dialect/Sparse/Transforms/Shard.h"
#include "sparse-mlir/Support/Optimizations.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"

namespace sparse_mlir::compiler {
namespace {

#define GEN_PASS_REGISTRATION
#include "sparse-mlir/Dialect/Passes.h.inc"

struct LowerOptions : PassPipelineOptions<LowerOptions> {
  Option<std::string> device{*this, "device", llvm::cl::desc("cpu or cuda"), llvm::cl::init("cpu")};
  Option<bool> optimize{*this, "optimize", llvm::cl::desc("Hoist and fuse"), llvm::cl::init(true)};
  Option<std::string> precision{*this, "precision", llvm::cl::desc("full or tf32"),
                                llvm::cl::init("full")};
  Option<bool> remarks{*this, "remarks", llvm::cl::desc("Say what is redone or stored")};
  Option<bool> shard{*this, "shard", llvm::cl::desc("For several ranks")};
  Option<bool> checkpoint{*this, "checkpoint", llvm::cl::desc("For sparse-run --checkpoint")};
};

} // namespace

void registerDialects(DialectRegistry &registry) {
  registry.insert<SparseDialect, PlanDialect, rt::RuntimeDialect, arith::ArithDialect,
                  cf::ControlFlowDialect, func::FuncDialect, scf::SCFDialect, tensor::TensorDialect,
                  LLVM::LLVMDialect>();
  registerUpstreamDialects(registry);
  // Every pass loads `plan`, which loads `sparse`, `arith` and `tensor` first.
  registry.addExtension(+[](MLIRContext *context, PlanDialect *) {
    sparse::attachShardRules(*context);
    attachSplitRules(*context);
    attachGradientRules(*context);
  });
  registerInlining(registry);
}

void registerPasses() {
  registerSparsePasses();
  registerStandardPasses();
  PassPipelineRegistration<LowerOptions>(
      "sparse-lower", "Lower a graph to calls of the runtime, for sparse-run",
      [](OpPassManager &manager, const LowerOptions &options) {
        buildPipeline(manager, {options.device, options.optimize, options.precision,
                                options.remarks, options.shard, options.checkpoint});
      });
}

void buildPipeline(OpPassManager &manager, const PipelineOptions &options) {
  auto isOn = [&](std::string_view name) { return options.optimize && !isDisabled(name); };
  auto add = [&](std::unique_ptr<Pass> pass) {
    manager.addNestedPass<func::FuncOp>(std::move(pass));
  };

  manager.addPass(createSparseImport());
  manager.addPass(createSparseInline());
  add(createSparseDecompose());
  if (options.checkpoint)
    manager.addPass(createSparseCheckpoint());
  if (options.shard)
    manager.addPass(createSparseShard());
  // It splits every function, whether or not there is anything to differentiate.
  manager.addPass(createSparseAutodiff(
      {isOn("rewrite"), isOn("patterns"), isOn("attention"), isOn("reorder")}));
  add(createSparseSimplify());
  if (isOn("rewrite"))
    add(createSparseAvoidDense());
  if (isOn("patterns"))
    add(createSparseFoldPatterns());
  if (isOn("attention"))
    add(createSparseFuseAttention());
  if (isOn("reorder")) {
    add(createSparseReorder());
    add(createSparseReadInPlace());
  }
  if (isOn("fuse"))
    add(createSparseFuseEpilogues());
  if (isOn("edges"))
    add(createSparseFuseEdges({options.remarks}));
  manager.addPass(createSparseHalves());
  if (isOn("fuse"))
    add(createSparseRecompute());
  add(createSparseFuse({isOn("fuse")}));
  if (isOn("hoist"))
    add(createSparseHoist({options.remarks}));
  manager.addPass(createSparseToRuntime({options.device, isOn("reuse"), options.precision}));
  manager.addPass(createSparseToLLVM());
}

} // namespace sparse_mlir::compiler
