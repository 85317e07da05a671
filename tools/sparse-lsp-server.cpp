#include "sparse-mlir/Conversion/UpstreamToSparse.h"
#include "sparse-mlir/Dialect/Sparse/IR/Dialect.h"
#include "sparse-mlir/Support/Version.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Tools/mlir-lsp-server/MlirLspServerMain.h"
#include "llvm/Support/CommandLine.h"

using namespace mlir;

int main(int argc, char **argv) {
  // Those of a source graph.
  DialectRegistry registry;
  registry.insert<sparse_mlir::compiler::SparseDialect, arith::ArithDialect, func::FuncDialect,
                  scf::SCFDialect, tensor::TensorDialect>();
  sparse_mlir::compiler::registerUpstreamDialects(registry);
  llvm::cl::SetVersionPrinter([](raw_ostream &text) {
    text << "sparse-lsp-server " << sparse_mlir::versionText() << '\n';
  });
  return succeeded(MlirLspServerMain(argc, argv, registry)) ? 0 : 1;
}
